#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wormfold/cli/codec.hpp"
#include "wormfold/cli/value.hpp"

namespace wormfold::cli {

/// One declaration serves the command line, `--config` files, `--help` and the JSON `config`.
struct Option {
  enum class Form {
    named,       ///< --name VALUE
    flag,        ///< --name or --no-name
    positional,  ///< required, here or in the file
    trailing,    ///< the first positional argument and all after it; `parse` is called for each
  };

  /// Without the leading dashes: "vc-depth".
  std::string name;
  std::string help;
  /// Stands for the value in `--help`. "FILE" makes a path in a config file relative to that file.
  std::string placeholder;
  Form form = Form::named;
  /// A short spelling: 'n' for -n.
  char letter = 0;
  /// Stores the value, or throws BadInput.
  std::function<void(std::string_view)> parse;
  /// Read for `--help`, and again after the run, so it shows what the command resolved.
  std::function<Value()> show;
  /// The files that it makes the command write, if it is given. They are checked before the run.
  std::function<std::vector<std::filesystem::path>()> outputs;

  std::string heading;
  /// Where the user set it: "--vcs" or "run.toml:3: vcs". Empty if nowhere.
  std::string origin;
  bool applies = true;

  [[nodiscard]] bool names_file() const {
    return placeholder.starts_with("FILE") || placeholder == "FOLDER";
  }
};

/// A command's options. Each variable holds its default, and must outlive this object.
class Options {
 public:
  /// Starts a section of `--help`.
  void heading(std::string title) { heading_ = std::move(title); }

  /// Declares `--name` for a variable of any type that has a Codec. Numbers must not be negative.
  template <typename T>
  Option& add(std::string name, T& variable, std::string help) {
    return add(std::move(name), variable, std::move(help),
               [](std::string_view text) { return Codec<T>::parse(text); });
  }

  /// The same for numbers from `least` to `most`.
  template <typename T, typename Bound>
  Option& add(std::string name, T& variable, std::string help, Bound least, Bound most) {
    return add(std::move(name), variable, std::move(help),
               [=](std::string_view text) { return Codec<T>::parse(text, least, most); });
  }

  /// The same with a parser of one's own, from text to T.
  template <typename T, std::invocable<std::string_view> Parser>
  Option& add(std::string name, T& variable, std::string help, Parser parser) {
    Option& option = add(Option{.name = std::move(name), .help = std::move(help)});
    option.placeholder = std::string{Codec<T>::kPlaceholder};
    option.form = std::same_as<T, bool> ? Option::Form::flag : Option::Form::named;
    option.parse = [&variable, parser](std::string_view text) { variable = parser(text); };
    option.show = [&variable] { return Codec<T>::show(variable); };
    return option;
  }

  Option& add(Option option);

  /// Declares a file that the command writes. `placeholder` is "FILE.csv" or the like.
  Option& add_output(std::string name, std::optional<std::filesystem::path>& file,
                     std::string placeholder, std::string help);

  /// At most one of these may be given. One on the command line overrides the others in a file.
  void exclusive(std::vector<std::string> names) { exclusive_.push_back(std::move(names)); }

  /// Whether the user set it, on the command line or in a file.
  [[nodiscard]] bool given(std::string_view name) const { return !at(name).origin.empty(); }

  /// Says that an option could have no effect in this run: "--root has no effect: `why`". Throws
  /// BadInput if it was given; otherwise it is null in the JSON `config`.
  void unused(std::string_view name, std::string_view why);

  /// Throws BadInput with `reason`, led by where the option was set.
  [[noreturn]] void refuse(std::string_view name, std::string_view reason) const;
  /// Runs `check`, and turns its BadInput into a `refuse` of this option.
  void blame(std::string_view name, const std::function<void()>& check) const;

  [[nodiscard]] const Option& at(std::string_view name) const;
  [[nodiscard]] Option& at(std::string_view name);
  [[nodiscard]] std::deque<Option>& all() { return options_; }

  /// Parses `text` into an option. Throws BadInput, led by `origin`.
  void set(Option& option, std::string_view text, std::string origin);
  /// The options that exclude this one and are set.
  [[nodiscard]] std::vector<const Option*> rivals_given(const Option& option) const;
  /// Every option's present value, with `_` for `-` in the keys.
  [[nodiscard]] Fields resolved() const;

 private:
  std::deque<Option> options_;
  std::vector<std::vector<std::string>> exclusive_;
  std::string heading_ = "Options";
};

}  // namespace wormfold::cli
