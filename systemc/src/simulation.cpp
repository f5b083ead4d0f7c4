#include "wormfold/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "host.hpp"
#include "waiting_channels.hpp"
#include "wormfold/cluster.hpp"
#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

/// "0-2, 5" for ascending ranks.
std::string list_ranks(const std::vector<int>& ranks) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
    while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) ++last;
    runs.push_back(first == last ? fmt::format("{}", ranks[first])
                                 : fmt::format("{}-{}", ranks[first], ranks[last]));
  }
  return fmt::format("{} {}", ranks.size() == 1 ? "rank" : "ranks", fmt::join(runs, ", "));
}

CallListener* listener_in(Observer* observer) {
  return observer != nullptr && observer->interest().calls ? observer : nullptr;
}

std::unique_ptr<Fabric> fabric_for(const NetworkConfig& config, const RunOptions& options) {
  return wants_signals(options.observer) ? load_traced_fabric(config) : options.make_fabric(config);
}

}  // namespace

/// One run: the network, and a host and a driver for each rank.
class Simulation::Run {
 public:
  Run(const Simulation& simulation, const std::function<void(Rank&)>& program)
      : config_{simulation.network_},
        kernel_{simulation.options_.max_cycles},
        network_{"network",
                 kernel_,
                 config_,
                 fabric_for(config_, simulation.options_),
                 simulation.options_.background,
                 simulation.options_.stall_rate},
        cluster_{config_, simulation.driver_, simulation.options_.nodes,
                 listener_in(simulation.options_.observer)},
        returned_(cluster_.nodes().size()) {
    network_.begin_observing(simulation.options_.observer, config_);
    for (const NodeId node : cluster_.nodes()) {
      const int id = static_cast<int>(hosts_.size());
      hosts_.emplace_back(fmt::format("host{}", id).c_str(), kernel_, network_, node,
                          [this, id, &program] { run_rank(id, program); });
      ranks_.emplace_back(cluster_, hosts_.back(), id);
    }
  }

  void execute() {
    const auto ending = kernel_.run();
    const std::string waiting = ending == Kernel::Ending::stopped ? "" : describe_ranks();
    for (Host& host : hosts_) host.resume();
    Kernel::drain();
    network_.end_observing();

    kernel_.rethrow_failure();
    if (ending == Kernel::Ending::cycle_limit) {
      throw CycleLimit{
          fmt::format("the limit of {} cycles is reached:{}", kernel_.cycles(), waiting)};
    }
    if (ending == Kernel::Ending::starved) {
      const std::string channels = describe_waiting_channels(config_, network_.fabric());
      throw Deadlock{fmt::format("nothing can move in cycle {}:{}{}{}", kernel_.cycles(), waiting,
                                 channels.empty() ? "" : "\n", channels)};
    }
  }

  void align(Host& host) {
    if (aligning_.size() + 1 < hosts_.size()) {
      aligning_.push_back(&host);
      host.suspend();
    } else {
      for (Host* other : std::exchange(aligning_, {})) other->resume();
    }
  }

  Report report() {
    return {kernel_.cycles(), network_.fabric().link_flits(), network_.fabric().link_errors()};
  }

 private:
  void run_rank(int id, const std::function<void(Rank&)>& program) {
    program(ranks_[id]);
    ranks_[id].finish();
    returned_[id] = true;
    if (++returns_ == ranks_.size()) kernel_.stop();
    // SystemC looks for an ending thread from the newest on, so all end together in that order.
    hosts_[id].suspend();
  }

  [[nodiscard]] std::string state_of(int id) const {
    if (returned_[id]) return "returned";
    if (std::ranges::find(aligning_, &hosts_[id]) != aligning_.end()) return "in Simulation::align";
    return "in " + ranks_[id].activity();
  }

  /// A line for each set of ranks that do the same.
  [[nodiscard]] std::string describe_ranks() const {
    constexpr std::size_t kMostLines = 32;
    std::vector<std::pair<std::string, std::vector<int>>> lines;
    std::size_t others = 0;
    for (int id = 0; id < std::ssize(ranks_); ++id) {
      const std::string state = state_of(id);
      const auto same = std::ranges::find(lines, state, &decltype(lines)::value_type::first);
      if (same != lines.end()) {
        same->second.push_back(id);
      } else if (lines.size() < kMostLines) {
        lines.push_back({state, {id}});
      } else {
        ++others;
      }
    }
    std::string text;
    for (const auto& [state, ids] : lines)
      text += fmt::format("\n  {}: {}", list_ranks(ids), state);
    return others == 0 ? text : fmt::format("{}\n  and {} more ranks", text, others);
  }

  const NetworkConfig& config_;
  Kernel kernel_;
  Network network_;
  Cluster cluster_;
  std::deque<Host> hosts_;
  std::deque<Rank> ranks_;
  std::vector<bool> returned_;
  std::size_t returns_ = 0;
  std::vector<Host*> aligning_;
};

Simulation::Simulation(NetworkConfig network, DriverConfig driver, RunOptions options)
    : network_{std::move(network)}, driver_{std::move(driver)}, options_{std::move(options)} {
  Cluster::validate(network_, driver_, options_.nodes);
  if (options_.observer != nullptr) options_.observer->accept(network_);
}

Report Simulation::run(const std::function<void(Rank&)>& program) {
  Run run{*this, program};
  running_ = &run;
  std::exception_ptr failure;
  try {
    run.execute();
  } catch (...) {
    failure = std::current_exception();
  }
  last_ = run.report();
  running_ = nullptr;
  if (failure) std::rethrow_exception(failure);
  return last_;
}

void Simulation::align() {
  Host* host = running_ != nullptr ? Host::current() : nullptr;
  if (host == nullptr) throw BadInput{"Simulation::align may only be called by a rank's program"};
  running_->align(*host);
}

Report Simulation::so_far() const {
  return running_ != nullptr ? running_->report() : last_;
}

}  // namespace wormfold
