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

/// A value as it would be typed on the command line.
std::string spelling(const toml::node& node, const std::string& origin) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return fmt::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return fmt::to_string(number->get());
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  if (const auto* array = node.as_array()) {
    std::vector<std::string> items;
    for (const auto& item : *array) items.push_back(spelling(item, origin));
    return fmt::to_string(fmt::join(items, ","));
  }
  throw BadInput{fmt::format("{}: give a number, a string, true, false or a list", origin)};
}

toml::table parse(const std::filesystem::path& path) {
  try {
    return toml::parse(read_text_file(path));
  } catch (const toml::parse_error& error) {
    throw BadInput{
        fmt::format("{}:{}: {}", path.string(), error.source().begin.line, error.description())};
  }
}

}  // namespace

Option& option_for_key(const std::string& key, const std::string& place, Options& options) {
  auto name = key;
  std::ranges::replace(name, '_', '-');
  std::vector<std::string_view> names;
  for (Option& option : options.all()) {
    if (option.name == name) return option;
    names.emplace_back(option.name);
  }
  throw BadInput{fmt::format("{}: unknown option '{}'{}", place, key, did_you_mean(key, names))};
}

void read_config_file(const std::filesystem::path& path, Options& options) {
  const auto table = parse(path);
  std::map<toml::source_index, std::string> keys_by_line;
  for (const auto& [key, node] : table) keys_by_line[key.source().begin.line] = key.str();

  std::set<const Option*> overridden;
  for (const auto& option : options.all()) {
    if (options.given(option.name) || !options.rivals_given(option).empty()) {
      overridden.insert(&option);
    }
  }

  for (const auto& [line, key] : keys_by_line) {
    const auto place = fmt::format("{}:{}", path.string(), line);
    const auto& node = *table.get(key);
    if (node.is_table() || node.is_array_of_tables()) {
      throw BadInput{
          fmt::format("{}: [{}] is a section; write the options at the top level", place, key)};
    }
    if (key == "json" || key == "config") {
      throw BadInput{fmt::format("{}: give --{} on the command line", place, key)};
    }
    Option* const option = &option_for_key(key, place, options);
    if (overridden.contains(option)) continue;

    const auto origin = fmt::format("{}: {}", place, key);
    if (options.given(option->name)) throw BadInput{fmt::format("{} is set twice", origin)};
    if (const auto* array = node.as_array(); array && option->form == Option::Form::trailing) {
      for (const auto& item : *array) options.set(*option, spelling(item, origin), origin);
      continue;
    }
    auto text = spelling(node, origin);
    if (option->names_file() && !text.empty()) text = path.parent_path() / text;
    options.set(*option, text, origin);
  }
}

}  // namespace wormfold::cli
