// The fabric's record of one collective, from its first caller until its last has ended.
//
// The first caller chooses the route for all, so all go the same way even as channels come and go.
// A member whose call differs goes that way too, without its data, so that nobody waits for it in
// vain and no stray flit or message is left over. Likewise, where a rank knows only its own counts,
// whichever end of a block calls first settles its length.
#pragma once

#include <array>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "checker.hpp"
#include "route.hpp"

namespace wormfold::driver {

enum class Purpose : std::uint8_t { run, prepare, free };

/// All that one member asks for, without its buffers.
struct Intent {
  Purpose purpose = Purpose::run;
  Call call;
  std::string algorithm;
  bool reproducible = false;

  /// "allreduce of 8 f64".
  [[nodiscard]] std::string describe() const;
};

struct Meeting {
  Meeting(const SharedGroup& group, int rank, Intent intent);

  /// Whether this member agrees with those that came before it.
  bool join(int rank, const Intent& intent);
  /// What a member that does not agree must run, so that it fits what the others do.
  [[nodiscard]] const Intent& stand_in(int rank) const;
  /// Keeps the first such fault: "the length: rank 1 sent ...".
  void disagree_on(const std::string& what);
  /// The error for each member, given the fields that the routers flagged, if any.
  [[nodiscard]] Disagreement disagreement(hw::Disagreement flagged) const;
  /// The error for a run that ends with this meeting open.
  [[nodiscard]] Disagreement never_complete() const;

  int communicator;
  int first_rank;
  Intent first;
  /// Of each stage. A reproducible sum has two, and so has freeing.
  std::array<std::optional<Route>, 2> routes;
  /// Why the next stage has no route.
  std::exception_ptr refusal;
  std::string disagreed;
  std::vector<bool> joined;
  int members_left;
  std::optional<CollectiveChecker> checker;

 private:
  /// Calls `visit(other, own count, other's count)` for each block between `rank` and a member that
  /// has joined.
  template <typename Visit>
  void for_each_settled_block(int rank, const Visit& visit);
  /// These two are for calls in which a rank knows only its own counts.
  [[nodiscard]] std::string miscounted_block(int rank);
  void adopt_settled_counts(int rank);

  /// What each member runs. Empty if all know all counts.
  std::vector<Intent> by_rank_;
};

}  // namespace wormfold::driver
