// What a traced model's shared object adds to fabric.hpp.
#pragma once

#include <cstdint>
#include <span>

class VerilatedModel;

namespace wormfold {

/// An open FST file, which is complete once this is destroyed. That must be before its nodes are.
class SignalWriter {
 public:
  virtual ~SignalWriter() = default;

  /// Every signal as it is now. Cycles must rise.
  virtual void write(std::uint64_t cycle) = 0;
};

}  // namespace wormfold

/// The caller owns the result.
extern "C" [[gnu::visibility("default")]] wormfold::SignalWriter* wormfold_make_signal_writer(
    std::span<VerilatedModel* const> nodes, const char* path);
