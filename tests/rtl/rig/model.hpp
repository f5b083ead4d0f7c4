// What a model's shared object offers. It shows nothing of Verilator.
#pragma once

namespace wormfold::rtl {

struct Port {
  const char* name;
  void* data;
  unsigned bytes;
  int bits;  ///< of one element, if the port is an unpacked array
};

class Model {
 public:
  virtual ~Model() = default;
  /// Ends with a port that has no name.
  [[nodiscard]] virtual const Port* ports() const = 0;
  /// False once an assertion has failed.
  [[nodiscard]] virtual bool evaluate() = 0;
};

/// The shared object's `make_model`. The seed decides what registers hold at power-up.
using MakeModel = Model*(int seed);

}  // namespace wormfold::rtl
