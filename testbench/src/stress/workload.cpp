#include "stress/workload.hpp"

#include <algorithm>

#include "stress/dice.hpp"
#include "wormfold/algorithms.hpp"

namespace wormfold::stressing {
namespace {

using enum Collective;

/// Members of all calls in a phase, which keeps a run short on any network.
constexpr int kMembersInPhase = 60;

class Author {
 public:
  explicit Author(const StressSetup& setup)
      : setup_{setup},
        dice_{setup.network.seed, kWorkloadStream},
        ranks_{static_cast<int>(setup.run.nodes.size())} {}

  Workload write() && {
    workload_.groups.push_back(dice_.order(ranks_));
    std::ranges::sort(workload_.groups.front());
    workload_.lateness = dice_.pick({0, 20, 300, 3000});
    workload_.seed = dice_.seed();
    for (int left = dice_.between(2, 4); left > 0; --left) workload_.phases.push_back(phase());
    return std::move(workload_);
  }

 private:
  Phase phase() {
    Phase phase{.blocking = dice_.one_in(4)};
    // Now and then, more groups than a router has channels.
    const bool crowded = dice_.one_in(8);
    for (int left = crowded ? setup_.network.channels + 1 : dice_.between(0, 3); left > 0; --left) {
      phase.made.push_back(make_group(crowded));
    }
    for (int left = dice_.between(0, 4); left > 0; --left) {
      phase.messages.push_back(
          {any_rank(ranks_), any_rank(ranks_), size(setup_.driver.bytes_to_push)});
    }
    int members = 0;
    const auto add_call = [&](int group) {
      phase.calls.push_back(group_call(group));
      members += std::max<int>(4, std::ssize(workload_.groups[group]));
    };
    std::ranges::for_each(phase.made, add_call);
    while (members < kMembersInPhase) add_call(dice_.pick(live_));
    std::erase_if(live_, [&](int group) {
      const bool frees = group != 0 && dice_.one_in(2);
      if (frees) phase.freed.push_back(group);
      return frees;
    });
    return phase;
  }

  int any_rank(int ranks) { return dice_.between(0, ranks - 1); }

  int make_group(bool with_rank_0) {
    auto members = dice_.order(ranks_);
    members.resize(dice_.between(1, with_rank_0 || dice_.one_in(2) ? std::min(ranks_, 5) : ranks_));
    if (with_rank_0 && std::ranges::count(members, 0) == 0) members.back() = 0;
    live_.push_back(static_cast<int>(workload_.groups.size()));
    workload_.groups.push_back(std::move(members));
    return live_.back();
  }

  /// Mostly tiny, often next to `edge`, and sometimes well past it.
  std::size_t size(std::size_t edge) {
    const int near = static_cast<int>(edge);
    if (dice_.one_in(2)) return dice_.between(0, std::min(near, 9));
    return dice_.one_in(2) ? std::max(0, near + dice_.between(-1, 1)) : dice_.between(0, 3 * near);
  }

  Call any_call(int ranks) {
    Call call{.collective = dice_.one_in(2)
                                ? dice_.pick({reduce, allreduce, reduce_scatter, scan, exscan})
                                : dice_.pick(hw::names<Collective>).first};
    do {
      call.type = dice_.pick(hw::names<DataType>).first;
      call.op = dice_.one_in(4) ? Op::sum : dice_.pick(hw::names<Op>).first;
    } while (!applies(call.op, call.type));
    call.root = any_rank(ranks);
    call.shift = dice_.between(-ranks, ranks);
    return call;
  }

  /// Sizes lie around that of a collective queue.
  std::vector<Call> sized_calls(Call call, int ranks) {
    const auto& network = setup_.network;
    const std::size_t queue = network.channel_depth * network.flit_bytes() / call.element_size();
    const bool has_blocks = call.collective >= scatter && call.collective <= reduce_scatter;
    const std::size_t edge = has_blocks ? ceil_div(queue, ranks) : queue;
    if (!has_blocks || !dice_.one_in(3)) {
      call.count = size(edge);
      return std::vector(ranks, call);
    }
    const auto draw_counts = [&](Call& one) {
      one.counts.resize(ranks);
      std::ranges::generate(one.counts, [&] { return size(edge); });
    };
    draw_counts(call);
    std::vector calls(ranks, call);
    if (call.collective != alltoall) return calls;
    std::ranges::for_each(calls, draw_counts);
    for (int rank = 0; rank < ranks; ++rank) {
      for (const Call& sender : calls) calls[rank].receive_counts.push_back(sender.counts[rank]);
    }
    return calls;
  }

  std::string any_algorithm(const std::vector<int>& members, const Call& call) {
    if (!dice_.one_in(4)) return "prefer-offload";
    std::vector<NodeId> nodes(members.size());
    std::ranges::transform(members, nodes.begin(),
                           [&](int rank) { return setup_.run.nodes[rank]; });
    const Group group{Machine{setup_.network}, std::move(nodes)};
    const Algorithm* named = dice_.pick(algorithms_for(call.collective));
    return dice_.one_in(3) || !named->why_not(group, call).empty() ? "auto" : named->name;
  }

  GroupCall group_call(int group) {
    const auto& members = workload_.groups[group];
    const int ranks = static_cast<int>(members.size());
    if (dice_.one_in(6)) return protocol_call(group, ranks);
    GroupCall drawn{.group = group,
                    .calls = sized_calls(any_call(ranks), ranks),
                    .options = {.reproducible = dice_.one_in(3)},
                    .seed = dice_.seed(),
                    .extreme_values = dice_.one_in(3)};
    drawn.options.algorithm = any_algorithm(members, drawn.calls.front());
    if (ranks > 1 && dice_.one_in(20)) disagree(drawn, ranks);
    return drawn;
  }

  /// Sizes lie around a window of packets.
  GroupCall protocol_call(int group, int ranks) {
    const Call call{.collective = broadcast,
                    .count = size(16 * std::min<std::size_t>(setup_.driver.datagram_bytes, 64)),
                    .root = any_rank(ranks)};
    return {.group = group,
            .calls = std::vector(ranks, call),
            .options = {std::string{dice_.pick(hw::names<BroadcastProtocol>).second}},
            .seed = dice_.seed()};
  }

  void disagree(GroupCall& drawn, int ranks) {
    const Call usual{.collective = reduce, .type = DataType::i32, .count = size(32)};
    drawn.calls.assign(ranks, usual);
    drawn.options = {"offload"};
    drawn.disagrees = true;
    Call& odd = drawn.calls[any_rank(ranks)];
    switch (dice_.between(1, 5)) {
      case 1:
        odd.collective = dice_.pick({barrier, broadcast, allreduce, allgather, scan});
        break;
      case 2:
        odd.op = Op::max;
        break;
      case 3:
        odd.root = ranks - 1;
        break;
      case 4:
        odd.type = DataType::u32;
        break;
      default:
        odd.count += dice_.between(1, 100);
    }
  }

  const StressSetup& setup_;
  Dice dice_;
  int ranks_;
  Workload workload_;
  std::vector<int> live_{0};
};

}  // namespace

Workload random_workload(const StressSetup& setup) {
  return Author{setup}.write();
}

}  // namespace wormfold::stressing
