#include "sweep/statistics.hpp"

#include <cmath>
#include <numbers>

namespace wormfold::sweep {
namespace {

/// The chance that |T| is below sqrt(degrees) tan(angle). Integrating the density by parts gives a
/// finite series in the angle's cosine.
double t_coverage(double angle, std::size_t degrees) {
  const double cosine = std::cos(angle);
  const bool is_odd = degrees % 2 == 1;
  double sum = 0;
  double term = is_odd ? cosine : 1;
  for (std::size_t power = degrees % 2; power + 2 <= degrees; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  sum *= std::sin(angle);
  return is_odd ? (angle + sum) * 2 / std::numbers::pi : sum;
}

double t_for_95_percent(std::size_t degrees) {
  double low = 0;
  double high = std::numbers::pi / 2;
  for (int bit = 0; bit < 52; ++bit) {
    const double middle = (low + high) / 2;
    (t_coverage(middle, degrees) < 0.95 ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(degrees)) * std::tan(low);
}

}  // namespace

Estimate estimate(std::span<const double> samples) {
  const auto count = static_cast<double>(samples.size());
  // From the first sample, so that equal samples give exactly their value.
  double offsets = 0;
  for (const double sample : samples) offsets += sample - samples.front();
  const double mean = samples.front() + offsets / count;
  if (samples.size() == 1) return {mean};

  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  return {mean, t_for_95_percent(samples.size() - 1) * std::sqrt(squares / (count - 1) / count)};
}

}  // namespace wormfold::sweep
