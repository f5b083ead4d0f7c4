#pragma once

#include <cstdint>

#include "wormfold/units.hpp"

namespace wormfold {

/// Sums over all the simulations of a command. A run that fails adds what it did until then.
struct Totals {
  /// Set-up included.
  Cycles simulated_cycles = 0;
  /// Flits over router-to-router links, in the measured operations only.
  std::uint64_t link_flits = 0;
};

}  // namespace wormfold
