// The only file that compiles CLI11.
#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "wormfold/errors.hpp"
#include "wormfold/suggestion.hpp"

namespace wormfold::cli {
namespace {

using Form = Option::Form;

CLI::Option* declare(CLI::App& app, const Option& option) {
  const auto fallback = option.show().text();
  auto names = "--" + option.name;
  if (option.letter != 0) names += fmt::format(",-{}", option.letter);

  if (option.form == Form::positional) {
    return app.add_option(option.name)->description(option.help)->type_name("");
  }
  if (option.form == Form::flag) {
    auto* flag = app.add_flag(fmt::format("{},!--no-{}", names, option.name));
    return flag->description(fmt::format("{} [{}]", option.help, fallback))
        ->option_text(" ")
        ->group(option.heading);
  }
  return app.add_option(names)
      ->description(fallback.empty() ? option.help : fmt::format("{} [{}]", option.help, fallback))
      ->type_name(option.placeholder)
      ->group(option.heading);
}

/// CLI11 takes whatever follows an option for its value, even another option.
const std::string& value_of(const CLI::Option& option) {
  const auto& values = option.results();
  if (values.back().starts_with("--")) {
    throw BadInput{fmt::format("{} needs a value before {}", option.get_name(), values.back())};
  }
  return values.back();
}

/// Shows a flag and its negation as one name.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    return option->get_fnames().empty() ? Formatter::make_option_name(option, is_positional)
                                        : "--[no-]" + option->get_lnames().front();
  }
};

std::string suggest_option(const std::string& argument, const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const auto& name : option->get_lnames()) names.push_back("--" + name);
  }
  return did_you_mean(argument.substr(0, argument.find('=')), {names.begin(), names.end()});
}

std::string footer(const Command::About& about, const Option* trailing) {
  std::string text;
  if (trailing != nullptr) {
    text = fmt::format("After the options:\n  {}  {}\n\n", trailing->placeholder, trailing->help);
  }
  return text + fmt::format("Examples:\n  {}", fmt::join(about.examples, "\n  "));
}

}  // namespace

Invocation read_arguments(const Command::About& about, std::span<const std::string> arguments,
                          Options& options) {
  CLI::App app{about.summary, "wormfold " + about.name};
  app.formatter(std::make_shared<HelpFormatter>());
  app.get_formatter()->column_width(32);
  app.allow_extras();
  auto* config = app.add_option("--config")->type_name("FILE.toml");
  config->description("the same options from a file; the command line wins");
  auto* json = app.add_flag("--json")->description("print one JSON object in place of the table");
  json->disable_flag_override();

  Option* trailing = nullptr;
  std::vector<std::pair<Option*, const CLI::Option*>> declared;
  for (auto& option : options.all()) {
    if (option.form == Form::trailing) {
      trailing = &option;
      app.prefix_command();
    } else {
      declared.emplace_back(&option, declare(app, option));
    }
  }
  app.footer(footer(about, trailing));

  const auto see_help = fmt::format("see 'wormfold {} --help'", about.name);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return {.help = app.help()};
  } catch (const CLI::ParseError& error) {
    throw BadInput{fmt::format("{}; {}", error.what(), see_help)};
  }

  auto rest = app.remaining();
  if (!rest.empty() && rest.front() == "--") {
    rest.erase(rest.begin());
  } else if (!rest.empty() && rest.front().starts_with('-')) {
    throw BadInput{fmt::format("unknown option '{}'; {}{}", rest.front(), see_help,
                               suggest_option(rest.front(), app))};
  }
  for (const auto& argument : rest) {
    if (trailing == nullptr) {
      throw BadInput{fmt::format("unexpected argument '{}'; {}", argument, see_help)};
    }
    options.set(*trailing, argument, trailing->name);
  }

  for (const auto& [option, parsed] : declared) {
    if (parsed->count() == 0) continue;
    const auto origin = option->form == Form::positional ? option->name : "--" + option->name;
    if (parsed->count() > 1) throw BadInput{fmt::format("{} is given more than once", origin)};
    options.set(*option, value_of(*parsed), origin);
  }

  Invocation invocation{.json = json->count() > 0};
  if (config->count() > 1) throw BadInput{"--config is given more than once"};
  if (config->count() > 0) invocation.config = value_of(*config);
  return invocation;
}

}  // namespace wormfold::cli
