#include "programs.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>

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

std::vector<std::string> command_of(const std::string& line) {
  const std::map<std::string, std::string> programs{
      {"wormfold", WORMFOLD_PROGRAM}, {"api", API_WORKLOAD}, {"mpi", MPI_WORKLOAD}};
  std::vector<std::string> command;
  std::istringstream words{line};
  for (std::string word; words >> word;) {
    command.push_back(programs.contains(word) ? programs.at(word) : word);
  }
  return command;
}

Programs::Programs(const std::filesystem::path& booksim)
    : booksim_{std::filesystem::current_path() / booksim} {
  std::filesystem::create_directory(scratch_.path() / "work");
}

std::string Programs::write_config(const Point& point) const {
  const Topology& topology = point.topology;
  const auto file = scratch_.path() / "point.cfg";
  write_file(file, fmt::format(
                       "{}topology = {}; k = {}; n = {}; traffic = {}; injection_rate = {:.6f};\n"
                       "sim_type = {}; sample_period = {}; max_samples = {};\n",
                       kCommonSettings, topology.kind() == Topology::Kind::torus ? "torus" : "mesh",
                       topology.radices().front(), topology.dims(), point.pattern, point.load,
                       point.drains ? "latency" : "throughput", point.period, point.periods));
  return file;
}

Usage Programs::run(std::vector<std::string> command) const {
  const auto file = scratch_.path() / "output";
  const auto start = std::chrono::steady_clock::now();
  const pid_t child =
      spawn({.command = std::move(command), .folder = scratch_.path() / "work", .output = file});

  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  return {.wall_seconds = wall.count(),
          .user_seconds = static_cast<double>(usage.ru_utime.tv_sec) +
                          static_cast<double>(usage.ru_utime.tv_usec) * 1e-6,
          .peak_mebibytes = static_cast<double>(usage.ru_maxrss) / 1024,
          .output = read_text_file(file),
          .status = status};
}

Usage Programs::measure(const std::vector<std::string>& command,
                        const std::map<std::string, std::string>& files) const {
  const auto folder = scratch_.path() / "work";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  for (const auto& [name, text] : files) write_file(folder / name, text);
  Usage usage = run(command);
  if (usage.status != 0) throw Error{fmt::format("{} failed", fmt::join(command, " "))};
  return usage;
}

Figures Programs::wormfold(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), WORMFOLD_PROGRAM);
  arguments.emplace_back("--json");
  const Usage usage = measure(arguments);
  const auto json = nlohmann::json::parse(usage.output);
  Figures figures{.user_seconds = usage.user_seconds,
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
  const Usage usage = run({booksim_, write_config(point)});
  if (usage.output.find("Simulation unstable") != std::string::npos) return {.saturated = true};
  const auto cycles = number_after(usage.output, "Time taken is ");
  const auto latency = number_after(usage.output, "Packet latency average = ");
  const auto routers = number_after(usage.output, "Hops average = ");
  if (!cycles || !latency || !routers) {
    throw Error{fmt::format("{} did not print BookSim 2's figures, but:\n{}", booksim_.string(),
                            usage.output)};
  }
  return {.user_seconds = usage.user_seconds,
          .cycles = static_cast<Cycles>(*cycles),
          .latency = *latency,
          .hops = *routers - 1};
}

}  // namespace wormfold::benchmark
