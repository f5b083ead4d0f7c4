// The C bindings of the collectives.
#include "collectives.hpp"

using namespace wormfold::mpi;

/// The blocking, nonblocking and persistent calls of the collective that `operation` describes.
/// The parameters that follow it are those of the blocking call.
#define WORMFOLD_COLLECTIVE(Blocking, Nonblocking, operation, ...)                  \
  int Blocking(__VA_ARGS__) {                                                       \
    return guarded(__func__, comm, [&] { run(operation); });                        \
  }                                                                                 \
  int Nonblocking(__VA_ARGS__, MPI_Request* request) {                              \
    return guarded(__func__, comm, [&] { start_nonblocking(operation, request); }); \
  }                                                                                 \
  int Blocking##_init(__VA_ARGS__, MPI_Info /*info*/, MPI_Request* request) {       \
    return guarded(__func__, comm, [&] { make_persistent(operation, request); });   \
  }

WORMFOLD_COLLECTIVE(MPI_Barrier, MPI_Ibarrier, barrier(comm), MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Bcast, MPI_Ibcast, broadcast(comm, equal(buffer, count, datatype), root),
                    void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Gather, MPI_Igather,
                    gather(comm, equal(sendbuf, sendcount, sendtype),
                           equal(recvbuf, recvcount, recvtype), root),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Gatherv, MPI_Igatherv,
                    gather(comm, equal(sendbuf, sendcount, sendtype),
                           varied(recvbuf, recvcounts, displs, recvtype), root),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const int recvcounts[], const int displs[], MPI_Datatype recvtype, int root,
                    MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Scatter, MPI_Iscatter,
                    scatter(comm, equal(sendbuf, sendcount, sendtype),
                            equal(recvbuf, recvcount, recvtype), root),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, int root, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Scatterv, MPI_Iscatterv,
                    scatter(comm, varied(sendbuf, sendcounts, displs, sendtype),
                            equal(recvbuf, recvcount, recvtype), root),
                    const void* sendbuf, const int sendcounts[], const int displs[],
                    MPI_Datatype sendtype, void* recvbuf, int recvcount, MPI_Datatype recvtype,
                    int root, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Allgather, MPI_Iallgather,
                    allgather(comm, equal(sendbuf, sendcount, sendtype),
                              equal(recvbuf, recvcount, recvtype)),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv,
                    allgather(comm, equal(sendbuf, sendcount, sendtype),
                              varied(recvbuf, recvcounts, displs, recvtype)),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                    MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Alltoall, MPI_Ialltoall,
                    alltoall(comm, equal(sendbuf, sendcount, sendtype),
                             equal(recvbuf, recvcount, recvtype)),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv,
                    alltoall(comm, varied(sendbuf, sendcounts, sdispls, sendtype),
                             varied(recvbuf, recvcounts, rdispls, recvtype)),
                    const void* sendbuf, const int sendcounts[], const int sdispls[],
                    MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                    const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw,
                    alltoall(comm, typed(sendbuf, sendcounts, sdispls, sendtypes),
                             typed(recvbuf, recvcounts, rdispls, recvtypes)),
                    const void* sendbuf, const int sendcounts[], const int sdispls[],
                    const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                    const int rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Reduce, MPI_Ireduce,
                    reduce(comm, {sendbuf, recvbuf, datatype, op}, count, root),
                    const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                    int root, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Allreduce, MPI_Iallreduce,
                    allreduce(comm, {sendbuf, recvbuf, datatype, op}, count), const void* sendbuf,
                    void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter,
                    reduce_scatter(comm, {sendbuf, recvbuf, datatype, op}, recvcounts),
                    const void* sendbuf, void* recvbuf, const int recvcounts[],
                    MPI_Datatype datatype, MPI_Op op, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                    reduce_scatter_block(comm, {sendbuf, recvbuf, datatype, op}, recvcount),
                    const void* sendbuf, void* recvbuf, int recvcount, MPI_Datatype datatype,
                    MPI_Op op, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Scan, MPI_Iscan, scan(comm, {sendbuf, recvbuf, datatype, op}, count),
                    const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                    MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Exscan, MPI_Iexscan, exscan(comm, {sendbuf, recvbuf, datatype, op}, count),
                    const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                    MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
                    neighbor_allgather(comm, equal(sendbuf, sendcount, sendtype),
                                       equal(recvbuf, recvcount, recvtype)),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
                    neighbor_allgather(comm, equal(sendbuf, sendcount, sendtype),
                                       varied(recvbuf, recvcounts, displs, recvtype)),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    const int recvcounts[], const int displs[], MPI_Datatype recvtype,
                    MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
                    neighbor_alltoall(comm, equal(sendbuf, sendcount, sendtype),
                                      equal(recvbuf, recvcount, recvtype)),
                    const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf,
                    int recvcount, MPI_Datatype recvtype, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
                    neighbor_alltoall(comm, varied(sendbuf, sendcounts, sdispls, sendtype),
                                      varied(recvbuf, recvcounts, rdispls, recvtype)),
                    const void* sendbuf, const int sendcounts[], const int sdispls[],
                    MPI_Datatype sendtype, void* recvbuf, const int recvcounts[],
                    const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm)

WORMFOLD_COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
                    neighbor_alltoall(comm, typed(sendbuf, sendcounts, sdispls, sendtypes),
                                      typed(recvbuf, recvcounts, rdispls, recvtypes)),
                    const void* sendbuf, const int sendcounts[], const MPI_Aint sdispls[],
                    const MPI_Datatype sendtypes[], void* recvbuf, const int recvcounts[],
                    const MPI_Aint rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm)
