#include "dut.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace wormfold::rtl {
namespace {

static_assert(std::endian::native == std::endian::little);

Model* make_model(const std::string& name, int seed) {
  const char* chosen = std::getenv("WORMFOLD_RTL_MODELS");
  const std::string path = std::string{chosen != nullptr ? chosen : MODEL_FOLDER} + '/' + name;
  void* library = dlopen((path + ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error{dlerror()};
  return reinterpret_cast<MakeModel*>(dlsym(library, "make_model"))(seed);
}

}  // namespace

Word Pin::get() const {
  const auto* bytes = static_cast<const unsigned char*>(data_);
  Word value = 0;
  if (first_bit_ % 8 == 0 && bits_ >= 64) {
    std::memcpy(&value, bytes + first_bit_ / 8, sizeof value);
    return value;
  }
  for (int done = 0, step = 0; done < std::min(bits_, 64); done += step) {
    const int at = first_bit_ + done;
    step = std::min(8 - at % 8, bits_ - done);
    value |= Word{bytes[at / 8] >> at % 8 & ((1U << step) - 1)} << done;
  }
  return value;
}

void Pin::set(Word value) const {
  auto* bytes = static_cast<unsigned char*>(data_);
  if (first_bit_ % 8 == 0 && bits_ == 64) {
    std::memcpy(bytes + first_bit_ / 8, &value, sizeof value);
    return;
  }
  for (int done = 0, step = 0; done < bits_; done += step, value >>= step) {
    const int at = first_bit_ + done;
    step = std::min(8 - at % 8, bits_ - done);
    const unsigned mask = ((1U << step) - 1) << at % 8;
    bytes[at / 8] = (bytes[at / 8] & ~mask) | (value << at % 8 & mask);
  }
}

Pin Pin::field(int index, int bits) const {
  if (index < 0 || (index + 1) * bits > bits_) throw std::out_of_range{"past the end of a pin"};
  return {data_, first_bit_ + index * bits, bits};
}

Pin Pin::element(int index) const {
  // Verilator keeps each in the smallest integer that fits, or in 32-bit words.
  const int stride = bits_ > 64 ? (bits_ + 31) / 32 * 32 : std::bit_ceil(std::max(8U, 0U + bits_));
  return {data_, index * stride, bits_};
}

std::vector<Variant> variants_of(std::string_view module) {
  std::vector<Variant> variants;
  std::ifstream list{MODEL_LIST};
  for (std::string line; std::getline(list, line);) {
    std::ranges::replace(line, '=', ' ');
    std::istringstream words{line};
    Variant variant;
    if (!(words >> variant.name) || variant.name != module) continue;
    for (std::string key, value; words >> key >> value;) {
      variant.parameters[key] = std::stoi(value);
      variant.name.append("-").append(value);
    }
    variants.push_back(std::move(variant));
  }
  if (variants.empty()) throw std::runtime_error{"models.txt lacks " + std::string{module}};
  return variants;
}

Dut::Dut(Variant variant, int seed)
    : variant_{std::move(variant)}, model_{make_model(variant_.name, seed)} {
  for (const Port* port = model_->ports(); port->name != nullptr; ++port) {
    const std::string_view name = port->name;
    const Pin& pin = pins_.try_emplace(name, port->data, 0, port->bits).first->second;
    if (name.ends_with("_i")) std::memset(port->data, 0, port->bytes);
    if (name == "clk_i") clock_ = &pin;
  }
}

Pin Dut::operator[](std::string_view port) const {
  const auto found = pins_.find(port);
  if (found == pins_.end()) throw std::out_of_range{"no port is called " + std::string{port}};
  return found->second;
}

int Dut::parameter(std::string_view name) const {
  const auto found = variant_.parameters.find(name);
  if (found == variant_.parameters.end()) {
    throw std::out_of_range{variant_.name + " does not set " + std::string{name}};
  }
  return found->second;
}

void Dut::evaluate() {
  if (!model_->evaluate()) throw std::runtime_error{"an assertion failed in " + variant_.name};
}

void Dut::settle() {
  if (clock_ != nullptr) clock_->set(0);
  evaluate();
}

void Dut::tick(Word clocks) {
  if (clock_->get() != 0) settle();
  clock_->set(clocks);
  evaluate();
}

void Dut::reset() {
  (*this)["rst_i"].set(1);
  settle();
  tick();
  (*this)["rst_i"].set(0);
  settle();
}

}  // namespace wormfold::rtl
