#pragma once

#include <optional>
#include <span>

namespace wormfold::sweep {

struct Estimate {
  double mean = 0;
  /// Half the width of the mean's 95% confidence interval. One sample gives none.
  std::optional<double> ci95;
};

/// By Student's t, from one sample or more.
Estimate estimate(std::span<const double> samples);

}  // namespace wormfold::sweep
