// A Verilated module of models.txt, with its pins found by name.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model.hpp"

namespace wormfold::rtl {

using Word = std::uint64_t;

/// Some bits of a port.
class Pin {
 public:
  Pin(void* data, int first_bit, int bits) : data_{data}, first_bit_{first_bit}, bits_{bits} {}

  /// Both reach only the lowest 64 bits, and `set` drops what does not fit.
  [[nodiscard]] Word get() const;
  void set(Word value) const;

  [[nodiscard]] bool bit(int index) const { return field(index, 1).get() != 0; }
  /// An element of a packed array.
  [[nodiscard]] Pin field(int index, int bits) const;
  /// An element of an unpacked array.
  [[nodiscard]] Pin element(int index) const;

  template <typename Struct>
  [[nodiscard]] Struct as(int index = 0) const {
    return Struct::unpack(field(index, Struct::bits).get());
  }
  template <typename Struct>
  void put(const Struct& value, int index = 0) const {
    field(index, Struct::bits).set(value.pack());
  }

 private:
  void* data_;
  int first_bit_;
  int bits_;
};

/// A line of models.txt.
struct Variant {
  std::string name;
  std::map<std::string, int, std::less<>> parameters;
};

/// Throws if the module has no line.
std::vector<Variant> variants_of(std::string_view module);

/// Registers power up at random, and inputs at 0. A failed assertion throws. WORMFOLD_RTL_MODELS
/// names a folder of models to use in place of the build's.
class Dut {
 public:
  Dut(Variant variant, int seed);

  [[nodiscard]] Pin operator[](std::string_view port) const;
  [[nodiscard]] const Variant& variant() const { return variant_; }
  [[nodiscard]] int parameter(std::string_view name) const;

  /// Lets the outputs follow the inputs.
  void settle();
  /// A rising edge. A module with several clocks gets it on those in the mask.
  void tick(Word clocks = ~Word{0});
  /// One cycle of it, which must be enough.
  void reset();

 private:
  void evaluate();

  Variant variant_;
  std::unique_ptr<Model> model_;
  std::map<std::string_view, Pin> pins_;
  const Pin* clock_ = nullptr;
};

}  // namespace wormfold::rtl
