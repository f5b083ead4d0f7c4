#include "programs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>

#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"

namespace wormfold::benchmark {
namespace {

// BookSim's shortest pipeline, and the allocator that carried the most uniform traffic on an 8x8
// mesh. The zero thresholds fix the length of a run.
constexpr std::string_view kCommonSettings = R"(
routing_function = dim_order; use_noc_latency = 0;
num_vcs = 4; vc_buf_size = 4; packet_size = 4; injection_rate_uses_flits = 1;
speculative = 1; routing_delay = 0; vc_allocator = islip(2); sw_allocator = islip(2);
warmup_periods = 1; stopping_thres = 0.0; acc_stopping_thres = 0.0; latency_thres = 250.0;
seed = 1;
)";

/// The number that follows the last `label` in BookSim's output.
std::optional<double> number_after(const std::string& text, std::string_view label) {
  const auto at = text.rfind(label);
  if (at == std::string::npos) return std::nullopt;
  return std::stod(text.substr(at + label.size()));
}

}  // namespace

Programs::Programs(std::filesystem::path wormfold, std::filesystem::path booksim)
    : wormfold_{std::move(wormfold)}, booksim_{std::move(booksim)} {
  std::string name = std::filesystem::temp_directory_path() / "wormfold-benchmark-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error{fmt::format("cannot create {}: {}", name, std::strerror(errno))};
  }
  scratch_ = name;
}

Programs::~Programs() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

std::string Programs::write_config(const Point& point) const {
  const Topology& topology = point.topology;
  const auto file = scratch_ / "point.cfg";
  write_file(file, fmt::format(
                       "{}topology = {}; k = {}; n = {}; traffic = {}; injection_rate = {:.6f};\n"
                       "sim_type = {}; sample_period = {}; max_samples = {};\n",
                       kCommonSettings, topology.kind() == Topology::Kind::torus ? "torus" : "mesh",
                       topology.radices().front(), topology.dims(), point.pattern, point.load,
                       point.drains ? "latency" : "throughput", point.period, point.periods));
  return file;
}

Programs::Output Programs::run(const std::filesystem::path& program,
                               std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  const auto file = scratch_ / "output";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, file.c_str(),
                                   O_CREAT | O_WRONLY | O_TRUNC, 0600);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error{fmt::format("cannot start {}: {}", argv[0], std::strerror(error))};

  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  return {.text = read_text_file(file),
          .user_seconds = static_cast<double>(usage.ru_utime.tv_sec) +
                          static_cast<double>(usage.ru_utime.tv_usec) * 1e-6,
          .status = status};
}

Figures Programs::wormfold(std::vector<std::string> arguments) const {
  arguments.emplace_back("--json");
  const Output output = run(wormfold_, arguments);
  if (output.status != 0) throw Error{fmt::format("wormfold {} failed", fmt::join(arguments, " "))};
  const auto json = nlohmann::json::parse(output.text);
  Figures figures{.user_seconds = output.user_seconds,
                  .cycles = json.at("simulated_cycles"),
                  .saturated = json.at("status") == "saturated"};
  if (json.contains("hops") && !json.at("hops").is_null()) {
    figures.latency = json.at("latency").at("mean");
    figures.hops = json.at("hops");
  }
  return figures;
}

Figures Programs::wormfold(const Point& point) const {
  return wormfold({"traffic", "--booksim-config", write_config(point)});
}

Figures Programs::booksim(const Point& point) const {
  // Its exit status does not tell success from failure.
  const Output output = run(booksim_, {write_config(point)});
  if (output.text.find("Simulation unstable") != std::string::npos) return {.saturated = true};
  const auto cycles = number_after(output.text, "Time taken is ");
  const auto latency = number_after(output.text, "Packet latency average = ");
  const auto routers = number_after(output.text, "Hops average = ");
  if (!cycles || !latency || !routers) {
    throw Error{fmt::format("{} did not print BookSim 2's figures, but:\n{}", booksim_.string(),
                            output.text)};
  }
  return {.user_seconds = output.user_seconds,
          .cycles = static_cast<Cycles>(*cycles),
          .latency = *latency,
          .hops = *routers - 1};
}

}  // namespace wormfold::benchmark
