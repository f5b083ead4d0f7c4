#include "wormfold/stress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>

#include "stress/dice.hpp"
#include "stress/workload.hpp"
#include "wormfold/names.hpp"
#include "wormfold/random_data.hpp"
#include "wormfold/synthetic_traffic.hpp"

namespace wormfold {
namespace {

using namespace stressing;
using Bytes = std::vector<std::byte>;

/// How a call ended at one member. All members must see the same.
enum class Outcome { offloaded, in_software, by_protocol, out_of_channels, disagreement, refused };
using Outcomes = std::map<const GroupCall*, Outcome>;

Bytes input_of(const GroupCall& drawn, int rank) {
  Bytes input =
      random_input(drawn.calls[rank], rank, static_cast<int>(drawn.calls.size()), drawn.seed);
  if (!drawn.extreme_values) return input;
  Dice dice(~drawn.seed, rank);
  const auto size = static_cast<std::ptrdiff_t>(size_of(drawn.calls[rank].type));
  for (auto value = input.begin(); value != input.end(); value += size) {
    if (dice.one_in(2)) continue;
    // The top two bytes hold the sign and the exponent.
    const auto any_edge = [&] {
      return dice.pick<std::uint8_t>({0, 0, 1, 0x7c, 0x7f, 0x80, 0xf0, 0xff});
    };
    std::fill_n(value, size, std::byte{dice.pick<std::uint8_t>({0, 0xff})});
    for (auto top = std::max<std::ptrdiff_t>(0, size - 2); top < size; ++top)
      value[top] = std::byte{any_edge()};
  }
  return input;
}

bool mentions_channels(std::string_view reason) {
  return reason.find("channels") != std::string_view::npos;
}

/// One rank's part in a workload.
class Player {
 public:
  Player(Rank& rank, const Workload& workload, Outcomes& outcomes)
      : rank_{rank}, workload_{workload}, outcomes_{outcomes}, dice_(workload.seed, rank.id()) {
    groups_.emplace(0, rank.world());
  }

  void play(const Phase& phase) {
    for (const int group : phase.made) {
      const auto& members = workload_.groups[group];
      if (std::ranges::count(members, rank_.id()) != 0)
        groups_.emplace(group, rank_.world().create(members));
    }
    for (const Message& message : phase.messages) start(message);
    for (const GroupCall* call : own_calls(phase)) {
      start(*call);
      if (phase.blocking) finish(pending_.back());
    }
    for (const int next : dice_.order(static_cast<int>(pending_.size()))) finish(pending_[next]);
    pending_.clear();
    for (const int group : phase.freed) {
      if (auto entry = groups_.extract(group)) entry.mapped().free();
    }
  }

 private:
  struct Pending {
    const GroupCall* call = nullptr;
    Bytes input;
    Bytes output;
    Request request;
  };

  void dawdle() {
    if (dice_.one_in(8)) rank_.compute(dice_.between(0, workload_.lateness));
  }

  std::vector<const GroupCall*> own_calls(const Phase& phase) {
    std::map<int, std::deque<const GroupCall*>> of_group;
    std::vector<const GroupCall*> calls;
    for (const GroupCall& call : phase.calls) {
      if (!groups_.contains(call.group)) continue;
      of_group[call.group].push_back(&call);
      calls.push_back(&call);
    }
    if (phase.blocking) return calls;
    std::vector<const GroupCall*> shuffled;
    for (const int next : dice_.order(static_cast<int>(calls.size()))) {
      auto& queue = of_group[calls[next]->group];
      shuffled.push_back(queue.front());
      queue.pop_front();
    }
    return shuffled;
  }

  void start(const Message& message) {
    if (message.from == rank_.id()) {
      const Call bytes{.collective = Collective::shift, .count = message.bytes};
      Pending& send =
          pending_.emplace_back(Pending{.input = random_input(bytes, 0, 1, dice_.seed())});
      send.request = rank_.world().isend(send.input, message.to);
    }
    if (message.to == rank_.id()) {
      Pending& receive = pending_.emplace_back(Pending{.output = Bytes(message.bytes)});
      receive.request = rank_.world().ireceive(receive.output, message.from);
    }
  }

