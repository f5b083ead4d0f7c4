// A host buffer as a window on a stream of flits: byte 0 of the buffer is byte `offset` of the
// stream, and buffers need not be aligned to flits or fill them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>

namespace wormfold {

using FlitBuffer = std::array<std::byte, 64>;

/// The flit that starts at byte `start` of the stream, with zeros outside the window.
inline const std::byte* read_flit(std::span<const std::byte> window, std::size_t offset,
                                  std::size_t start, std::size_t flit_bytes, FlitBuffer& spare) {
  const std::size_t from = std::max(start, offset);
  const std::size_t to = std::min(start + flit_bytes, offset + window.size());
  if (to == from + flit_bytes) return &window[from - offset];
  spare = {};
  if (from < to) std::memcpy(&spare[from - start], &window[from - offset], to - from);
  return spare.data();
}

/// Keeps the part of the flit at byte `start` of the stream that lies inside the window.
inline void write_flit(std::span<std::byte> window, std::size_t offset, std::size_t start,
                       std::span<const std::byte> flit) {
  const std::size_t from = std::max(start, offset);
  const std::size_t to = std::min(start + flit.size(), offset + window.size());
  if (from < to) std::memcpy(&window[from - offset], &flit[from - start], to - from);
}

}  // namespace wormfold
