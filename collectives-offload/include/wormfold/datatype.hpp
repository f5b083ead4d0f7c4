#pragma once

#include <cstddef>
#include <cstdint>

#include "wormfold/hardware.hpp"

namespace wormfold {

using DataType = hw::DataType;
using Op = hw::Op;

constexpr bool is_floating(DataType type) {
  return type >= DataType::bf16;
}

constexpr bool has_location(Op op) {
  return op == Op::minloc || op == Op::maxloc;
}

constexpr std::size_t size_of(DataType type) {
  return type == DataType::bf16 ? 2 : std::size_t{1} << (static_cast<unsigned>(type) & 3U);
}

/// An element of minloc and maxloc, whose value is an i32, a u32 or an f32.
template <typename Value>
struct Located {
  Value value;
  std::int32_t index;

  bool operator==(const Located&) const = default;
};

constexpr std::size_t element_size(DataType type, Op op) {
  return has_location(op) ? sizeof(Located<float>) : size_of(type);
}

/// Whether `op` is defined on `type`.
constexpr bool applies(Op op, DataType type) {
  if (has_location(op)) return size_of(type) == 4;
  return !is_floating(type) || op <= Op::max;
}

}  // namespace wormfold
