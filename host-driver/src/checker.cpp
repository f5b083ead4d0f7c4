#include "checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fabric.hpp"
#include "route.hpp"
#include "wormfold/names.hpp"

namespace wormfold::driver {

void MessageChecker::sent(int from, int to, std::uint64_t number, std::span<const std::byte> data) {
  under_way_[{from, to, number}].assign(data.begin(), data.end());
}

void MessageChecker::received(int from, int to, std::uint64_t number, std::size_t bytes,
                              std::span<const std::byte> data) {
  const auto wrong = [&](const std::string& what) {
    return Mismatch{fmt::format("rank {}'s message from rank {} {}", to, from, what)};
  };
  const auto entry = under_way_.extract({from, to, number});
  if (!entry) throw wrong("was never sent");
  const auto& sent = entry.mapped();
  if (sent.size() != bytes) throw wrong(fmt::format("has {} bytes, not {}", bytes, sent.size()));
  const auto differs = std::mismatch(data.begin(), data.end(), sent.begin());
  if (differs.first == data.end()) return;
  throw wrong(fmt::format("is wrong at byte {}: expected {:#04x}, actual {:#04x}",
                          differs.first - data.begin(), std::to_integer<int>(*differs.second),
                          std::to_integer<int>(*differs.first)));
}

void CollectiveChecker::called(int rank, const Call& call, std::span<const std::byte> input) {
  calls_[rank] = call;
  inputs_[rank].assign(input.begin(), input.end());
  --inputs_missing_;
}

void CollectiveChecker::ended(int rank, std::span<const std::byte> output, const SharedGroup& group,
                              const Route& route, bool reproducible) {
  if (inputs_missing_ > 0) {
    early_outputs_.emplace_back(rank, std::vector<std::byte>{output.begin(), output.end()});
    return;
  }
  if (!reference_) make_reference(group, route, reproducible);
  for (const auto& early : std::exchange(early_outputs_, {})) {
    reference_->check(early.first, early.second);
  }
  reference_->check(rank, output);
}

/// No message shows these faults if one side's count is 0.
void CollectiveChecker::require_matching_counts() const {
  const Call& first = calls_.front();
  if (first.counts.empty()) return;
  const auto require = [&](int one, std::size_t its, int other, std::size_t others) {
    if (its == others) return;
    throw Disagreement{fmt::format(
        "the members of a {} disagree on the length of a block: {} at rank {}, but {} at rank {}",
        name_of(first.collective), its, one, others, other)};
  };
  const int ranks = static_cast<int>(calls_.size());
  for (int rank = 0; rank < ranks; ++rank) {
    const auto& counts = calls_[rank].counts;
    if (first.has_root()) require(rank, counts[rank], first.root, calls_[first.root].counts[rank]);
    if (first.collective != Collective::alltoall) continue;
    for (int to = 0; to < ranks; ++to) {
      require(rank, counts[to], to, calls_[to].receive_counts[rank]);
    }
  }
}

void CollectiveChecker::make_reference(const SharedGroup& group, const Route& route,
                                       bool reproducible) {
  require_matching_counts();
  const Call& call = calls_.front();
  Execution execution = InRankOrder{};
  if (reproducible) {
    execution = Reproducibly{};
  } else if (route.algorithm != nullptr) {
    execution = BySchedules{route.algorithm, &group.layout};
  } else if (!needs_chain(call)) {
    const auto bytes = stream_bytes(call, group.size());
    const auto flit_bytes = group.layout.machine().network.flit_bytes();
    OnTrees stripes;
    for (std::size_t tree = 0; tree < route.stripes; ++tree) {
      stripes.push_back(
          {stripe_of(bytes, flit_bytes, tree, route.stripes), group.trees.plans[tree].order});
    }
    execution = std::move(stripes);
  }
  const std::vector<std::span<const std::byte>> inputs{inputs_.begin(), inputs_.end()};
  reference_.emplace(calls_, inputs, execution);
  calls_.clear();
  inputs_.clear();
}

}  // namespace wormfold::driver
