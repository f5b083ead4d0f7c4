// Communicators and intercommunicators (MPI 4.0, sections 7.4, 7.6 and 7.8).
#include "collectives.hpp"
#include "link.hpp"

namespace wormfold::mpi {

Handles<Communicator, MPI_Comm> communicators{"communicator", MPI_ERR_COMM};

namespace {

MPI_Comm enroll(Communicator comm) {
  comm.rank = rank_in(comm.local, link::world_rank());
  MPI_Comm handle = communicators.add(std::move(comm));
  return communicators[handle].handle = handle;
}

void release(int context, bool still_used = false) {
  if (context == kNoContext) return;
  ask(wire::Writer{wire::Command::release, wire::Release{context, true, still_used}});
}

/// Freed communicators whose contexts stay, for the requests and messages that still name them.
std::vector<std::shared_ptr<Communicator>> lingering;

void release_contexts(std::shared_ptr<Communicator> freed) {
  std::erase_if(lingering, [](const auto& comm) {
    if (comm.use_count() > 1) return false;
    release(comm->own_context);
    return true;
  });
  const bool still_used = freed.use_count() > 1;
  release(freed->side_context);
  release(freed->own_context, still_used);
  if (still_used) lingering.push_back(std::move(freed));
}

/// The driver's split of the whole context. It has no members if the color is MPI_UNDEFINED.
Communicator split_context(Communicator& parent, int color, int key) {
  if (color < 0 && color != MPI_UNDEFINED) {
    fail(MPI_ERR_ARG, "the color is %d; it must be 0 or more, or MPI_UNDEFINED", color);
  }
  auto reply = ask(wire::Writer{wire::Command::split, parent.context(), color, key});
  Communicator part{.own_context = reply.get<int>(), .error_handler = parent.error_handler};
  part.local = reply.list<int>();
  return part;
}

MPI_Comm split(Communicator& parent, int color, int key) {
  Communicator part = split_context(parent, color, key);
  if (part.local.empty()) return MPI_COMM_NULL;
  if (!parent.is_inter()) return enroll(std::move(part));
  release(part.own_context);
  Members remote = filter(part.local, parent.remote, true);
  if (remote.empty()) return MPI_COMM_NULL;
  return derive(parent, filter(part.local, parent.local, true), std::move(remote));
}

MPI_Comm duplicate(const Communicator& parent) {
  MPI_Comm copy = derive(parent, parent.local, parent.remote, parent.topology);
  copy_attributes(parent, communicators[copy]);
  return copy;
}

const Members& subgroup(const Communicator& parent, MPI_Group group) {
  const Members strangers = filter(groups[group], parent.local, false);
  if (!strangers.empty()) {
    fail(MPI_ERR_GROUP, "the group holds world rank %d, which is not in the communicator",
         strangers.front());
  }
  return groups[group];
}

/// The leaders swap their groups, and each tells its own.
Members learn_remote_group(Communicator& local, int leader, MPI_Comm bridge, int remote_leader,
                           int tag) {
  Members remote(link::board().ranks);
  int size = 0;
  if (local.rank == leader) {
    Operation swap{communicators.share(bridge)};
    swap.comm->require_peer(remote_leader, "remote leader");
    swap.send({local.local.data(), local.size(), MPI_INT}, remote_leader, tag);
    swap.receive({remote.data(), std::ssize(remote), MPI_INT}, remote_leader, tag);
    MPI_Status status;
    run(std::move(swap), &status);
    size = static_cast<int>(status.wormfold_bytes / sizeof(int));
  }
  run_for_library(broadcast(local.handle, equal(&size, 1, MPI_INT), leader));
  remote.resize(size);
  run_for_library(broadcast(local.handle, equal(remote.data(), size, MPI_INT), leader));
  return remote;
}

}  // namespace

void Communicator::require_peer(int peer, const char* what, int error) const {
  if (peer >= 0 && peer < peer_count()) return;
  fail(error, "%s %d is outside the %s, whose ranks are 0 to %d", what, peer,
       is_inter() ? "remote group" : "communicator", peer_count() - 1);
}

void Communicator::require_intra() const {
  if (is_inter()) fail(MPI_ERR_COMM, "it is not defined on an intercommunicator");
}

void Communicator::require_inter() const {
  if (!is_inter()) fail(MPI_ERR_COMM, "it needs an intercommunicator");
}

int Communicator::new_context() const {
  Members all = comes_first() ? local : remote;
  const Members& second = comes_first() ? remote : local;
  all.insert(all.end(), second.begin(), second.end());
  return ask(wire::Writer{wire::Command::create, all}).get<int>();
}

int Communicator::context() {
  if (own_context == kNoContext) own_context = new_context();
  return own_context;
}

void create_predefined_communicators() {
  Members everyone(link::board().ranks);
  for (int rank = 0; rank < std::ssize(everyone); ++rank) everyone[rank] = rank;
  enroll({.local = std::move(everyone), .own_context = 0, .name = "MPI_COMM_WORLD"});
  enroll({.local = {link::world_rank()}, .name = "MPI_COMM_SELF"});
}

MPI_Comm derive(const Communicator& parent, Members local, Members remote, Topology topology) {
  if (rank_in(local, link::world_rank()) == MPI_UNDEFINED) return MPI_COMM_NULL;
  Communicator comm{.local = std::move(local),
                    .remote = std::move(remote),
                    .error_handler = parent.error_handler,
                    .topology = std::move(topology)};
  comm.own_context = comm.new_context();
  if (comm.is_inter() || comm.topology.kind != MPI_UNDEFINED)
    comm.side_context = comm.new_context();
  return enroll(std::move(comm));
}

}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Comm_size(MPI_Comm comm, int* size) {
  return guarded(__func__, comm, [&] { out(size) = communicators[comm].size(); });
}

