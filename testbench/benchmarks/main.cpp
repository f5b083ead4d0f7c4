#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>

#include "parts.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::benchmark {
namespace {

constexpr int kExitMissed = 1;
constexpr int kExitError = 2;

Topology shape_for_both(const std::string& name) {
  auto topology = Topology::parse(name);
  const auto& radices = topology.radices();
  if (topology.size() > 1 && std::ranges::min(radices) == std::ranges::max(radices))
    return topology;
  throw BadInput{fmt::format("BookSim has no {}: its sides are all alike, and 2 or more", name)};
}

int run(int argc, char** argv) {
  std::string booksim;
  std::vector<std::string> parts{"speed", "threads", "features", "figures"};
  std::vector<std::string> shapes{"mesh:8x8",  "torus:8x8",  "hypercube:6",
                                  "mesh:4x4",  "mesh:4x4x4", "torus:16",
                                  "torus:4x4", "torus:5x5",  "hypercube:4"};
  std::string features;
  int repeats = 3;

  CLI::App app{
      "Wormfold beside BookSim 2. Exit status: 0 all targets met, 1 some missed, 2 error."};
  app.add_option("booksim", booksim, "a BookSim 2 binary, for the parts 'speed' and 'figures'")
      ->check(CLI::ExistingFile);
  app.add_option("--parts", parts)
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(std::vector{parts}))
      ->capture_default_str();
  app.add_option("--topologies", shapes, "for the part 'figures'")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->capture_default_str();
  app.add_option("--features", features,
                 "for the part 'features': only rows with this in their name");
  app.add_option("--repeats", repeats, "of each timed run; the fastest counts")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitError;
  }

  const auto wanted = [&](std::string_view part) { return std::ranges::count(parts, part) > 0; };
  if (booksim.empty() && (wanted("speed") || wanted("figures"))) {
    throw BadInput{"give the path of a BookSim 2 binary, or --parts threads,features"};
  }
  std::vector<Topology> topologies;
  std::ranges::transform(shapes, std::back_inserter(topologies), shape_for_both);

  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const Programs programs{booksim};
  int misses = 0;
  if (wanted("speed")) misses += compare_speed(programs, repeats);
  if (wanted("threads")) misses += compare_threads(programs, repeats);
  if (wanted("features")) misses += time_features(programs, repeats, features);
  if (wanted("figures")) misses += compare_figures(programs, topologies);
  if (misses > 0) fmt::print("{} rows missed a target.\n", misses);
  return misses > 0 ? kExitMissed : 0;
}

}  // namespace
}  // namespace wormfold::benchmark

int main(int argc, char** argv) {
  try {
    return wormfold::benchmark::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "wormfold-benchmark: %s\n", error.what());
    return wormfold::benchmark::kExitError;
  }
}
