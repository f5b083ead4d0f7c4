// Groups (MPI 4.0, section 7.3).
#include <algorithm>

#include "communicator.hpp"
#include "link.hpp"

namespace wormfold::mpi {
namespace {

/// The rank in `members` of each world rank.
std::vector<int> ranks_by_world_rank(const Members& members) {
  std::vector<int> ranks(link::board().ranks, MPI_UNDEFINED);
  for (int rank = 0; rank < std::ssize(members); ++rank) ranks[members[rank]] = rank;
  return ranks;
}

int member_at(const Members& members, long long rank) {
  if (rank < 0 || rank >= std::ssize(members)) {
    fail(MPI_ERR_RANK, "rank %lld is outside the group of %zu", rank, members.size());
  }
  return members[rank];
}

/// Members picked by rank, each at most once.
class Selection {
 public:
  explicit Selection(MPI_Group group) : from_{groups[group]}, taken_(from_.size()) {}

  Members of_ranks(int count, const int* ranks) {
    require_array(ranks, count, "ranks");
    for (int at = 0; at < count; ++at) take(ranks[at]);
    return chosen_;
  }

  Members of_ranges(int count, const int (*ranges)[3]) {
    require_array(ranges, count, "ranges");
    for (int at = 0; at < count; ++at) {
      const auto [first, last, stride] = ranges[at];
      if (stride == 0) fail(MPI_ERR_ARG, "the stride of range %d is 0", at);
      for (long long rank = first; stride > 0 ? rank <= last : rank >= last; rank += stride)
        take(rank);
    }
    return chosen_;
  }

 private:
  void take(long long rank) {
    chosen_.push_back(member_at(from_, rank));
    if (++taken_[rank] > 1) fail(MPI_ERR_RANK, "rank %lld is named twice", rank);
  }

  const Members& from_;
  std::vector<int> taken_;
  Members chosen_;
};

}  // namespace

Handles<Members, MPI_Group> groups = [] {
  Handles<Members, MPI_Group> table{"group", MPI_ERR_GROUP};
  table.add({});  // MPI_GROUP_EMPTY
  return table;
}();

int rank_in(const Members& members, int world_rank) {
  const auto found = std::find(members.begin(), members.end(), world_rank);
  return found == members.end() ? MPI_UNDEFINED : static_cast<int>(found - members.begin());
}

int compare(const Members& one, const Members& other) {
  if (one == other) return MPI_IDENT;
  return one.size() == other.size() && filter(one, other, false).empty() ? MPI_SIMILAR
                                                                         : MPI_UNEQUAL;
}

Members filter(const Members& members, const Members& other, bool keep_shared) {
  const auto ranks = ranks_by_world_rank(other);
  Members kept;
  for (const int member : members) {
    if ((ranks[member] != MPI_UNDEFINED) == keep_shared) kept.push_back(member);
  }
  return kept;
}

MPI_Group publish(Members members) {
  return members.empty() ? MPI_GROUP_EMPTY : groups.add(std::move(members));
}

}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Group_size(MPI_Group group, int* size) {
  return guarded(__func__, [&] { out(size) = std::ssize(groups[group]); });
}

int MPI_Group_rank(MPI_Group group, int* rank) {
  return guarded(__func__, [&] { out(rank) = rank_in(groups[group], link::world_rank()); });
}

int MPI_Group_translate_ranks(MPI_Group group1, int n, const int ranks1[], MPI_Group group2,
                              int ranks2[]) {
  return guarded(__func__, [&] {
    require_array(ranks1, n, "ranks");
    require_array(ranks2, n, "translated ranks");
    const Members& from = groups[group1];
    const auto ranks = ranks_by_world_rank(groups[group2]);
    for (int at = 0; at < n; ++at) {
      ranks2[at] = ranks1[at] == MPI_PROC_NULL ? MPI_PROC_NULL : ranks[member_at(from, ranks1[at])];
    }
  });
}

int MPI_Group_compare(MPI_Group group1, MPI_Group group2, int* result) {
  return guarded(__func__, [&] { out(result) = compare(groups[group1], groups[group2]); });
}

int MPI_Group_union(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return guarded(__func__, [&] {
    Members all = groups[group1];
    for (const int member : filter(groups[group2], all, false)) all.push_back(member);
    out(newgroup) = publish(std::move(all));
  });
}

int MPI_Group_intersection(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return guarded(__func__,
                 [&] { out(newgroup) = publish(filter(groups[group1], groups[group2], true)); });
}

int MPI_Group_difference(MPI_Group group1, MPI_Group group2, MPI_Group* newgroup) {
  return guarded(__func__,
                 [&] { out(newgroup) = publish(filter(groups[group1], groups[group2], false)); });
}

int MPI_Group_incl(MPI_Group group, int n, const int ranks[], MPI_Group* newgroup) {
  return guarded(__func__, [&] { out(newgroup) = publish(Selection{group}.of_ranks(n, ranks)); });
}

int MPI_Group_excl(MPI_Group group, int n, const int ranks[], MPI_Group* newgroup) {
  return guarded(__func__, [&] {
    out(newgroup) = publish(filter(groups[group], Selection{group}.of_ranks(n, ranks), false));
  });
}

int MPI_Group_range_incl(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup) {
  return guarded(__func__, [&] { out(newgroup) = publish(Selection{group}.of_ranges(n, ranges)); });
}

int MPI_Group_range_excl(MPI_Group group, int n, int ranges[][3], MPI_Group* newgroup) {
  return guarded(__func__, [&] {
    out(newgroup) = publish(filter(groups[group], Selection{group}.of_ranges(n, ranges), false));
  });
}

int MPI_Group_free(MPI_Group* group) {
  return guarded(__func__, [&] {
    if (out(group) != MPI_GROUP_EMPTY) groups.remove(*group);
    *group = MPI_GROUP_NULL;
  });
}
