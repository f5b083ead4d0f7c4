// What the module testbenches share: seeded stalls, and a run on every parameter set.
#pragma once

#include <array>
#include <bit>
#include <functional>
#include <random>
#include <wormfold/hardware.hpp>

#include "dut.hpp"
#include "support/catch.hpp"

namespace wormfold::rtl {

inline constexpr int kCycles = 600;
/// For a testbench that runs until all its work is done.
inline constexpr int kMostCycles = 20'000;

constexpr Word bit_at(int index) {
  return Word{1} << index;
}

constexpr Word low_bits(int count) {
  return count >= 64 ? ~Word{0} : bit_at(count) - 1;
}

/// The first member of the set from `start` on, round the end; -1 if there is none.
constexpr int next_in(Word set, int start = 0) {
  if (set == 0) return -1;
  return std::countr_zero((set & ~low_bits(start)) != 0 ? set & ~low_bits(start) : set);
}

class Dice {
 public:
  /// How many cycles in 100 the senders and the receivers move.
  struct Pace {
    int sender;
    int receiver;
  };

  Dice(int seed, Pace pace) : engine_(seed), pace_{pace} {}

  Word word() { return engine_(); }
  Word bits(int count) { return word() & low_bits(count); }
  int below(Word limit) { return static_cast<int>(word() % limit); }
  bool percent(int chance) { return below(100) < chance; }
  bool coin() { return percent(50); }
  bool sends() { return percent(pace_.sender); }
  bool takes() { return percent(pace_.receiver); }
  [[nodiscard]] bool never_stalls() const { return pace_.sender + pace_.receiver == 200; }

  template <typename Struct>
  Struct any() {
    return Struct::unpack(word());
  }

 private:
  std::mt19937_64 engine_;
  Pace pace_;
};

/// Runs the testbench on each parameter set of the module: flat out, with slow receivers, with slow
/// senders and with both, each time from another random power-up state.
inline void on_each(std::string_view module, const std::function<void(Dut&, Dice&)>& testbench) {
  constexpr std::array<Dice::Pace, 4> kPaces{{{100, 100}, {95, 20}, {25, 90}, {60, 60}}};
  for (const Variant& variant : variants_of(module)) {
    DYNAMIC_SECTION(variant.name) {
      for (int seed = 1; const auto pace : kPaces) {
        CAPTURE(seed);
        Dut dut{variant, seed};
        Dice dice{seed++, pace};
        testbench(dut, dice);
      }
    }
  }
}

/// The network as a router's straps describe it.
struct Shape {
  std::vector<int> radices;
  bool wraps = false;
  bool backwards = false;  ///< routing corrects the highest dimension first

  [[nodiscard]] int dims() const { return static_cast<int>(radices.size()); }

  [[nodiscard]] int shift(int dim) const {
    int bits = 0;
    for (int d = 0; d < dim; ++d) bits += static_cast<int>(std::bit_width(radices[d] - 1U));
    return bits;
  }

  [[nodiscard]] hw::Dimension dimension(int dim) const {
    return {.turn = static_cast<unsigned>(backwards ? dims() - 1 - dim : dim),
            .wraps = wraps,
            .top = (radices[dim] - 1U) << shift(dim),
            .mask = (1U << shift(dim + 1)) - (1U << shift(dim))};
  }

  [[nodiscard]] int coordinate(Word address, int dim) const {
    return static_cast<int>((address & dimension(dim).mask) >> shift(dim));
  }

  [[nodiscard]] unsigned any_address(Dice& dice) const {
    unsigned address = 0;
    for (int d = 0; d < dims(); ++d) address |= dice.below(radices[d]) << shift(d);
    return address;
  }

  void strap(const Dut& dut) const {
    for (int d = 0; d < dims(); ++d) dut["dimension_i"].put(dimension(d), d);
  }
};

}  // namespace wormfold::rtl
