#include "sweep/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "observe/command_line.hpp"
#include "observe/observation.hpp"
#include "sweep/axis.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::sweep {
namespace {

using cli::TomlNode;
using Form = cli::Option::Form;

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

const TomlNode* child_of(const TomlNode& table, std::string_view key) {
  for (const TomlNode& child : table.children) {
    if (child.key == key) return &child;
  }
  return nullptr;
}

[[noreturn]] void refuse(const TomlNode& node, std::string_view reason) {
  throw BadInput{fmt::format("{}: {}", node.origin(), reason)};
}

std::uint64_t count_in(const TomlNode& node, std::uint64_t most) try {
  return cli::parse_unsigned(node.text, 1, most);
} catch (const BadInput& error) {
  refuse(node, error.what());
}

/// A command with its options at their defaults, to try values on.
struct Trial {
  cli::Commands commands;
  cli::Options options;

  Trial(const cli::CommandMaker& make_commands, std::size_t position) : commands{make_commands()} {
    commands[position]->declare(options);
  }

  void set(const Setting& setting) {
    for (const auto& word : setting.words) {
      options.set(options.at(setting.option), word, setting.origin);
    }
  }
};

class PlanReader {
 public:
  PlanReader(const std::filesystem::path& path, const cli::CommandMaker& make_commands, Plan& plan)
      : path_{path}, make_commands_{make_commands}, plan_{plan} {}

  void read() {
    const TomlNode file = cli::read_toml(path_);
    choose_command(file);
    if (const TomlNode* seeds = child_of(file, "seeds")) read_seeds(*seeds);

    const Layer top = read_layer(file, {"command", "seeds", "case"});
    const TomlNode* cases = child_of(file, "case");
    if (cases == nullptr) return add_points(top, {});
    if (cases->kind != TomlNode::Kind::list || !cases->is_section()) {
      refuse(*cases, "start each case with [[case]]");
    }
    for (const TomlNode& one : cases->children) {
      if (one.kind != TomlNode::Kind::table) refuse(one, "start each case with [[case]]");
      add_points(top, read_layer(one, {}));
    }
  }

 private:
  /// The top level of the file, or a case.
  struct Layer {
    Settings fixed;
    std::vector<Settings> axes;
  };

  void choose_command(const TomlNode& file) {
    const TomlNode* node = child_of(file, "command");
    if (node == nullptr) {
      throw BadInput{fmt::format("{}: start the file with a line such as command = \"traffic\"",
                                 path_.string())};
    }
    std::vector<std::string> names;
    for (const auto& command : make_commands_()) names.push_back(command->about().name);
    try {
      position_ = choose_name("command", node->text, {names.begin(), names.end()});
    } catch (const BadInput& error) {
      throw BadInput{fmt::format("{}: {}", node->place, error.what())};
    }
    plan_.command = names[position_];
    if (plan_.command == "sweep") refuse(*node, "a sweep cannot run sweeps");
    Trial trial{make_commands_, position_};
    for (const auto& option : trial.options.all()) plan_.known_options.push_back(option.name);
  }

  void read_seeds(const TomlNode& node) {
    if (std::ranges::count(plan_.known_options, "seed") == 0) {
      refuse(node, fmt::format("'wormfold {}' has no seed", plan_.command));
    }
    std::vector<TomlNode> seeds = values_of(node);
    if (node.kind == TomlNode::Kind::scalar) {
      seeds.resize(count_in(node, kMaxRuns), node);
      for (std::size_t i = 0; i < seeds.size(); ++i) seeds[i].text = std::to_string(i + 1);
    }
    for (TomlNode& seed : seeds) seed.key = "seed";
    plan_.seeds = read_axis(seeds);
  }

