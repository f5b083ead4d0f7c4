// Takes the channel dependency graph of whole networks from wf_route itself, and requires it to be
// acyclic. Every way that any packet can take is followed, so the check is exhaustive for each
// network.
#include <algorithm>
#include <set>
#include <wormfold/errors.hpp>
#include <wormfold/network_config.hpp>

#include "bench.hpp"

namespace wormfold::rtl {
namespace {

using hw::Routing;

class Dependencies {
 public:
  Dependencies(Dut& dut, Topology topology, Routing routing, bool backwards)
      : dut_{dut}, topology_{std::move(topology)}, routing_{routing}, backwards_{backwards} {
    Shape shape{topology_.radices(), topology_.kind() == Topology::Kind::torus, backwards};
    shape.radices.resize(dut.parameter("Dims"), 1);
    shape.strap(dut);
    dut["routing_i"].set(Word(routing));
    const int vias = routing == Routing::valiant ? nodes_ : routing == Routing::o1turn ? 2 : 1;
    for (int destination = 0; destination < nodes_; ++destination) {
      for (int via = 0; via < vias; ++via) {
        follow({destination, via, false});
        if (shape.wraps) follow({destination, via, true});
      }
    }
  }

  /// Between escape channels, directly or by way of adaptive ones (Duato's extended graph). Without
  /// adaptive routing, every channel is an escape.
  [[nodiscard]] bool escapes_have_cycle() const { return has_cycle(between_escapes_); }
  [[nodiscard]] bool links_have_cycle() const { return has_cycle(between_links_); }
  /// Every VC of every link carries some packet.
  [[nodiscard]] bool wastes_no_vc() const {
    return std::ranges::all_of(used_, [&](auto& link) { return link.second == low_bits(vcs_); });
  }

 private:
  using Graph = std::map<int, std::set<int>>;

  struct Packet {
    int destination;
    int via;
    bool ties_go_down;
  };
  struct Step {
    int channel;
    bool is_escape;
  };

  // A channel is numbered by its far end.
  [[nodiscard]] int channel_at(int node, int port, int vc) const {
    return (node * (host_ + 1) + port) * vcs_ + vc;
  }

  void follow(const Packet& packet) {
    const hw::PacketHead head{.ties_go_down = packet.ties_go_down,
                              .destination = topology_.address(node_at(packet.destination))};
    dut_["head_i"].put(head);
    std::map<int, std::vector<Step>> steps;
    std::set<int> escapes;
    std::vector<int> pending(nodes_);
    for (int node = 0; node < nodes_; ++node) pending[node] = channel_at(node, host_, node % vcs_);
    while (!pending.empty()) {
      const int channel = pending.back();
      pending.pop_back();
      if (steps.contains(channel)) continue;
      for (const Step step : steps[channel] = ways_on(packet, channel)) {
        pending.push_back(step.channel);
        if (step.is_escape) escapes.insert(step.channel);
        between_links_[channel / vcs_].insert(step.channel / vcs_);
      }
    }
    for (const int held : escapes) {
      std::set<int> passed;
      for (pending = {held}; !pending.empty();) {
        const auto& ways = steps[pending.back()];
        pending.pop_back();
        for (const Step step : ways) {
          if (step.is_escape) between_escapes_[held].insert(step.channel);
          if (!step.is_escape && passed.insert(step.channel).second)
            pending.push_back(step.channel);
        }
      }
    }
  }

  std::vector<Step> ways_on(const Packet& packet, int channel) {
    const int vc = channel % vcs_;
    const int port = channel / vcs_ % (host_ + 1);
    const NodeId here = node_at(channel / vcs_ / (host_ + 1));
    const bool valiant = routing_ == Routing::valiant;
    const unsigned via = valiant ? topology_.address(node_at(packet.via)) : packet.via;
    dut_["port_i"].set(port);
    dut_["here_i"].set(topology_.address(here));
    dut_["tag_i"].put(
        hw::FlitTag{.via = via, .lane = {.channel = 0U + vc}, .first = true, .packet = true});
    dut_.settle();
    const auto route = dut_["route_o"].as<hw::Route>();

    const bool outbound =
        valiant && (port == host_ || vc < vcs_ / 2) && here != node_at(packet.via);
    const NodeId goal = node_at(outbound ? packet.via : packet.destination);
    const Word shortest = shortest_ports(here, goal, packet.ties_go_down);
    const bool reversed = backwards_ != (routing_ == Routing::o1turn && packet.via == 1);
    const int in_order = reversed ? int(std::bit_width(shortest)) - 1 : next_in(shortest);
    if (int(route.port) != (shortest == 0 ? host_ : in_order) || route.vcs == 0 ||
        (route.vcs | route.adaptive_vcs) > low_bits(vcs_) ||
        (route.vcs & route.adaptive_vcs) != 0 ||
        route.adaptive_ports != (routing_ == Routing::adaptive ? shortest : 0)) {
      FAIL("node " << index(here) << ", port " << port << ", VC " << vc << ", towards "
                   << index(goal) << ": wrong route " << std::hex << route.pack());
    }

    std::vector<Step> steps;
    for (int out = 0; out < topology_.ports(); ++out) {
      const Word escapes = out == int(route.port) ? route.vcs : 0;
      const Word open =
          escapes | ((route.adaptive_ports & bit_at(out)) != 0 ? route.adaptive_vcs : 0);
      if (open == 0) continue;
      const int next = int(index(topology_.neighbor(here, out).value()));
      used_[out] |= open;
      for (int v = 0; v < vcs_; ++v) {
        if ((open & bit_at(v)) == 0) continue;
        steps.push_back({channel_at(next, topology_.opposite(out), v), (escapes & bit_at(v)) != 0});
      }
    }
    return steps;
  }

