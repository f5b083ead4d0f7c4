#pragma once

#include <string>
#include <vector>

#include "handles.hpp"
#include "protocol.hpp"

namespace wormfold::mpi {

/// The groups of types that the standard defines its operators on.
enum Category : unsigned {
  kNoArithmetic = 0,
  kInteger = 1,
  kAddress = 2,
  kFloating = 4,
  kLogical = 8,
  kComplex = 16,
  kByte = 32,
  kPair = 64,
};

struct Datatype {
  /// Basic elements of one size that follow each other in memory.
  struct Run {
    MPI_Aint offset;
    std::size_t bytes;
    std::size_t element_bytes;
  };

  /// The arguments that the type was made from.
  struct Recipe {
    int combiner = MPI_COMBINER_NAMED;
    std::vector<int> integers;
    std::vector<MPI_Aint> addresses;
    std::vector<std::shared_ptr<Datatype>> types;
  };

  [[nodiscard]] MPI_Aint extent() const { return upper - lower; }
  [[nodiscard]] MPI_Aint true_extent() const { return true_upper - true_lower; }
  [[nodiscard]] bool is_predefined() const { return recipe.combiner == MPI_COMBINER_NAMED; }
  /// Whether any number of them is one run.
  [[nodiscard]] bool is_dense() const {
    return runs.size() == 1 && extent() == static_cast<MPI_Aint>(size);
  }

  /// The type map, in its own order.
  std::vector<Run> runs;
  std::size_t size = 0;
  MPI_Aint lower = 0;
  MPI_Aint upper = 0;
  MPI_Aint true_lower = 0;
  MPI_Aint true_upper = 0;
  /// Whether `lower` and `upper` come from a resized type, and not from the data.
  bool has_explicit_bounds = false;
  MPI_Aint alignment = 1;
  /// The one predefined type that all of it is made of, or null.
  MPI_Datatype basis = MPI_DATATYPE_NULL;

  /// Of a predefined type.
  Category category = kNoArithmetic;
  wire::Element element;

  Recipe recipe;
  std::string name;
  bool committed = false;
};

extern Handles<Datatype, MPI_Datatype> datatypes;

/// The program's memory, as one side of a message. Messages hold it packed, without the gaps.
class Buffer {
 public:
  /// Checks the arguments. It starts `displacement` bytes after `base`.
  Buffer(const void* base, long long count, MPI_Datatype type, MPI_Aint displacement = 0);
  Buffer(std::uintptr_t address, std::size_t count, std::shared_ptr<const Datatype> type)
      : address_{address}, count_{count}, type_{std::move(type)} {}

  [[nodiscard]] std::size_t bytes() const { return count_ * type_->size; }
  void pack(std::byte* packed) const;
  /// Takes what it needs from the front of `packed`, which may be too short, and gives the rest.
  std::span<const std::byte> unpack(std::span<const std::byte> packed) const;

 private:
  void for_each_run(const auto& visit) const;

  /// Not a pointer, because it may be MPI_BOTTOM with addresses for displacements.
  std::uintptr_t address_;
  std::size_t count_;
  std::shared_ptr<const Datatype> type_;
};

}  // namespace wormfold::mpi
