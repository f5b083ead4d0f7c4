// Collectives as Operations. Each checks only the arguments that matter at this rank.
#pragma once

#include "operation.hpp"

namespace wormfold::mpi {

/// One side's arguments, as yet unchecked: a block for each peer, or just one.
struct Blocks {
  enum class Form { equal, varied, typed };

  [[nodiscard]] bool in_place() const { return base == MPI_IN_PLACE; }
  [[nodiscard]] bool varies() const { return form != Form::equal; }
  [[nodiscard]] Buffer at(int block) const;
  [[nodiscard]] std::vector<Buffer> first(int blocks) const;

  Form form;
  const void* base;
  int count = 0;
  MPI_Datatype type = MPI_DATATYPE_NULL;
  const int* counts = nullptr;
  /// In extents of `type`, or in bytes if each block has its own type.
  const int* displacements = nullptr;
  const MPI_Aint* wide_displacements = nullptr;
  const MPI_Datatype* types = nullptr;
};

Blocks equal(const void* base, int count, MPI_Datatype type);
Blocks varied(const void* base, const int* counts, const int* displacements, MPI_Datatype type);
Blocks typed(const void* base, const int* counts, const int* displacements,
             const MPI_Datatype* types);
Blocks typed(const void* base, const int* counts, const MPI_Aint* displacements,
             const MPI_Datatype* types);

/// A reduction's arguments.
struct Operands {
  const void* sendbuf;
  void* recvbuf;
  MPI_Datatype type;
  MPI_Op op;
};

Operation barrier(MPI_Comm comm);
Operation broadcast(MPI_Comm comm, const Blocks& data, int root);
Operation gather(MPI_Comm comm, const Blocks& sent, const Blocks& received, int root);
Operation scatter(MPI_Comm comm, const Blocks& sent, const Blocks& received, int root);
Operation allgather(MPI_Comm comm, const Blocks& sent, const Blocks& received);
Operation alltoall(MPI_Comm comm, const Blocks& sent, const Blocks& received);
Operation reduce(MPI_Comm comm, const Operands& operands, int count, int root);
Operation allreduce(MPI_Comm comm, const Operands& operands, int count);
Operation reduce_scatter(MPI_Comm comm, const Operands& operands, const int* counts);
Operation reduce_scatter_block(MPI_Comm comm, const Operands& operands, int count);
Operation scan(MPI_Comm comm, const Operands& operands, int count);
Operation exscan(MPI_Comm comm, const Operands& operands, int count);
Operation neighbor_allgather(MPI_Comm comm, const Blocks& sent, const Blocks& received);
Operation neighbor_alltoall(MPI_Comm comm, const Blocks& sent, const Blocks& received);

/// For the library's own needs: it takes no channel.
void run_for_library(Operation collective);

}  // namespace wormfold::mpi
