// Short ways to run a program on the simulated network.
#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "wormfold/simulation.hpp"

namespace wormfold::test {

using Program = std::function<void(Rank&)>;
using Numbers = std::vector<std::int64_t>;

inline Report run(std::string_view topology, const Program& program,
                  const DriverConfig& driver = {}) {
  return Simulation{{.topology = Topology::parse(topology)}, driver}.run(program);
}

inline Numbers numbers(std::size_t count, std::int64_t first) {
  Numbers values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// The message of the `Failure` that `action` throws.
template <typename Failure>
std::string failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "nothing was thrown";
}

template <typename Failure>
std::string failure_of(std::string_view topology, const Program& program,
                       const DriverConfig& driver = {}) {
  return failure_of<Failure>([&] { run(topology, program, driver); });
}

}  // namespace wormfold::test
