#pragma once

#include "datatype.hpp"

namespace wormfold::mpi {

/// An operator on one datatype. It stays valid if the program frees either.
class Reducer {
 public:
  Reducer() = default;
  /// Checks that the operator is defined on the type.
  Reducer(MPI_Op op, MPI_Datatype datatype);

  [[nodiscard]] const wire::Reduction& reduction() const { return reduction_; }
  /// Runs the program's own function on packed operands: right = left op right.
  void combine(std::span<const std::byte> left, std::span<std::byte> right) const;

 private:
  wire::Reduction reduction_;
  MPI_User_function* function_ = nullptr;
  MPI_Datatype handle_ = MPI_DATATYPE_NULL;
  std::shared_ptr<const Datatype> type_;
};

}  // namespace wormfold::mpi
