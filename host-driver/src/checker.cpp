#include "checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "fabric.hpp"
#include "route.hpp"

namespace wormfold::driver {

void MessageChecker::sent(int from, int to, std::uint64_t number, Message message) {
  under_way_[{from, to, number}] = std::move(message);
}

void MessageChecker::received(int from, int to, std::uint64_t number, std::size_t bytes,
                              std::span<const std::byte> data) {
  const auto wrong = [&](const std::string& what) {
    return Mismatch{fmt::format("rank {}'s message from rank {} {}", to, from, what)};
  };
  const auto entry = under_way_.extract({from, to, number});
  if (!entry) throw wrong("was never sent");
  const auto& sent = entry.mapped().data;
  if (sent.size() != bytes) throw wrong(fmt::format("has {} bytes, not {}", bytes, sent.size()));
  const auto differs = std::mismatch(data.begin(), data.end(), sent.begin());
  if (differs.first == data.end()) return;
  throw wrong(fmt::format("is wrong at byte {}: expected {:#04x}, actual {:#04x}",
                          differs.first - data.begin(), std::to_integer<int>(*differs.second),
                          std::to_integer<int>(*differs.first)));
}

void MessageChecker::require_all_received() const {
  if (under_way_.empty()) return;
  const auto& [ends, message] = *under_way_.begin();
  const std::size_t others = under_way_.size() - 1;
  throw Mismatch{fmt::format(
      "rank {} returned without receiving the {} bytes that rank {} sent it with tag {} on "
      "communicator {}{}",
      std::get<1>(ends), message.data.size(), std::get<0>(ends), message.tag, message.communicator,
      others == 0 ? "" : fmt::format("; in all, {} messages were never received", others + 1))};
}

void CollectiveChecker::called(int rank, const Call& call, std::span<const std::byte> input) {
  calls_[rank] = call;
  inputs_[rank].assign(input.begin(), input.end());
  --inputs_missing_;
}

void CollectiveChecker::ended(int rank, std::span<const std::byte> output, const SharedGroup& group,
                              const Route& route, bool reproducible) {
  if (inputs_missing_ > 0) {
    if (calls_[rank].collective == Collective::barrier) {
      throw Mismatch{fmt::format("rank {} left it while {} of the {} ranks had not called it", rank,
                                 inputs_missing_, group.size())};
    }
    early_outputs_.emplace_back(rank, std::vector<std::byte>{output.begin(), output.end()});
    return;
  }
  if (!reference_) make_reference(rank, group, route, reproducible);
  for (const auto& early : std::exchange(early_outputs_, {})) {
    reference_->check(early.first, early.second);
  }
  reference_->check(rank, output);
}

void CollectiveChecker::make_reference(int rank, const SharedGroup& group, const Route& route,
                                       bool reproducible) {
  const Call& call = calls_[rank];
  // The operator of a rank that has ended may refer to variables that are gone.
  if (call.reduces()) {
    for (Call& other : calls_) other.user_op = call.user_op;
  }
  Execution execution = InRankOrder{};
  if (reproducible) {
    execution = Reproducibly{};
  } else if (order_matters(call) && route.schedules) {
    execution =
        BySchedules{&route.schedules->algorithm(), &group.layout, route.schedules->all(calls_)};
  } else if (order_matters(call) && !call.scans()) {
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