  void start(const GroupCall& drawn) {
    dawdle();
    Communicator& group = groups_.at(drawn.group);
    const Call& call = drawn.calls[group.rank()];
    Pending& pending =
        pending_.emplace_back(Pending{&drawn, input_of(drawn, group.rank()),
                                      Bytes(call.output_bytes(group.rank(), group.size()))});
    const bool in_place = pending.input.size() == pending.output.size() && dice_.one_in(2);
    pending.request =
        group.start(call, pending.input, in_place ? pending.input : pending.output, drawn.options);
  }

  void finish(Pending& pending) {
    if (!pending.request.active()) return;
    dawdle();
    if (pending.call == nullptr) {
      pending.request.wait();
      return;
    }
    const Outcome outcome = wait_for(pending);
    if (outcomes_.emplace(pending.call, outcome).first->second != outcome) {
      fail(pending, "ended another way than at the other members");
    }
  }

  Outcome wait_for(Pending& pending) {
    try {
      pending.request.wait();
    } catch (const BadInput& error) {
      const bool lacked_channels =
          broadcast_protocol(pending.call->options.algorithm) && mentions_channels(error.what());
      if (!pending.call->disagrees && !lacked_channels)
        fail(pending, fmt::format("failed: {}", error.what()));
      // Without channels, a call that insists on offload is refused before anything is compared.
      return dynamic_cast<const Disagreement*>(&error) != nullptr ? Outcome::disagreement
                                                                  : Outcome::refused;
    }
    if (pending.call->disagrees) fail(pending, "succeeded, though its members disagree");
    const Path path = pending.request.path();
    if (path.offloaded) return Outcome::offloaded;
    if (broadcast_protocol(path.algorithm)) return Outcome::by_protocol;
    return mentions_channels(path.reason) ? Outcome::out_of_channels : Outcome::in_software;
  }

  [[noreturn]] void fail(const Pending& pending, const std::string& what) const {
    const Communicator& group = groups_.at(pending.call->group);
    throw Mismatch{fmt::format("at rank {} of communicator {}, {} {}", group.rank(), group.id(),
                               name_of(pending.call->calls[group.rank()].collective), what)};
  }

  Rank& rank_;
  const Workload& workload_;
  Outcomes& outcomes_;
  Dice dice_;
  std::map<int, Communicator> groups_;
  std::deque<Pending> pending_;
};

}  // namespace

void stress(const StressSetup& setup, StressCounts& counts, Totals& totals) {
  RunOptions run = setup.run;
  std::optional<SyntheticTraffic> background;
  if (setup.background_load != 0) {
    run.background = &background.emplace(background_traffic(setup.network, setup.background_load));
  }
  Simulation simulation{setup.network, setup.driver, run};
  const Workload workload = random_workload(setup);
  Outcomes outcomes;
  const auto add_totals = [&] {
    totals.simulated_cycles += simulation.so_far().cycles;
    totals.link_flits += simulation.so_far().link_flits;
  };
  try {
    simulation.run([&](Rank& rank) {
      Player player{rank, workload, outcomes};
      for (const Phase& phase : workload.phases) player.play(phase);
      counts.protocol += rank.broadcast_counters();
    });
  } catch (const Error&) {
    add_totals();
    throw;
  }
  add_totals();

  counts.link_errors += simulation.so_far().link_errors.damaged;
  counts.groups += workload.groups.size();
  for (const Phase& phase : workload.phases) counts.messages += phase.messages.size();
  for (const auto& [call, outcome] : outcomes) {
    counts.collectives += !call->disagrees && outcome != Outcome::refused;
    counts.by_protocol += outcome == Outcome::by_protocol;
    counts.offloaded += outcome == Outcome::offloaded;
    counts.out_of_channels += outcome == Outcome::out_of_channels;
    counts.disagreements += outcome == Outcome::disagreement;
  }
}

}  // namespace wormfold
