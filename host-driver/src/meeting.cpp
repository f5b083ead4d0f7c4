#include "meeting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fabric.hpp"
#include "wormfold/names.hpp"

namespace wormfold::driver {
namespace {

std::string_view operator_name(const Call& call) {
  if (!call.user_op) return name_of(call.op);
  return call.user_op->commutative ? "a user's commutative one" : "a user's non-commutative one";
}

bool same_length(const Call& one, const Call& other) {
  if (one.counts.empty() || other.counts.empty()) {
    return one.counts.empty() == other.counts.empty() && one.count == other.count;
  }
  return !one.all_know_the_counts() || one.counts == other.counts;
}

/// The first field in which two members differ, or nothing.
std::string difference(const Intent& one, const Intent& other, int ranks) {
  const Call& a = one.call;
  const Call& b = other.call;
  if (one.purpose != other.purpose || a.collective != b.collective) return "operation";
  if (a.reduces() && operator_name(a) != operator_name(b)) {
    return fmt::format("operation's operator ({} and {})", operator_name(a), operator_name(b));
  }
  if (a.has_root() && a.root != b.root) return "root";
  if (a.collective == Collective::shift && (std::int64_t{a.shift} - b.shift) % ranks != 0) {
    return fmt::format("distance ({} and {})", a.shift, b.shift);
  }
  if (a.collective != Collective::barrier) {
    if (a.element_size() != b.element_size() || (!a.user_op && a.type != b.type)) return "type";
    if (!same_length(a, b)) return "length";
  }
  if (one.reproducible != other.reproducible) return "choice of a reproducible sum";
  if (one.algorithm != other.algorithm) {
    return fmt::format("algorithm ({} and {})", one.algorithm, other.algorithm);
  }
  return {};
}

}  // namespace

std::string Intent::describe() const {
  if (purpose == Purpose::free) return "free";
  std::string text = purpose == Purpose::prepare ? "set-up for " : "";
  text += name_of(call.collective);
  if (call.collective == Collective::barrier) return text;
  const std::string_view elements = call.user_op ? "elements" : name_of(call.type);
  text += call.counts.empty() ? fmt::format(" of {} {}", call.count, elements)
                              : fmt::format(" of {} with a count for each rank", elements);
  if (call.has_root()) text += fmt::format(" with root {}", call.root);
  return text;
}

Meeting::Meeting(const SharedGroup& group, int rank, Intent intent)
    : communicator{group.id},
      first_rank{rank},
      first{std::move(intent)},
      joined(group.size()),
      members_left{group.size()} {
  if (first.purpose == Purpose::run && !first.call.all_know_the_counts()) {
    by_rank_.resize(group.size());
  }
}

template <typename Visit>
void Meeting::for_each_settled_block(int rank, const Visit& visit) {
  Call& own = by_rank_[rank].call;
  for (int other = 0; other < std::ssize(joined); ++other) {
    if (!joined[other]) continue;
    const Call& theirs = by_rank_[other].call;
    if (own.collective == Collective::alltoall) {
      visit(other, own.counts[other], theirs.receive_counts[rank]);
      visit(other, own.receive_counts[other], theirs.counts[rank]);
    } else if (rank == own.root || other == own.root) {
      const int block = rank == own.root ? other : rank;
      visit(other, own.counts[block], theirs.counts[block]);
    }
  }
}

std::string Meeting::miscounted_block(int rank) {
  std::string fault;
  for_each_settled_block(rank, [&](int other, std::size_t own, std::size_t theirs) {
    if (own == theirs || !fault.empty()) return;
    fault = fmt::format("the length of a block in {}: rank {} counts {}, but rank {} counts {}",
                        first.describe(), other, theirs, rank, own);
  });
  return fault;
}

void Meeting::adopt_settled_counts(int rank) {
  by_rank_[rank] = first;
  std::ranges::fill(by_rank_[rank].call.counts, 0);
  std::ranges::fill(by_rank_[rank].call.receive_counts, 0);
  for_each_settled_block(rank, [](int, std::size_t& own, std::size_t theirs) { own = theirs; });
}

bool Meeting::join(int rank, const Intent& intent) {
  joined[rank] = true;
  std::string fault = difference(first, intent, static_cast<int>(joined.size()));
  if (!fault.empty()) {
    fault = fmt::format("the {}: rank {} called {}, but rank {} called {}", fault, first_rank,
                        first.describe(), rank, intent.describe());
  } else if (!by_rank_.empty()) {
    by_rank_[rank] = intent;
    fault = miscounted_block(rank);
  }
  if (fault.empty()) return true;
  if (!by_rank_.empty()) adopt_settled_counts(rank);
  disagree_on(fault);
  return false;
}

const Intent& Meeting::stand_in(int rank) const {
  return by_rank_.empty() ? first : by_rank_[rank];
}

void Meeting::disagree_on(const std::string& what) {
  if (disagreed.empty()) disagreed = what;
}

Disagreement Meeting::disagreement(hw::Disagreement flagged) const {
  std::string text = fmt::format("the members of communicator {} disagree", communicator);
  if (!disagreed.empty()) text += " on " + disagreed;

  std::vector<std::string_view> fields;
  if (flagged.operation) fields.emplace_back("operation");
  if (flagged.root) fields.emplace_back("root");
  if (flagged.data_type) fields.emplace_back("type");
  if (flagged.length) fields.emplace_back("length");
  if (!fields.empty()) text += fmt::format(" (the routers flagged: {})", fmt::join(fields, ", "));
  return Disagreement{text};
}

Disagreement Meeting::never_complete() const {
  return Disagreement{fmt::format(
      "rank {} of communicator {} called {}, but its rank {} returned without calling it",
      first_rank, communicator, first.describe(),
      std::find(joined.begin(), joined.end(), false) - joined.begin())};
}

}  // namespace wormfold::driver
