#include "observe/link_census.hpp"

#include <algorithm>

#include "observe/links.hpp"
#include "wormfold/call.hpp"

namespace wormfold {

void LinkCensus::begin(const NetworkConfig& config, Fabric& /*fabric*/) {
  const Topology& topology = config.topology;
  std::erase_if(runs_, [&](const Run& run) { return run.name == name_; });
  runs_.push_back({name_, topology, std::vector<Link>(topology.size() * topology.ports())});
}

void LinkCensus::measure(Cycles first, Cycles end) {
  runs_.back().measured = {first, end - 1};
  std::ranges::fill(runs_.back().links, Link{});
}

void LinkCensus::flit(Cycles cycle, Wiring::End to, const hw::FlitTag& tag, std::uint64_t word) {
  Run& run = runs_.back();
  if (!run.measured.holds(cycle)) return;
  Link& link = run.links[to.node * run.topology.ports() + to.port];
  ++link.flits;
  if (!tag.collective) return;
  Stream& stream = link.streams[{tag.sender.rule.pack(), tag.lane.pack()}];
  if (!stream.in_operation && !tag.last) {
    const auto call = static_cast<Collective>(hw::Operation::unpack(word).call);
    stream.scans |= call == Collective::scan || call == Collective::exscan;
  }
  stream.in_operation = !tag.last;
}

void LinkCensus::end(Cycles last_edge) {
  Run& run = runs_.back();
  const Cycles end = std::min(last_edge, run.measured.last) + 1;
  run.cycles = end - std::min(end, run.measured.first);
}

cli::Fields LinkCensus::describe(const Run& run) {
  using List = cli::Value::List;
  const Topology& topology = run.topology;
  const int ports = topology.ports();
  List links;
  List rules;
  for (std::uint32_t node = 0; node < topology.size(); ++node) {
    for (int port = 0; port < ports; ++port) {
      const auto from = topology.neighbor(node_at(node), port);
      if (!from) continue;
      const Link& link = run.links[node * ports + port];
      for (const auto& [ends, stream] : link.streams) {
        rules.emplace_back(List{links.size(), rule_name(hw::RuleId::unpack(ends.first)),
                                rule_name(hw::RuleId::unpack(ends.second)), stream.scans});
      }
      links.emplace_back(List{index(*from), node, topology.opposite(port), link.flits});
    }
  }
  return {{"name", run.name},     {"topology", topology.name()}, {"radices", topology.radices()},
          {"cycles", run.cycles}, {"links", std::move(links)},   {"rules", std::move(rules)}};
}

cli::Value::List LinkCensus::runs() const {
  cli::Value::List runs;
  for (const Run& run : runs_) runs.emplace_back(describe(run));
  return runs;
}

}  // namespace wormfold
