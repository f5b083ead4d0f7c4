#include "cli/option_files.hpp"

#include <fmt/core.h>

#include "wormfold/files.hpp"

namespace wormfold::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

struct PreciousFile {
  std::filesystem::path path;
  /// For a message.
  std::string name;
};

Paths outputs_of(const Option& option) {
  return option.outputs && !option.origin.empty() ? option.outputs() : Paths{};
}

void require_apart(const Options& options, const Option& option, const PreciousFile& other) {
  for (const auto& output : outputs_of(option)) {
    if (!are_one_file(output, other.path)) continue;
    options.refuse(option.name,
                   fmt::format("it would overwrite {}; name another file", other.name));
  }
}

PreciousFile by_path(const std::filesystem::path& path) {
  return {path, fmt::format("'{}'", path.string())};
}

PreciousFile by_option(const std::filesystem::path& path, std::string_view option) {
  return {path, fmt::format("the file of --{}", option)};
}

std::vector<PreciousFile> inputs_of(Options& options) {
  std::vector<PreciousFile> inputs;
  for (const Option& option : options.all()) {
    if (option.outputs || option.origin.empty()) continue;
    const Value value = option.show();
    if (option.names_file()) {
      inputs.push_back(option.form == Option::Form::named ? by_option(value.text(), option.name)
                                                          : by_path(value.text()));
    }
    // A user's program, and any of its arguments may name a file.
    const auto* words = std::get_if<Value::List>(&value.data);
    if (option.form != Option::Form::trailing || words == nullptr) continue;
    for (const Value& word : *words) {
      std::error_code is_no_file;
      if (std::filesystem::exists(word.text(), is_no_file)) inputs.push_back(by_path(word.text()));
    }
  }
  return inputs;
}

}  // namespace

void check_outputs(Options& options, const std::optional<std::filesystem::path>& config_file) {
  auto files = inputs_of(options);
  if (config_file) files.push_back(by_option(*config_file, "config"));
  for (const Option& option : options.all()) {
    const Paths outputs = outputs_of(option);
    for (const auto& output : outputs)
      options.blame(option.name, [&] { require_writable(output); });
    for (const auto& other : files) require_apart(options, option, other);
    for (const auto& output : outputs) files.push_back(by_option(output, option.name));
  }
}

void protect_from_outputs(Options& options, const std::filesystem::path& file) {
  for (const Option& option : options.all()) require_apart(options, option, by_path(file));
}

}  // namespace wormfold::cli
