// Collectives (MPI 4.0, chapter 6 and section 8.6). Within a group each is one call of the driver.
// Between two groups, and among neighbours, each block is a message of its own.
#include "collectives.hpp"

#include "wormfold/call.hpp"

namespace wormfold::mpi {
namespace {

Operation collective_on(MPI_Comm comm) {
  Operation operation{communicators.share(comm)};
  operation.is_collective = true;
  return operation;
}

std::vector<std::size_t> sizes_of(const std::vector<Buffer>& blocks) {
  std::vector<std::size_t> sizes;
  sizes.reserve(blocks.size());
  for (const Buffer& block : blocks) sizes.push_back(block.bytes());
  return sizes;
}

/// Makes it a call of the driver, once it has its inputs and outputs.
wire::CollectiveCall& set_call(Operation& operation, Collective kind, std::size_t bytes,
                               int root = 0) {
  std::size_t output_bytes = 0;
  for (const Buffer& output : operation.outputs) output_bytes += output.bytes();
  return operation.call.emplace(
      wire::CollectiveCall{static_cast<std::uint8_t>(kind), root, bytes, output_bytes});
}

/// The same for a call with a block for each rank.
wire::CollectiveCall& set_call(Operation& operation, Collective kind,
                               const std::vector<Buffer>& blocks, bool varies, int root = 0) {
  if (varies) operation.counts = sizes_of(blocks);
  return set_call(operation, kind, varies ? 0 : blocks.front().bytes(), root);
}

/// The same off the root of a gather or scatter, where a rank knows only its own block.
void set_call_off_root(Operation& operation, Collective kind, const Buffer& own, bool varies,
                       int root) {
  if (varies) {
    operation.counts.resize(operation.comm->size());
    operation.counts[operation.comm->rank] = own.bytes();
  }
  set_call(operation, kind, varies ? 0 : own.bytes(), root);
}

/// The driver gives the root a copy of data that it already has, perhaps in read-only memory.
void discard_output(wire::CollectiveCall& call, const Buffer& own) {
  call.output_bytes = own.bytes();
  call.output_wanted = false;
}

void send_to_each(Operation& operation, const Buffer& data) {
  for (int peer = 0; peer < operation.comm->peer_count(); ++peer) operation.send(data, peer, 0);
}

void send_blocks(Operation& operation, const Blocks& blocks) {
  for (int peer = 0; peer < operation.comm->peer_count(); ++peer)
    operation.send(blocks.at(peer), peer, 0);
}

void receive_blocks(Operation& operation, const Blocks& blocks) {
  for (int peer = 0; peer < operation.comm->peer_count(); ++peer)
    operation.receive(blocks.at(peer), peer, 0);
}

/// The simulator combines a vector of `bytes` from each rank of the other group.
void receive_reduction(Operation& operation, const Buffer& result, std::size_t bytes) {
  const Communicator& comm = *operation.comm;
  for (int peer = 0; peer < comm.peer_count(); ++peer) {
    operation.receives.push_back({comm.first_peer() + peer, 0, bytes});
  }
  operation.outputs = {result};
}

enum class Role { root, member, root_of_other_group, remote_member, bystander };

Role role_in(const Operation& operation, int root) {
  const Communicator& comm = *operation.comm;
  if (comm.is_inter() && root == MPI_ROOT) return Role::root_of_other_group;
  if (comm.is_inter() && root == MPI_PROC_NULL) return Role::bystander;
  comm.require_peer(root, "root", MPI_ERR_ROOT);
  return comm.is_inter() ? Role::remote_member : root == comm.rank ? Role::root : Role::member;
}

Operation reduction_on(MPI_Comm comm, const Operands& operands) {
  Operation operation = collective_on(comm);
  operation.reducer = {operands.op, operands.type};
  return operation;
}

Buffer input_of(const Operation& operation, const Operands& operands, long long count) {
  const bool in_place = operands.sendbuf == MPI_IN_PLACE && !operation.comm->is_inter();
  return {in_place ? operands.recvbuf : operands.sendbuf, count, operands.type};
}

Operation reduce_within(Operation operation, Collective kind, const Operands& operands, int count,
                        bool has_result, int root = 0) {
  operation.comm->require_intra();
  operation.inputs = {input_of(operation, operands, count)};
  if (has_result) operation.outputs = {{operands.recvbuf, count, operands.type}};
  set_call(operation, kind, operation.inputs.front().bytes(), root);
  return operation;
}

/// Rank r gets `counts[r]` elements, or `count` if there are no `counts`.
Operation scatter_reduction(MPI_Comm comm, const Operands& operands, int count, const int* counts) {
  Operation operation = reduction_on(comm, operands);
  const Communicator& group = *operation.comm;
  const std::size_t element_bytes = datatypes[operands.type].size;
  long long total = 0;
  long long before = 0;
  for (int rank = 0; rank < group.size(); ++rank) {
    const int block = counts != nullptr ? counts[rank] : count;
    require_count(block);
    if (counts != nullptr) operation.counts.push_back(block * element_bytes);
    if (rank == group.rank) before = total;
    total += block;
  }
  const Buffer input = input_of(operation, operands, total);
  const Buffer result{operands.recvbuf, counts != nullptr ? counts[group.rank] : count,
                      operands.type};
  if (group.is_inter()) {
    // A rank does not know how the other group divides the vector, so it sends all of it.
    send_to_each(operation, input);
    receive_reduction(operation, result, input.bytes());
    operation.skipped_bytes = before * element_bytes;
  } else {
    operation.inputs = {input};
    operation.outputs = {result};
    set_call(operation, Collective::reduce_scatter, count * element_bytes);
  }
  return operation;
}

Operation among_neighbors(MPI_Comm comm, const Blocks& sent, bool same_to_all,
                          const Blocks& received) {
  Operation operation = collective_on(comm);
  const Topology& topology = operation.comm->topology;
  if (topology.kind == MPI_UNDEFINED) fail(MPI_ERR_TOPOLOGY, "the communicator has no topology");
  // On a ring of 1 or 2, both neighbours are one rank. What goes down must arrive from above.
  const bool is_grid = topology.kind == MPI_CART;
  for (int block = 0; block < std::ssize(topology.destinations); ++block) {
    operation.send(sent.at(same_to_all ? 0 : block), topology.destinations[block],
                   is_grid ? block : 0);
  }
  for (int block = 0; block < std::ssize(topology.sources); ++block) {
    operation.receive(received.at(block), topology.sources[block], is_grid ? block ^ 1 : 0);
  }
  operation.receives_from_nobody = false;
  return operation;
}

}  // namespace

Buffer Blocks::at(int block) const {
  if (form == Form::equal) {
    return {base, count, type, MPI_Aint{block} * count * datatypes[type].extent()};
  }
  require_array(counts, 1, "counts");
  if (wide_displacements == nullptr) require_array(displacements, 1, "displacements");
  const MPI_Aint place =
      wide_displacements != nullptr ? wide_displacements[block] : displacements[block];
  if (form == Form::varied) return {base, counts[block], type, place * datatypes[type].extent()};
  require_array(types, 1, "types");
  // Programs often leave the type of an empty block null.
  return {base, counts[block], counts[block] == 0 ? MPI_BYTE : types[block], place};
}

std::vector<Buffer> Blocks::first(int blocks) const {
  std::vector<Buffer> buffers;
  buffers.reserve(blocks);
  for (int block = 0; block < blocks; ++block) buffers.push_back(at(block));
  return buffers;
}

Blocks equal(const void* base, int count, MPI_Datatype type) {
  return {Blocks::Form::equal, base, count, type};
}

Blocks varied(const void* base, const int* counts, const int* displacements, MPI_Datatype type) {
  return {Blocks::Form::varied, base, 0, type, counts, displacements};
}

Blocks typed(const void* base, const int* counts, const int* displacements,
             const MPI_Datatype* types) {
  return {.form = Blocks::Form::typed,
          .base = base,
          .counts = counts,
          .displacements = displacements,
          .types = types};
}

Blocks typed(const void* base, const int* counts, const MPI_Aint* displacements,
             const MPI_Datatype* types) {
  return {.form = Blocks::Form::typed,
          .base = base,
          .counts = counts,
          .wide_displacements = displacements,
          .types = types};
}

Operation barrier(MPI_Comm comm) {
  Operation operation = collective_on(comm);
  set_call(operation, Collective::barrier, 0);
  return operation;
}

Operation broadcast(MPI_Comm comm, const Blocks& data, int root) {
  Operation operation = collective_on(comm);
  const Role role = role_in(operation, root);
  if (role == Role::bystander) return operation;
  const Buffer buffer = data.at(0);
  if (role == Role::root) {
    operation.inputs = {buffer};
    discard_output(set_call(operation, Collective::broadcast, buffer.bytes(), root), buffer);
  } else if (role == Role::member) {
    operation.outputs = {buffer};
    set_call(operation, Collective::broadcast, buffer.bytes(), root);
  } else if (role == Role::root_of_other_group) {
    send_to_each(operation, buffer);
  } else {
    operation.receive(buffer, root, 0);
  }
  return operation;
}

Operation gather(MPI_Comm comm, const Blocks& sent, const Blocks& received, int root) {
  Operation operation = collective_on(comm);
  const Role role = role_in(operation, root);
  if (role == Role::root) {
    operation.outputs = received.first(operation.comm->size());
    operation.inputs = {sent.in_place() ? operation.outputs[root] : sent.at(0)};
    set_call(operation, Collective::gather, operation.outputs, received.varies(), root);
  } else if (role == Role::member) {
    operation.inputs = {sent.at(0)};
    set_call_off_root(operation, Collective::gather, sent.at(0), received.varies(), root);
  } else if (role == Role::root_of_other_group) {
    receive_blocks(operation, received);
  } else if (role == Role::remote_member) {
    operation.send(sent.at(0), root, 0);
  }
  return operation;
}

Operation scatter(MPI_Comm comm, const Blocks& sent, const Blocks& received, int root) {
  Operation operation = collective_on(comm);
  const Role role = role_in(operation, root);
  if (role == Role::root) {
    operation.inputs = sent.first(operation.comm->size());
    if (!received.in_place()) operation.outputs = {received.at(0)};
    auto& call = set_call(operation, Collective::scatter, operation.inputs, sent.varies(), root);
    if (received.in_place()) discard_output(call, operation.inputs[root]);
  } else if (role == Role::member) {
    operation.outputs = {received.at(0)};
    set_call_off_root(operation, Collective::scatter, received.at(0), sent.varies(), root);
  } else if (role == Role::root_of_other_group) {
    send_blocks(operation, sent);
  } else if (role == Role::remote_member) {
    operation.receive(received.at(0), root, 0);
  }
  return operation;
}

Operation allgather(MPI_Comm comm, const Blocks& sent, const Blocks& received) {
  Operation operation = collective_on(comm);
  if (operation.comm->is_inter()) {
    send_to_each(operation, sent.at(0));
    receive_blocks(operation, received);
    return operation;
  }
  operation.outputs = received.first(operation.comm->size());
  operation.inputs = {sent.in_place() ? operation.outputs[operation.comm->rank] : sent.at(0)};
  set_call(operation, Collective::allgather, operation.outputs, received.varies());
  return operation;
}

Operation alltoall(MPI_Comm comm, const Blocks& sent, const Blocks& received) {
  Operation operation = collective_on(comm);
  if (operation.comm->is_inter()) {
    send_blocks(operation, sent);
    receive_blocks(operation, received);
    return operation;
  }
  operation.outputs = received.first(operation.comm->size());
  operation.inputs = sent.in_place() ? operation.outputs : sent.first(operation.comm->size());
  set_call(operation, Collective::alltoall, operation.inputs, received.varies());
  if (received.varies()) operation.receive_counts = sizes_of(operation.outputs);
  return operation;
}

Operation reduce(MPI_Comm comm, const Operands& operands, int count, int root) {
  const Role role = role_in(collective_on(comm), root);
  if (role == Role::bystander) return collective_on(comm);
  Operation operation = reduction_on(comm, operands);
  if (role == Role::root_of_other_group) {
    const Buffer result{operands.recvbuf, count, operands.type};
    receive_reduction(operation, result, result.bytes());
  } else if (role == Role::remote_member) {
    operation.send(input_of(operation, operands, count), root, 0);
  } else if (role == Role::member && operands.sendbuf == MPI_IN_PLACE) {
    fail(MPI_ERR_BUFFER, "only the root may pass MPI_IN_PLACE");
  } else {
    return reduce_within(std::move(operation), Collective::reduce, operands, count,
                         role == Role::root, root);
  }
  return operation;
}

Operation allreduce(MPI_Comm comm, const Operands& operands, int count) {
  Operation operation = reduction_on(comm, operands);
  if (!operation.comm->is_inter()) {
    return reduce_within(std::move(operation), Collective::allreduce, operands, count, true);
  }
  const Buffer result{operands.recvbuf, count, operands.type};
  send_to_each(operation, input_of(operation, operands, count));
  receive_reduction(operation, result, result.bytes());
  return operation;
}

Operation reduce_scatter(MPI_Comm comm, const Operands& operands, const int* counts) {
  require_array(counts, 1, "counts");
  return scatter_reduction(comm, operands, 0, counts);
}

Operation reduce_scatter_block(MPI_Comm comm, const Operands& operands, int count) {
  return scatter_reduction(comm, operands, count, nullptr);
}

Operation scan(MPI_Comm comm, const Operands& operands, int count) {
  return reduce_within(reduction_on(comm, operands), Collective::scan, operands, count, true);
}

Operation exscan(MPI_Comm comm, const Operands& operands, int count) {
  return reduce_within(reduction_on(comm, operands), Collective::exscan, operands, count,
                       communicators[comm].rank > 0);
}

Operation neighbor_allgather(MPI_Comm comm, const Blocks& sent, const Blocks& received) {
  return among_neighbors(comm, sent, true, received);
}

Operation neighbor_alltoall(MPI_Comm comm, const Blocks& sent, const Blocks& received) {
  return among_neighbors(comm, sent, false, received);
}

void run_for_library(Operation collective) {
  collective.call.value().in_software = true;
  run(std::move(collective));
}

}  // namespace wormfold::mpi
