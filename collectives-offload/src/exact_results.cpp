#include "exact_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>
#include <vector>

#include "float_formats.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64,
              "the reference needs a long double with more range and precision than a double");

/// What rounding lost from `sum` = a + b, exactly (Knuth's two-sum).
template <typename Float>
Float lost_in_sum(Float a, Float b, Float sum) {
  const Float from_b = sum - a;
  return (a - (sum - from_b)) + (b - from_b);
}

/// The limits of a format after a number of roundings.
struct Roundings {
  double relative_error;
  double underflow_error;
  /// Nothing can have overflowed while the exact magnitudes stay below this.
  double safe_magnitude;

  template <typename Format>
  static Roundings of(std::size_t count) {
    const double unit = std::ldexp(1.0, -Format::kPrecision);
    const double least_subnormal = std::ldexp(1.0, 2 - Format::kMaxExponent - Format::kPrecision);
    // The margin covers the roundings of the check itself.
    const double relative = std::expm1(count * std::log1p(unit)) * (1 + 0x1p-9);
    return {relative, count * least_subnormal * (1 + relative),
            std::ldexp(1.0, Format::kMaxExponent) / (1 + relative) * (2 - 8 * unit)};
  }
};

// Infinities and NaN make `magnitude` unsafe too. They are left to the replay.

struct SumBound {
  double rounded = 0;
  double lost = 0;
  double magnitude = 0;

  void add(double value) {
    const double sum = rounded + value;
    lost += lost_in_sum(rounded, value, sum);
    rounded = sum;
    magnitude += std::fabs(value);
  }
  [[nodiscard]] double exact() const { return rounded + lost; }
  [[nodiscard]] bool allows(double result, const Roundings& limits) const {
    return !(magnitude < limits.safe_magnitude) ||
           std::fabs(result - rounded - lost) <= limits.relative_error * magnitude;
  }
};

template <typename Wider>
struct ProductBound {
  Wider product = 1;
  /// Of the largest product of any of the factors.
  double magnitude = 1;

  void add(double value) {
    product *= value;
    magnitude *= std::max(std::fabs(value), 1.0);
  }
  [[nodiscard]] double exact() const { return static_cast<double>(product); }
  [[nodiscard]] bool allows(double result, const Roundings& limits) const {
    return !(magnitude < limits.safe_magnitude) ||
           std::fabs(result - product) <=
               limits.relative_error * std::fabs(product) + limits.underflow_error * magnitude;
  }
};

/// An exact sum, as parts that share no bit, the smallest first (Shewchuk's expansions).
class Expansion {
 public:
  void add(double value) {
    if (!std::isfinite(value)) {
      unbounded_ += value;
      return;
    }
    long double rest = value;
    std::size_t kept = 0;
    for (const long double part : parts_) {
      const long double sum = rest + part;
      if (const auto lost = lost_in_sum(rest, part, sum); lost != 0) parts_[kept++] = lost;
      rest = sum;
    }
    parts_.resize(kept);
    parts_.push_back(rest);
  }

  /// Rounded to odd, so that rounding it again to a narrower type is correct.
  [[nodiscard]] long double value() const {
    if (unbounded_ != 0) return unbounded_;
    long double total = parts_.back();
    for (auto part = parts_.rbegin() + 1; part != parts_.rend(); ++part) {
      const long double sum = total + *part;
      const long double lost = lost_in_sum(total, *part, sum);
      total = sum;
      if (lost == 0) continue;
      const long double other = std::nextafter(total, lost * HUGE_VALL);
      const bool is_even = std::fmod(total, 2 * (other - total)) == 0;
      return is_even ? other : total;
    }
    return total;
  }

 private:
  std::vector<long double> parts_;
  double unbounded_ = 0;
};

/// Feeds each element's operands to a `Total`. Where `results` has a vector for the operands so
/// far, it calls `visit(operands, first element, its place in results, totals)`.
template <typename Format, typename Total, typename Visit>
void accumulate(Inputs inputs, std::size_t result_bytes, Visit visit) {
  using Stored = typename Format::Stored;
  // Long enough for the prefetcher, while the totals stay in the cache.
  constexpr std::size_t kBlock = 1024;
  const std::size_t elements = inputs.front().size() / sizeof(Stored);
  const bool prefixes = result_bytes > inputs.front().size();
  for (std::size_t first = 0; first < elements; first += kBlock) {
    std::vector<Total> totals(std::min(kBlock, elements - first));
    for (std::size_t rank = 0; rank < inputs.size(); ++rank) {
      const auto input = inputs[rank].subspan(first * sizeof(Stored));
      for (std::size_t i = 0; i < totals.size(); ++i) {
        totals[i].add(Format::widen(load<Stored>(input, i)));
      }
      if (prefixes || rank + 1 == inputs.size()) {
        visit(rank + 1, first, (prefixes ? rank * elements : 0) + first, totals);
      }
    }
  }
}

}  // namespace

void check_rounding_bound(Op op, DataType type, Inputs inputs, std::span<const std::byte> results) {
  with_format(type, [&]<typename Format>(Format) {
    const auto check = [&](auto operands, auto first, auto place, const auto& totals) {
      const auto limits = Roundings::of<Format>(operands - 1);
      for (std::size_t i = 0; i < totals.size(); ++i) {
        const double result = Format::widen(load<typename Format::Stored>(results, place + i));
        if (totals[i].allows(result, limits)) continue;
        throw Mismatch{fmt::format(
            "the {} {} of ranks 0 to {}, element {}: the replayed order gives {}, which is outside "
            "the rounding bound of the exact result, {}",
            name_of(type), name_of(op), operands - 1, first + i, result, totals[i].exact())};
      }
    };
    using Wider =
        std::conditional_t<std::is_same_v<typename Format::Wide, float>, double, long double>;
    if (op == Op::sum) return accumulate<Format, SumBound>(inputs, results.size(), check);
    accumulate<Format, ProductBound<Wider>>(inputs, results.size(), check);
  });
}

void sum_exactly(DataType type, Inputs inputs, std::span<std::byte> results) {
  const auto sum = [&]<typename Float>(NativeFormat<Float> format) {
    accumulate<decltype(format), Expansion>(
        inputs, results.size(), [&](auto, auto, auto place, const auto& totals) {
          for (const Expansion& total : totals) {
            store(results, place++, format.narrow(static_cast<Float>(total.value())));
          }
        });
  };
  if (type == DataType::f32) return sum(NativeFormat<float>{});
  sum(NativeFormat<double>{});
}

}  // namespace wormfold
