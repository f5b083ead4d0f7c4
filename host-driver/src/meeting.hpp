// The fabric's record of one collective, from its first caller until its last has ended.
//
// The first caller chooses the route for all, so all go the same way even as channels come and go.
// A member whose call differs goes that way too, without its data, so that nobody waits for it in
// vain and no stray flit or message is left over.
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

  /// Whether this member agrees with the first.
  bool join(int rank, const Intent& intent);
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
};

}  // namespace wormfold::driver
