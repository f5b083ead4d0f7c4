#include "command_fixture.hpp"

#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>

namespace wormfold::testing {

namespace fs = std::filesystem;

std::string Printed::json(const std::string& pointer) const {
  const auto value = nlohmann::json::parse(out).at(nlohmann::json::json_pointer{pointer});
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::uint64_t Printed::number(const std::string& pointer) const {
  return std::stoull(json(pointer));
}

Printed run_command(std::string_view arguments, const cli::Commands& commands) {
  std::istringstream words{std::string{arguments}};
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(commands, {std::istream_iterator<std::string>{words}, {}}, out, err);
  return {status, out.str(), err.str()};
}

std::string ScratchFolder::write(std::string_view name, std::string_view text) const {
  std::ofstream{path(name)} << text;
  return path(name);
}

std::string ScratchFolder::read(std::string_view name) const {
  std::ifstream file{path(name)};
  return {std::istreambuf_iterator<char>{file}, {}};
}

std::size_t ScratchFolder::entries() const {
  return std::distance(fs::directory_iterator{folder_.path()}, {});
}

}  // namespace wormfold::testing
