#include "wormfold/traffic.hpp"

#include "network.hpp"
#include "waiting_channels.hpp"
#include "wormfold/load_fabric.hpp"

namespace wormfold {
namespace {

/// Reads the count of link flits as a cycle begins.
class LinkFlitReading : public sc_core::sc_module {
 public:
  LinkFlitReading(const sc_core::sc_module_name& name, const Fabric& fabric, Cycles cycle)
      : sc_module{name}, fabric_{fabric} {
    SC_METHOD(read);
    sensitive << due_;
    dont_initialize();
    if (cycle != TrafficSource::kNever) due_.notify(Kernel::time_of(cycle));
  }

  [[nodiscard]] std::uint64_t flits() const { return flits_.value_or(fabric_.link_flits()); }

 private:
  SC_HAS_PROCESS(LinkFlitReading);

  void read() { flits_ = fabric_.link_flits(); }

  const Fabric& fabric_;
  sc_core::sc_event due_;
  std::optional<std::uint64_t> flits_;
};

std::vector<TrafficReport::Vc> read_counters(const NetworkConfig& config, const Fabric& fabric) {
  const Topology& topology = config.topology;
  std::vector<TrafficReport::Vc> vcs;
  for (std::size_t n = 0; n < topology.size(); ++n) {
    for (int port = 0; port < topology.ports(); ++port) {
      const auto to = topology.neighbor(node_at(n), port);
      for (int vc = 0; to && vc < config.vcs; ++vc) {
        vcs.push_back({node_at(n), *to, port, vc,
                       fabric.vc_counters(index(*to), topology.opposite(port), vc)});
      }
    }
  }
  return vcs;
}

}  // namespace

TrafficReport run_traffic(const NetworkConfig& config, TrafficSource& source,
                          const TrafficOptions& options) {
  config.validate();
  if (options.observer != nullptr) options.observer->accept(config);
  Kernel kernel{options.max_cycles};
  const auto load = wants_signals(options.observer) ? load_traced_fabric : load_fabric;
  Network network{"network", kernel, config, load(config), &source, options.stall_rate};
  network.begin_observing(options.observer, config);
  if (options.observer) options.observer->measure(options.measure_from, options.measure_end);
  Fabric& fabric = network.fabric();
  if (options.count_vcs) fabric.count_vcs(options.measure_from, options.measure_end);
  const LinkFlitReading before{"before", fabric, options.measure_from};
  const LinkFlitReading after{"after", fabric, options.measure_end};

  const auto ending = kernel.run();
  network.end_observing();
  kernel.rethrow_failure();

  TrafficReport report{.cycles = kernel.cycles(), .link_flits = after.flits() - before.flits()};
  report.all_link_flits = fabric.link_flits();
  if (options.count_vcs) report.vcs = read_counters(config, fabric);
  if (ending == Kernel::Ending::cycle_limit) {
    report.ending = TrafficReport::Ending::cycle_limit;
  } else {
    report.waiting_channels = describe_waiting_channels(config, fabric);
    if (!report.waiting_channels.empty()) report.ending = TrafficReport::Ending::deadlock;
  }
  return report;
}

}  // namespace wormfold
