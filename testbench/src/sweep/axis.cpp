#include "sweep/axis.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <optional>

#include "wormfold/errors.hpp"

namespace wormfold::sweep {
namespace {

/// A number, or a size such as "64KiB".
double range_bound(const cli::TomlNode& node) {
  constexpr double kLargest = 1e13;
  if (node.text.ends_with('B') || node.text.ends_with('b')) {
    return static_cast<double>(cli::parse_bytes(node.text));
  }
  return cli::parse_real(node.text, -kLargest, kLargest);
}

std::vector<cli::TomlNode> range_values(const cli::TomlNode& range) {
  std::array<std::optional<double>, 4> parts;
  for (const cli::TomlNode& part : range.children) {
    parts.at(choose_name("part of a range", part.key, {"from", "to", "step", "times"})) =
        range_bound(part);
  }
  const auto [from, to, step, times] = parts;
  if (!from || !to || step.has_value() == times.has_value()) {
    throw BadInput{"a range has 'from', 'to', and one of 'step' and 'times'"};
  }
  const double factor = times.value_or(1);
  const double stride = step.value_or(0);
  if (*to < *from || (step ? stride <= 0 : factor <= 1 || *from <= 0)) {
    throw BadInput{"the range does not rise from 'from' to 'to'"};
  }
  // 0.1 + 2 * 0.1 is a little more than 0.3 in binary, so the end has slack and values are rounded.
  constexpr double kSlack = 1e-9;
  const double last =
      kSlack + (step ? (*to - *from) / stride : std::log(*to / *from) / std::log(factor));
  if (last >= kMaxRuns) throw BadInput{fmt::format("a sweep has at most {} runs", kMaxRuns)};

  std::vector<cli::TomlNode> values;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    values.push_back({.key = range.key,
                      .place = range.place,
                      .text = fmt::format("{:.14g}", *from * std::pow(factor, i) + i * stride)});
  }
  return values;
}

}  // namespace

std::vector<cli::TomlNode> values_of(const cli::TomlNode& axis) try {
  if (axis.kind == cli::TomlNode::Kind::scalar) return {axis};
  if (axis.kind == cli::TomlNode::Kind::table) return range_values(axis);
  if (axis.children.empty()) throw BadInput{"the list is empty"};
  return axis.children;
} catch (const BadInput& error) {
  throw BadInput{fmt::format("{}: {}", axis.origin(), error.what())};
}

}  // namespace wormfold::sweep