  Layer read_layer(const TomlNode& table, std::initializer_list<std::string_view> read_already) {
    Layer layer;
    for (const TomlNode& node : table.children) {
      if (is_among(node.key, read_already)) continue;
      if (node.key == "grid" && node.kind == TomlNode::Kind::table) {
        for (const TomlNode& axis : node.children) layer.axes.push_back(read_axis(values_of(axis)));
      } else if (node.is_section()) {
        refuse(node, "the sections are [grid] and [[case]], and a range belongs under [grid]");
      } else {
        layer.fixed.push_back(read_setting(node));
      }
    }
    return layer;
  }

  Settings read_axis(const std::vector<TomlNode>& values) {
    Settings axis;
    std::set<std::string> seen;
    for (const TomlNode& value : values) {
      axis.push_back(read_setting(value));
      const std::string shown = axis.back()->shown.text();
      if (!seen.insert(shown).second) refuse(value, fmt::format("{} comes twice", shown));
    }
    return axis;
  }

  /// Says where a key belongs that is an option, but not one of the swept command's own.
  void refuse_foreign_key(const TomlNode& node, cli::Options& own) const {
    if (cli::find_option(node, own) != nullptr) return;
    cli::Options of_sweep;
    const auto sweep = cli::make_sweep_command(make_commands_);
    sweep->declare(of_sweep);
    if (const cli::Option* option = cli::find_option(node, of_sweep);
        option != nullptr && option->form != Form::positional) {
      refuse(node, fmt::format("give --{} to 'wormfold sweep', on the command line", option->name));
    }
    cli::Options observing;
    cli::Observation observation;
    observation.declare(observing);
    if (cli::find_option(node, observing) != nullptr) {
      refuse(node, "it is for watching one run; --list gives the command of each run");
    }
    if (node.key == "json") refuse(node, "each run's JSON is stored anyway; remove this line");
    if (node.key == "config") refuse(node, "copy that file's options into this one");
  }

  const Setting* read_setting(const TomlNode& node) {
    if (is_among(node.key, {"schema", "command", "seeds"})) {
      refuse(node, "write it above the file's first section");
    }
    Trial trial{make_commands_, position_};
    refuse_foreign_key(node, trial.options);
    const cli::Option& option = cli::option_for(node, trial.options);
    if (option.outputs) {
      refuse(node, "every run would write the same file; --list gives the command of each run");
    }
    if (node.kind == TomlNode::Kind::list && option.placeholder != "LIST" &&
        option.form != Form::trailing) {
      refuse(node, "it takes one value at a time; a list of values to try belongs under [grid]");
    }
    Setting& setting = plan_.settings.emplace_back(
        Setting{.option = option.name,
                .form = option.form,
                .origin = node.origin(),
                .spelled = cli::words_for(option, node, {}),
                .words = words_for(option, node, cli::base_folder(path_))});
    if (setting.words.empty()) refuse(node, "the list is empty");
    trial.set(setting);
    setting.is_input = cli::is_path(option, setting.spelled.front());
    setting.shown = setting.is_input ? cli::Value(setting.spelled) : option.show();
    return &setting;
  }

  void add_points(const Layer& top, const Layer& own) {
    std::vector<Settings> axes;
    for (const Setting* setting : top.fixed) {
      const auto overrides = [&](const Settings& axis) {
        return find_setting(axis, setting->option);
      };
      if (!overrides(own.fixed) && std::ranges::none_of(own.axes, overrides)) {
        axes.push_back({setting});
      }
    }
    for (const Setting* setting : own.fixed) axes.push_back({setting});
    axes.insert(axes.end(), top.axes.begin(), top.axes.end());
    axes.insert(axes.end(), own.axes.begin(), own.axes.end());
    check_together(axes);

    std::size_t count = 1;
    for (const Settings& axis : axes) {
      count *= axis.size();
      if ((plan_.points.size() + count) * plan_.runs_per_point() > kMaxRuns) {
        throw BadInput{fmt::format("{}: a sweep has at most {} runs", axis[0]->origin, kMaxRuns)};
      }
    }
    for (std::size_t number = 0; number < count; ++number) {
      Settings point;
      std::size_t span = count;
      for (const Settings& axis : axes) {
        span /= axis.size();
        point.push_back(axis[number / span % axis.size()]);
      }
      add_point(std::move(point));
    }
  }

