#include "wormfold/cli/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "wormfold/errors.hpp"

namespace wormfold::cli {
namespace {

auto& named_option(auto& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  if (found == options.end()) throw std::logic_error{fmt::format("no option is named {}", name)};
  return *found;
}

}  // namespace

Option& Options::add(Option option) {
  option.heading = heading_;
  return options_.emplace_back(std::move(option));
}

Option& Options::add_output(std::string name, std::optional<std::filesystem::path>& file,
                            std::string placeholder, std::string help) {
  Option& option = add(std::move(name), file, std::move(help));
  option.placeholder = std::move(placeholder);
  option.outputs = [&file] { return std::vector{file.value_or("")}; };
  return option;
}

const Option& Options::at(std::string_view name) const {
  return named_option(options_, name);
}

Option& Options::at(std::string_view name) {
  return named_option(options_, name);
}

void Options::unused(std::string_view name, std::string_view why) {
  auto& option = at(name);
  if (given(name)) throw BadInput{fmt::format("{} has no effect: {}", option.origin, why)};
  option.applies = false;
}

void Options::refuse(std::string_view name, std::string_view reason) const {
  if (!given(name)) throw BadInput{std::string{reason}};
  throw BadInput{fmt::format("{}: {}", at(name).origin, reason)};
}

void Options::set(Option& option, std::string_view text, std::string origin) {
  option.origin = std::move(origin);
  if (const auto rivals = rivals_given(option); !rivals.empty()) {
    refuse(option.name, fmt::format("it conflicts with {}; give one of them", rivals[0]->origin));
  }
  if (text.empty() && option.form != Option::Form::trailing) {
    refuse(option.name, "the value is empty");
  }
  if (text == "-" && option.names_file()) refuse(option.name, "write /dev/stdin or /dev/stdout");
  blame(option.name, [&] { option.parse(text); });
}

void Options::blame(std::string_view name, const std::function<void()>& check) const {
  try {
    check();
  } catch (const BadInput& error) {
    refuse(name, error.what());
  }
}

std::vector<const Option*> Options::rivals_given(const Option& option) const {
  std::vector<const Option*> rivals;
  for (const auto& names : exclusive_) {
    if (std::ranges::count(names, option.name) == 0) continue;
    for (const auto& name : names) {
      if (name != option.name && given(name)) rivals.push_back(&at(name));
    }
  }
  return rivals;
}

Fields Options::resolved() const {
  Fields fields;
  for (const auto& option : options_) {
    auto key = option.name;
    std::ranges::replace(key, '-', '_');
    fields.push_back({std::move(key), option.applies ? option.show() : Value()});
  }
  return fields;
}

}  // namespace wormfold::cli
