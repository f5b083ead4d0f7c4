// Reduction operators (MPI 4.0, section 6.9). The simulator does the predefined ones' arithmetic.
#include "operators.hpp"

#include <algorithm>
#include <cstdlib>

#include "operation.hpp"

namespace wormfold::mpi {
namespace {

using Kind = wire::Reduction::Kind;

struct Operator {
  const char* name = nullptr;
  Op op = Op::sum;
  unsigned categories = 0;
  Kind kind = Kind::predefined;
  MPI_User_function* function = nullptr;
};

Handles<Operator, MPI_Op> operators = [] {
  constexpr unsigned kOrdered = kInteger | kAddress | kFloating;
  constexpr unsigned kBits = kInteger | kAddress | kByte;
  Handles<Operator, MPI_Op> table{"operator", MPI_ERR_OP};
  for (const Operator& one : {Operator{"MPI_SUM", Op::sum, kOrdered | kComplex},
                              {"MPI_PROD", Op::prod, kOrdered | kComplex},
                              {"MPI_MIN", Op::min, kOrdered},
                              {"MPI_MAX", Op::max, kOrdered},
                              {"MPI_LAND", Op::land, kInteger | kLogical},
                              {"MPI_LOR", Op::lor, kInteger | kLogical},
                              {"MPI_LXOR", Op::lxor, kInteger | kLogical},
                              {"MPI_BAND", Op::band, kBits},
                              {"MPI_BOR", Op::bor, kBits},
                              {"MPI_BXOR", Op::bxor, kBits},
                              {"MPI_MINLOC", Op::minloc, kPair},
                              {"MPI_MAXLOC", Op::maxloc, kPair}}) {
    table.add(one);
  }
  return table;
}();

/// Packed items, laid out again as their type says, which is how the program's function wants them.
class Unpacked {
 public:
  Unpacked(const std::shared_ptr<const Datatype>& type, std::size_t count,
           std::span<const std::byte> packed) {
    constexpr MPI_Aint kAlignment = alignof(std::max_align_t);
    // The function may assign whole structs, padding and all.
    const MPI_Aint last = static_cast<MPI_Aint>(count - 1) * type->extent();
    const MPI_Aint lowest =
        (std::min(type->lower, type->true_lower) + std::min<MPI_Aint>(last, 0)) & -kAlignment;
    const MPI_Aint highest = std::max(type->upper, type->true_upper) + std::max<MPI_Aint>(last, 0);
    memory_.resize(highest - lowest);
    address_ = reinterpret_cast<std::uintptr_t>(memory_.data()) - lowest;
    Buffer{address_, count, type}.unpack(packed);
  }

  [[nodiscard]] std::uintptr_t address() const { return address_; }
  [[nodiscard]] void* base() const {
    return reinterpret_cast<void*>(address_);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  wire::Bytes memory_;
  std::uintptr_t address_;
};

}  // namespace

Reducer::Reducer(MPI_Op op, MPI_Datatype datatype)
    : function_{operators[op].function}, handle_{datatype}, type_{datatypes.share(datatype)} {
  const Operator& chosen = operators[op];
  reduction_ = {.kind = chosen.kind, .element_bytes = std::max<std::size_t>(type_->size, 1)};
  if (function_ != nullptr) return;
  if (type_->basis == MPI_DATATYPE_NULL) {
    fail(MPI_ERR_OP, "%s needs a datatype made of one predefined type", chosen.name);
  }
  const Datatype& basis = datatypes[type_->basis];
  if ((chosen.categories & basis.category) == 0) {
    fail(MPI_ERR_OP, "%s is not defined on %s", chosen.name, basis.name.c_str());
  }
  reduction_ = {chosen.kind, chosen.op, basis.element, basis.size};
}

void Reducer::combine(std::span<const std::byte> left, std::span<std::byte> right) const {
  if (right.empty()) return;
  const std::size_t count = right.size() / type_->size;
  const Unpacked in{type_, count, left};
  const Unpacked in_out{type_, count, right};
  auto length = static_cast<int>(count);
  MPI_Datatype datatype = handle_;
  function_(in.base(), in_out.base(), &length, &datatype);
  Buffer{in_out.address(), count, type_}.pack(right.data());
}

}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Op_create(MPI_User_function* user_fn, int commute, MPI_Op* op) {
  return guarded(__func__, [&] {
    if (user_fn == nullptr) fail(MPI_ERR_ARG, "the operator's function is null");
    out(op) = operators.add(
        {.kind = commute != 0 ? Kind::commutative : Kind::ordered, .function = user_fn});
  });
}

int MPI_Op_free(MPI_Op* op) {
  return guarded(__func__, [&] {
    const Operator& freed = operators[out(op)];
    if (freed.kind == Kind::predefined) fail(MPI_ERR_OP, "%s cannot be freed", freed.name);
    operators.remove(*op);
  });
}

int MPI_Op_commutative(MPI_Op op, int* commute) {
  return guarded(__func__, [&] { out(commute) = operators[op].kind != Kind::ordered; });
}

int MPI_Reduce_local(const void* inbuf, void* inoutbuf, int count, MPI_Datatype datatype,
                     MPI_Op op) {
  return guarded(__func__, [&] {
    const Buffer left{inbuf, count, datatype};
    const Buffer right{inoutbuf, count, datatype};
    if (auto* function = operators[op].function) {
      function(const_cast<void*>(inbuf), inoutbuf, &count, &datatype);
      return;
    }
    wire::Writer command{wire::Command::combine, Reducer{op, datatype}.reduction()};
    left.pack(command.extend(left.bytes()));
    right.pack(command.extend(right.bytes()));
    right.unpack(ask(command).rest());
  });
}
