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
      members_left{group.size()} {}

bool Meeting::join(int rank, const Intent& intent) {
  joined[rank] = true;
  const auto field = difference(first, intent, static_cast<int>(joined.size()));
  if (field.empty()) return true;
  disagree_on(fmt::format("the {}: rank {} called {}, but rank {} called {}", field, first_rank,
                          first.describe(), rank, intent.describe()));
  return false;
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
