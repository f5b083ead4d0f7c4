// The only file that compiles toml++.
#include "cli/config_file.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <set>

#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"
#include "wormfold/suggestion.hpp"

namespace wormfold::cli {
namespace {

[[noreturn]] void refuse_kind(const TomlNode& node) {
  throw BadInput{fmt::format("{}: give a number, a string, true, false or a list", node.origin())};
}

TomlNode convert(const toml::node& from, std::string_view key, const std::string& file) {
  TomlNode node{.key = std::string{key},
                .place = fmt::format("{}:{}", file, from.source().begin.line)};
  if (const auto* text = from.as_string()) {
    node.text = text->get();
  } else if (const auto* whole = from.as_integer()) {
    node.text = fmt::to_string(whole->get());
  } else if (const auto* real = from.as_floating_point()) {
    node.text = fmt::to_string(real->get());
  } else if (const auto* flag = from.as_boolean()) {
    node.text = fmt::to_string(flag->get());
  } else if (const auto* array = from.as_array()) {
    node.kind = TomlNode::Kind::list;
    for (const auto& item : *array) node.children.push_back(convert(item, key, file));
  } else if (const auto* table = from.as_table()) {
    node.kind = TomlNode::Kind::table;
    std::map<toml::source_position, std::string_view> names;
    for (const auto& [name, child] : *table) names[name.source().begin] = name.str();
    for (const auto& [position, name] : names) {
      node.children.push_back(convert(*table->get(name), name, file));
    }
  } else {
    refuse_kind(node);
  }
  return node;
}

/// A value as it would be typed on the command line.
std::string spelling(const TomlNode& node) {
  if (node.kind == TomlNode::Kind::table) refuse_kind(node);
  std::string text = node.text;
  for (const TomlNode& item : node.children) {
    text += (&item == node.children.data() ? "" : ",") + spelling(item);
  }
  return text;
}

void check_schema(const TomlNode& node) {
  constexpr std::uint64_t kFileSchema = 1;
  try {
    if (parse_unsigned(node.text, 1, UINT64_MAX) > kFileSchema) {
      throw BadInput{"this file is for a later release of Wormfold"};
    }
  } catch (const BadInput& error) {
    throw BadInput{fmt::format("{}: {}", node.origin(), error.what())};
  }
}

}  // namespace

bool TomlNode::is_section() const {
  return kind == Kind::table || (!children.empty() && children.front().kind == Kind::table);
}

TomlNode read_toml(const std::filesystem::path& path) try {
  TomlNode file = convert(toml::parse(read_text_file(path)), "", path.string());
  if (const auto schema = std::ranges::find(file.children, "schema", &TomlNode::key);
      schema != file.children.end()) {
    check_schema(*schema);
    file.children.erase(schema);
  }
  return file;
} catch (const toml::parse_error& error) {
  throw BadInput{
      fmt::format("{}:{}: {}", path.string(), error.source().begin.line, error.description())};
}

std::filesystem::path base_folder(const std::filesystem::path& file) {
  const auto folder = file.parent_path();
  const bool is_stream = folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd";
  return is_stream ? "" : folder;
}

Option* find_option(const TomlNode& node, Options& options) {
  auto name = node.key;
  std::ranges::replace(name, '_', '-');
  const auto found = std::ranges::find(options.all(), name, &Option::name);
  return found == options.all().end() ? nullptr : &*found;
}

Option& option_for(const TomlNode& node, Options& options) {
  if (Option* option = find_option(node, options)) return *option;
  std::vector<std::string_view> names;
  for (const Option& option : options.all()) names.emplace_back(option.name);
  throw BadInput{fmt::format("{}: unknown option '{}'{}", node.place, node.key,
                             did_you_mean(node.key, names))};
}

bool is_path(const Option& option, std::string_view word) {
  // As in a shell, a program's name without a slash is looked up in PATH.
  return option.form == Option::Form::trailing ? word.find('/') != std::string_view::npos
                                               : option.names_file() && !word.empty();
}

std::vector<std::string> words_for(const Option& option, const TomlNode& node,
                                   const std::filesystem::path& folder) {
  std::vector<std::string> words;
  if (option.form == Option::Form::trailing && node.kind == TomlNode::Kind::list) {
    for (const TomlNode& item : node.children) words.push_back(spelling(item));
  } else {
    words.push_back(spelling(node));
  }
  if (!words.empty() && is_path(option, words.front())) words.front() = folder / words.front();
  return words;
}

void read_config_file(const std::filesystem::path& path, Options& options) {
  std::set<const Option*> overridden;
  for (const auto& option : options.all()) {
    if (options.given(option.name) || !options.rivals_given(option).empty()) {
      overridden.insert(&option);
    }
  }

  const TomlNode file = read_toml(path);
  for (const TomlNode& node : file.children) {
    if (node.key == "command") {
      throw BadInput{fmt::format(
          "{}: only a sweep names a command; give this file to 'wormfold sweep'", node.place)};
    }
    if (node.is_section()) {
      throw BadInput{fmt::format("{}: [{}] is a section; write the options at the top level",
                                 node.place, node.key)};
    }
    if (node.key == "json" || node.key == "config") {
      throw BadInput{fmt::format("{}: give --{} on the command line", node.place, node.key)};
    }
    Option& option = option_for(node, options);
    if (overridden.contains(&option)) continue;
    if (options.given(option.name)) throw BadInput{fmt::format("{} is set twice", node.origin())};
    for (const auto& word : words_for(option, node, base_folder(path))) {
      options.set(option, word, node.origin());
    }
  }
}

}  // namespace wormfold::cli