int MPI_Comm_rank(MPI_Comm comm, int* rank) {
  return guarded(__func__, comm, [&] { out(rank) = communicators[comm].rank; });
}

int MPI_Comm_group(MPI_Comm comm, MPI_Group* group) {
  return guarded(__func__, comm, [&] { out(group) = publish(communicators[comm].local); });
}

int MPI_Comm_compare(MPI_Comm comm1, MPI_Comm comm2, int* result) {
  return guarded(__func__, comm1, [&] {
    const Communicator& one = communicators[comm1];
    const Communicator& other = communicators[comm2];
    // mpi.h numbers the results from most alike to least.
    const int worse = std::max(compare(one.local, other.local), compare(one.remote, other.remote));
    out(result) = comm1 == comm2 ? MPI_IDENT : std::max(worse, MPI_CONGRUENT);
  });
}

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* newcomm) {
  return guarded(__func__, comm, [&] { out(newcomm) = duplicate(communicators[comm]); });
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info /*info*/, MPI_Comm* newcomm) {
  return guarded(__func__, comm, [&] { out(newcomm) = duplicate(communicators[comm]); });
}

int MPI_Comm_create(MPI_Comm comm, MPI_Group group, MPI_Comm* newcomm) {
  return guarded(__func__, comm, [&] {
    Communicator& parent = communicators[comm];
    const Members& members = subgroup(parent, group);
    const int rank = rank_in(members, link::world_rank());
    out(newcomm) = parent.is_inter() ? split(parent, rank == MPI_UNDEFINED ? rank : 0, rank)
                                     : derive(parent, members);
  });
}

int MPI_Comm_create_group(MPI_Comm comm, MPI_Group group, int /*tag*/, MPI_Comm* newcomm) {
  return guarded(__func__, comm, [&] {
    const Communicator& parent = communicators[comm];
    parent.require_intra();
    out(newcomm) = derive(parent, subgroup(parent, group));
  });
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* newcomm) {
  return guarded(__func__, comm, [&] { out(newcomm) = split(communicators[comm], color, key); });
}

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int /*key*/, MPI_Info /*info*/,
                        MPI_Comm* newcomm) {
  return guarded(__func__, comm, [&] {
    if (split_type != MPI_COMM_TYPE_SHARED && split_type != MPI_UNDEFINED) {
      fail(MPI_ERR_ARG, "the type must be MPI_COMM_TYPE_SHARED or MPI_UNDEFINED");
    }
    // Every rank has a node to itself.
    const Communicator& parent = communicators[comm];
    const bool is_left_out = split_type == MPI_UNDEFINED || parent.is_inter();
    out(newcomm) = is_left_out ? MPI_COMM_NULL : derive(parent, {link::world_rank()});
  });
}

int MPI_Comm_free(MPI_Comm* comm) {
  return guarded(__func__, comm != nullptr ? *comm : MPI_COMM_NULL, [&] {
    if (out(comm) == MPI_COMM_WORLD || *comm == MPI_COMM_SELF) {
      fail(MPI_ERR_COMM, "a predefined communicator cannot be freed");
    }
    auto freed = communicators.share(*comm);
    delete_attributes(*freed);
    communicators.remove(*comm);
    release_contexts(std::move(freed));
  });
}

int MPI_Comm_set_name(MPI_Comm comm, const char* comm_name) {
  return guarded(__func__, comm, [&] { communicators[comm].name = text_of(comm_name); });
}

int MPI_Comm_get_name(MPI_Comm comm, char* comm_name, int* resultlen) {
  return guarded(__func__, comm, [&] {
    out(resultlen) = copy_text(communicators[comm].name, comm_name, MPI_MAX_OBJECT_NAME);
  });
}

int MPI_Comm_set_info(MPI_Comm comm, MPI_Info /*info*/) {
  return guarded(__func__, comm, [&] { communicators.require(comm); });
}

int MPI_Comm_get_info(MPI_Comm comm, MPI_Info* info_used) {
  const int error = guarded(__func__, comm, [&] { communicators.require(comm); });
  return error != MPI_SUCCESS ? error : MPI_Info_create(info_used);
}

int MPI_Comm_test_inter(MPI_Comm comm, int* flag) {
  return guarded(__func__, comm, [&] { out(flag) = communicators[comm].is_inter(); });
}

int MPI_Comm_remote_size(MPI_Comm comm, int* size) {
  return guarded(__func__, comm, [&] {
    communicators[comm].require_inter();
    out(size) = communicators[comm].peer_count();
  });
}

int MPI_Comm_remote_group(MPI_Comm comm, MPI_Group* group) {
  return guarded(__func__, comm, [&] {
    communicators[comm].require_inter();
    out(group) = publish(communicators[comm].remote);
  });
}

int MPI_Intercomm_create(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm,
                         int remote_leader, int tag, MPI_Comm* newintercomm) {
  return guarded(__func__, local_comm, [&] {
    Communicator& local = communicators[local_comm];
    local.require_intra();
    local.require_peer(local_leader, "local leader");
    Members remote = learn_remote_group(local, local_leader, peer_comm, remote_leader, tag);
    if (remote.empty() || !filter(remote, local.local, true).empty()) {
      fail(MPI_ERR_COMM, "the two groups of an intercommunicator must not overlap");
    }
    out(newintercomm) = derive(local, local.local, std::move(remote));
  });
}

int MPI_Intercomm_merge(MPI_Comm intercomm, int high, MPI_Comm* newintracomm) {
  return guarded(__func__, intercomm, [&] {
    communicators[intercomm].require_inter();
    out(newintracomm) = enroll(split_context(communicators[intercomm], 0, high != 0));
  });
}
