#pragma once

#include <string>
#include <vector>

#include "handles.hpp"

namespace wormfold::mpi {

/// A group: the world rank of each member.
using Members = std::vector<int>;

extern Handles<Members, MPI_Group> groups;

/// MPI_UNDEFINED for one that is not a member.
int rank_in(const Members& members, int world_rank);
/// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
int compare(const Members& one, const Members& other);
/// Those of `members` that are in `other`, or those that are not.
Members filter(const Members& members, const Members& other, bool keep_shared);
MPI_Group publish(Members members);

struct Topology {
  int kind = MPI_UNDEFINED;
  /// The neighbours, in the order of the blocks of a neighbourhood collective.
  std::vector<int> sources;
  std::vector<int> destinations;

  std::vector<int> dims;
  std::vector<int> periods;

  bool weighted = false;
  std::vector<int> source_weights;
  std::vector<int> destination_weights;
};

struct Attribute {
  int key;
  void* value;
};

inline constexpr int kNoContext = -1;

/// A context is a communicator of the driver. That of an intercommunicator holds both groups.
struct Communicator {
  [[nodiscard]] bool is_inter() const { return !remote.empty(); }
  [[nodiscard]] int size() const { return static_cast<int>(local.size()); }
  /// The group that its messages go to.
  [[nodiscard]] const Members& peers() const { return is_inter() ? remote : local; }
  [[nodiscard]] int peer_count() const { return static_cast<int>(peers().size()); }
  /// Of an intercommunicator's two groups, the one with the lower leader comes first.
  [[nodiscard]] bool comes_first() const { return !is_inter() || local.front() < remote.front(); }
  /// The context's rank for peer 0.
  [[nodiscard]] int first_peer() const { return is_inter() && comes_first() ? size() : 0; }

  void require_peer(int peer, const char* what, int error = MPI_ERR_RANK) const;
  void require_intra() const;
  void require_inter() const;

  /// Another context with the same members. All of them call it, and it sends nothing.
  [[nodiscard]] int new_context() const;
  /// MPI_COMM_SELF gets its own at first use.
  int context();

  Members local;
  Members remote;
  int rank = 0;
  int own_context = kNoContext;
  /// For collectives that are made of messages, which the program's receives must not match.
  int side_context = kNoContext;

  MPI_Comm handle = MPI_COMM_NULL;
  MPI_Errhandler error_handler = MPI_ERRORS_ARE_FATAL;
  Topology topology;
  std::vector<Attribute> attributes;
  std::string name;
};

extern Handles<Communicator, MPI_Comm> communicators;

void create_predefined_communicators();
/// A new communicator, which inherits the error handler. Null at a rank that is not in `local`.
MPI_Comm derive(const Communicator& parent, Members local, Members remote = {},
                Topology topology = {});

void copy_attributes(const Communicator& from, Communicator& to);
void delete_attributes(Communicator& comm);

}  // namespace wormfold::mpi
