#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "wormfold/fabric.hpp"

namespace wormfold {

/// The nodes of one thread that have work, by their place in its range.
class NodeSet {
 public:
  explicit NodeSet(std::size_t nodes = 0) {
    const std::size_t words = (nodes + kWordBits - 1) / kWordBits;
    // The spare room keeps another thread's words out of these cache lines.
    words_.reserve(words + kCacheLine / sizeof(std::uint64_t));
    words_.resize(words);
  }

  void insert_if(bool wanted, std::uint32_t at) {
    words_[at / kWordBits] |= std::uint64_t{wanted} << (at % kWordBits);
  }

  /// Takes each member out, in ascending order. `visit` may put its own back.
  void drain(const auto& visit) {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (auto rest = std::exchange(words_[word], 0); rest != 0; rest &= rest - 1) {
        visit(static_cast<std::uint32_t>(word * kWordBits + std::countr_zero(rest)));
      }
    }
  }

 private:
  static constexpr unsigned kWordBits = 64;

  std::vector<std::uint64_t> words_;
};

}  // namespace wormfold
