#include <algorithm>
#include <array>
#include <bit>

#include "algorithms/butterfly.hpp"
#include "algorithms/families.hpp"

namespace wormfold {
namespace {

/// Whom `rank` sends to in a step of the pairwise exchange; with -step, whom it hears from.
int pairwise_peer(int ranks, int rank, int step) {
  if (std::has_single_bit(static_cast<unsigned>(ranks))) return rank ^ std::abs(step);
  return wrap(rank + step, ranks);
}

void pairwise(ScheduleBuilder& s) {
  const Blocks out = Blocks::by_rank(s, s.input());
  const Blocks in = Blocks::by_rank(s, s.output(), s.call().receive_counts);
  s.copy(out[s.rank()], in[s.rank()]);
  for (int step = 1; step < s.ranks(); ++step) {
    const int to = pairwise_peer(s.ranks(), s.rank(), step);
    const int from = pairwise_peer(s.ranks(), s.rank(), -step);
    s.send(to, out[to]);
    s.receive(from, in[from]);
  }
}

Estimate pairwise_cost(const CostModel& model, const Call& call) {
  // Routing every step would take O(p^2), so large groups go by a sample.
  constexpr int kSampledSteps = 32;
  const int ranks = model.group.size();
  const double bytes = mean_bytes(model, call);
  if (ranks == 1 || bytes == 0) return {};
  const int samples = std::min(ranks - 1, kSampledSteps);
  Estimate steps;
  double streaming = 0;
  Traffic traffic;
  for (int sample = 0; sample < samples; ++sample) {
    const int step = 1 + sample * (ranks - 2) / std::max(1, samples - 1);
    traffic = model.group.layout().traffic(
        "pairwise", step, [&](int rank) { return pairwise_peer(ranks, rank, step); });
    steps += {model.period(bytes, traffic), traffic.contended()};
    streaming += model.stream(bytes, traffic);
  }
  // Routes of unequal length put the ranks out of step, and then messages meet at hosts too.
  constexpr double kOutOfStep = 1.35;
  const bool drifts = steps.contended && !std::has_single_bit(static_cast<unsigned>(ranks));
  if (drifts) {
    steps.cycles = std::max(steps.cycles, kOutOfStep * streaming);
  }
  return (ranks - 2.0) / samples * steps + model.message(bytes, traffic);
}

/// Rounds in which a rank trades about half of the blocks in `work` for another rank's.
class Trader {
 public:
  Trader(ScheduleBuilder& s, const Region& work)
      : s_{s},
        work_{work},
        block_{s.call().block_bytes(0)},
        outbox_{s.scratch(block_ * (s.ranks() / 2))},
        inbox_{s.scratch(outbox_.bytes)} {}

  /// The number of blocks whose index has `bit` set.
  static int blocks_with(int ranks, int bit) {
    return ranks / (2 * bit) * bit + std::max(0, ranks % (2 * bit) - bit);
  }

  /// Trades the blocks in whose index `bit` is set, or else those in which it is clear.
  void trade(int bit, bool set, int to, int from) {
    const std::size_t run = block_ * bit;
    const Region chosen = work_.from(set ? run : 0);
    const std::size_t bytes = block_ * blocks_with(s_.ranks(), bit);
    const auto runs = [run, bytes](std::size_t source_gap, std::size_t target_gap) {
      return [=](std::span<const std::byte> source, std::span<std::byte> target) {
        for (std::size_t done = 0; done < bytes; done += run) {
          std::copy_n(&source[done * source_gap], std::min(run, bytes - done),
                      &target[done * target_gap]);
        }
      };
    };
    s_.rearrange(chosen, outbox_, runs(2, 1));
    s_.send(to, outbox_.slice(0, bytes));
    s_.receive(from, inbox_.slice(0, bytes));
    s_.rearrange(inbox_, chosen, runs(1, 2));
  }