  /// Which options go together does not depend on their values.
  void check_together(const std::vector<Settings>& axes) {
    Trial trial{make_commands_, position_};
    if (!plan_.seeds.empty()) trial.set(*plan_.seeds.front());
    for (const Settings& axis : axes) {
      const Setting& first = *axis.front();
      if (trial.options.given(first.option)) {
        throw BadInput{fmt::format("{} is set twice; see {}", first.origin,
                                   trial.options.at(first.option).origin)};
      }
      trial.set(first);
      if (std::ranges::count(plan_.options, first.option) == 0) {
        plan_.options.push_back(first.option);
      }
    }
    for (const auto& option : trial.options.all()) {
      const bool is_needed = option.form == Form::positional || option.form == Form::trailing;
      if (is_needed && option.origin.empty()) {
        throw BadInput{fmt::format("{}: 'wormfold {}' needs the key '{}': {}", path_.string(),
                                   plan_.command, option.name, option.help)};
      }
    }
  }

  void add_point(Settings point) {
    std::map<std::string_view, std::string> values;
    for (const Setting* setting : point) values[setting->option] = setting->shown.text();
    std::string name;
    for (const auto& [option, value] : values) name += fmt::format(" --{} {}", option, value);
    if (!points_.insert(name).second) {
      throw BadInput{fmt::format("{}: two cases give the same point:{}", path_.string(), name)};
    }
    plan_.points.push_back(std::move(point));
  }

  const std::filesystem::path& path_;
  const cli::CommandMaker& make_commands_;
  Plan& plan_;
  std::size_t position_ = 0;
  std::set<std::string> points_;
};

/// Options are in the order of their names, so that their order in the file does not matter.
std::vector<std::string> arguments_of(const std::string& command, const Settings& settings,
                                      std::vector<std::string> Setting::*member) {
  std::map<std::string_view, const Setting*> by_name;
  for (const Setting* setting : settings) by_name[setting->option] = setting;
  std::vector<std::string> arguments{command};
  std::vector<std::string> trailing;
  for (const auto& [name, setting] : by_name) {
    const std::vector<std::string>& words = setting->*member;
    if (setting->form == Form::trailing) {
      trailing = words;
      trailing.insert(trailing.begin(), "--");
    } else if (setting->form == Form::positional) {
      arguments.insert(arguments.begin() + 1, words.front());
    } else if (setting->form == Form::flag) {
      arguments.push_back((cli::parse_bool(words.front()) ? "--" : "--no-") + setting->option);
    } else {
      arguments.push_back("--" + setting->option);
      arguments.push_back(words.front());
    }
  }
  arguments.insert(arguments.end(), trailing.begin(), trailing.end());
  return arguments;
}

}  // namespace

const Setting* find_setting(const Settings& settings, std::string_view option) {
  for (const Setting* setting : settings) {
    if (setting->option == option) return setting;
  }
  return nullptr;
}

Plan::Plan(const std::filesystem::path& file, const cli::CommandMaker& make_commands) {
  PlanReader{file, make_commands, *this}.read();
}

Run Plan::run(std::size_t number) const {
  Settings chosen = points[number / runs_per_point()];
  if (!seeds.empty()) chosen.push_back(seeds[number % seeds.size()]);
  Run run{.arguments = arguments_of(command, chosen, &Setting::words),
          .identity = arguments_of(command, chosen, &Setting::spelled)};
  for (const Setting* setting : chosen) {
    if (setting->is_input) run.inputs.emplace_back(setting->words.front());
  }
  return run;
}

std::string Run::command_line() const {
  return cli::command_line(arguments);
}

}  // namespace wormfold::sweep