  /// One for each dimension that is still wrong.
  [[nodiscard]] Word shortest_ports(NodeId here, NodeId goal, bool ties_go_down) const {
    Word ports = 0;
    for (int port = 0; port < topology_.ports(); ++port) {
      const auto next = topology_.neighbor(here, port);
      if (next && topology_.distance(*next, goal) < topology_.distance(here, goal)) {
        ports |= bit_at(port);
      }
    }
    if (topology_.kind() == Topology::Kind::hypercube) return ports;
    const Word ties = ports & ports >> 1 & 0x555;
    return ports & ~(ties_go_down ? ties : ties << 1);
  }

  /// Takes away what nothing waits for, until only cycles are left.
  static bool has_cycle(const Graph& graph) {
    std::map<int, int> waiters;
    for (const auto& [from, targets] : graph) {
      waiters.try_emplace(from);
      for (const int to : targets) ++waiters[to];
    }
    std::vector<int> free;
    for (const auto& [channel, count] : waiters) {
      if (count == 0) free.push_back(channel);
    }
    for (std::size_t i = 0; i < free.size(); ++i) {
      if (!graph.contains(free[i])) continue;
      for (const int to : graph.at(free[i])) {
        if (--waiters[to] == 0) free.push_back(to);
      }
    }
    return free.size() < waiters.size();
  }

  Dut& dut_;
  Topology topology_;
  Routing routing_;
  bool backwards_;
  int nodes_ = int(topology_.size());
  int vcs_ = dut_.parameter("Vcs");
  int host_ = dut_.parameter("Dims") * (dut_.parameter("Hypercube") != 0 ? 1 : 2);
  Graph between_escapes_, between_links_;
  std::map<int, Word> used_;  // by output port
};

bool can_route(const Dut& dut, const NetworkConfig& config) {
  const bool hypercube = config.topology.kind() == Topology::Kind::hypercube;
  if (hypercube != (dut.parameter("Hypercube") != 0)) return false;
  if (config.topology.dims() > dut.parameter("Dims")) return false;
  try {
    config.validate();
    return true;
  } catch (const BadInput&) {
    return false;
  }
}

/// Every routing and number of VCs that NetworkConfig accepts must be free of deadlock.
void check_networks(std::initializer_list<std::string_view> topologies) {
  for (const Variant& variant : variants_of("wf_routes")) {
    DYNAMIC_SECTION(variant.name) {
      Dut dut{variant, 1};
      for (const auto name : topologies) {
        for (const auto& [routing, routing_name] : hw::names<Routing>) {
          const NetworkConfig config{
              .topology = Topology::parse(name), .vcs = dut.parameter("Vcs"), .routing = routing};
          if (!can_route(dut, config)) continue;
          for (const bool backwards : {false, true}) {
            if (backwards && config.topology.dims() == 1) continue;
            CAPTURE(name, routing_name, backwards);
            const Dependencies graph{dut, config.topology, routing, backwards};
            REQUIRE_FALSE(graph.escapes_have_cycle());
            REQUIRE(graph.wastes_no_vc());
          }
        }
      }
    }
  }
}

TEST_CASE("Each routing takes shortest ways, and its channels never wait in a cycle",
          "[wf_routes]") {
  check_networks(
      {"mesh:5", "torus:8", "torus:7", "mesh:4x3", "torus:4x5", "mesh:2x3x2", "hypercube:4"});
}

TEST_CASE("Channels never wait in a cycle in larger networks", "[.long]") {
  check_networks({"torus:33", "mesh:8x8", "torus:8x8", "mesh:4x4x4", "torus:4x4x4"});
}

TEST_CASE("The dependency check finds the cycles that VCs are there to break", "[wf_routes]") {
  Dut dut{variants_of("wf_routes").front(), 1};
  const auto mesh = Topology::mesh({3, 3});
  CHECK_FALSE(Dependencies(dut, mesh, Routing::dor, false).links_have_cycle());
  CHECK(Dependencies(dut, Topology::torus({5}), Routing::dor, false).links_have_cycle());
  for (const Routing routing : {Routing::o1turn, Routing::valiant, Routing::adaptive}) {
    CHECK(Dependencies(dut, mesh, routing, false).links_have_cycle());
  }
}

}  // namespace
}  // namespace wormfold::rtl