 private:
  ScheduleBuilder& s_;
  Region work_;
  std::size_t block_;
  Region outbox_;
  Region inbox_;
};

void dimension_exchange(ScheduleBuilder& s) {
  s.copy(s.input(), s.output());
  Trader trader{s, s.output()};
  for (int bit = 1; bit < s.ranks(); bit *= 2) {
    trader.trade(bit, (s.rank() & bit) == 0, s.rank() ^ bit, s.rank() ^ bit);
  }
}

std::string dimension_exchange_obstacle(const Group& group, const Call& call) {
  std::string reason = unless_power_of_two(group, call);
  return reason.empty() ? unless_equal_blocks(group, call) : reason;
}

Estimate dimension_exchange_cost(const CostModel& model, const Call& call) {
  const double half = most_bytes(call) * model.group.size() / 2;
  Estimate total;
  for (int bit = 1; bit < model.group.size(); bit *= 2) {
    total += model.message(half, Butterfly::round_traffic(model.group, bit));
  }
  return total;
}

/// Block i has i ranks to go, and takes one leap for each bit of i.
void bruck(ScheduleBuilder& s) {
  const Region work = pack(s, Blocks::by_rank(s, s.input()), rotated(s.ranks(), s.rank())).whole();
  Trader trader{s, work};
  for (int bit = 1; bit < s.ranks(); bit *= 2) {
    trader.trade(bit, true, wrap(s.rank() + bit, s.ranks()), wrap(s.rank() - bit, s.ranks()));
  }
  unpack(s, work, Blocks::by_rank(s, s.output()), rotated(s.ranks(), s.rank(), -1));
}

Estimate bruck_cost(const CostModel& model, const Call& call) {
  Estimate total;
  for (int bit = 1; bit < model.group.size(); bit *= 2) {
    total += model.message(most_bytes(call) * Trader::blocks_with(model.group.size(), bit),
                           model.group.layout().rotation(bit).at_offset(bit));
  }
  return total;
}

/// A rank keeps the first block of each message, and passes the rest on.
void ring(ScheduleBuilder& s) {
  const int position = s.group().ring_position(s.rank());
  std::vector<int> ahead = s.group().ring();
  std::rotate(ahead.begin(), ahead.begin() + position, ahead.end());
  const Blocks out = Blocks::by_rank(s, s.output());
  const std::size_t block = out[0].bytes;
  const std::array buffers{pack(s, out.in(s.input()), ahead).whole(), s.scratch(s.input().bytes)};
  s.copy(buffers[0].slice(0, block), out[s.rank()]);
  for (int step = 1; step < s.ranks(); ++step) {
    const std::size_t bytes = block * (s.ranks() - step);
    const Region inbox = buffers.at(step % 2).slice(0, bytes);
    s.send(ahead[1], buffers.at(1 - step % 2).slice(block, bytes));
    s.receive(ahead.back(), inbox);
    s.copy(inbox.slice(0, block), out[ahead[s.ranks() - step]]);
  }
}

Estimate ring_cost(const CostModel& model, const Call& call) {
  // The average message holds p / 2 blocks.
  return ring_allgather_cost(model, most_bytes(call) * model.group.size() / 2);
}

}  // namespace

std::vector<Algorithm> alltoall_algorithms() {
  constexpr auto kAlltoall = Collective::alltoall;
  return {
      {"pairwise", kAlltoall, pairwise, {}, pairwise_cost, "T(m) + (p - 2) max(t_s, m t_w)"},
      {"dimension-exchange", kAlltoall, dimension_exchange, dimension_exchange_obstacle,
       dimension_exchange_cost, "log p T(p m / 2)"},
      {"ring", kAlltoall, ring, unless_equal_blocks, ring_cost, "(p - 1) T(p m / 2)"},
      {"bruck", kAlltoall, bruck, unless_equal_blocks, bruck_cost, "log p T(p m / 2)"},
  };
}

}  // namespace wormfold
