// The routers under load. `measure` throws unless every packet arrived once, whole and in the right
// place, and the network drained empty.
#include <cmath>
#include <numeric>

#include "networks.hpp"
#include "support/catch.hpp"
#include "wormfold/channel_load.hpp"
#include "wormfold/simulation.hpp"

namespace wormfold::test {
namespace {

constexpr std::array kRoutings{Routing::dor, Routing::o1turn, Routing::valiant, Routing::adaptive};

void check_overload(NetworkConfig network, Pattern pattern, int flits, double stall_rate = 0) {
  CAPTURE(network.topology.name(), name_of(network.routing), name_of(pattern), flits, stall_rate);
  network.packet_flits = flits;
  const auto result = run({.network = network,
                           .pattern = pattern,
                           .load = 1,
                           .warmup = 0,
                           .cycles = 1000,
                           .max_cycles = 50'000,
                           .stall_rate = stall_rate});
  // A 1-flit packet in every cycle is the one full load that a network can carry.
  if (flits > 1) CHECK(result.saturated);
  CHECK(result.accepted_load > 0.01);
}

/// Flits on each link, in the order of `link_loads`.
std::vector<double> link_flits(const Topology& topology, const TrafficResult& result) {
  std::vector<double> flits(topology.size() * topology.ports());
  for (const auto& vc : result.vcs) {
    flits[index(vc.from) * topology.ports() + vc.port] += static_cast<double>(vc.counters.busy);
  }
  return flits;
}

}  // namespace

TEST_CASE("overload ends as saturated and drains for every routing on every topology") {
  for (const Routing routing : kRoutings) {
    for (const auto* shape : {"mesh:4x4", "torus:8x8", "hypercube:4"}) {
      check_overload(routed(shape, routing), Pattern::uniform, 4);
      check_overload(routed(shape, routing), Pattern::transpose, 11);
    }
    for (const auto* shape : {"mesh:5x3", "torus:7x3", "torus:12", "torus:2x6"}) {
      check_overload(routed(shape, routing), Pattern::tornado, 6);
      check_overload(routed(shape, routing), Pattern::hotspot, 2);
      check_overload(routed(shape, routing), Pattern::uniform, 1);
    }
  }
}

TEST_CASE("random stalls and slow links lose and duplicate nothing") {
  for (const Routing routing : kRoutings) {
    for (const auto* shape : {"mesh:3x4", "torus:5x4", "hypercube:3"}) {
      auto network = routed(shape, routing);
      check_overload(network, Pattern::uniform, 5, 0.6);
      network.link_latency = 3;
      network.link_cycles_per_flit = 2;
      network.host_full_duplex = false;
      check_overload(network, Pattern::uniform, 3, 0.3);
    }
  }
}

TEST_CASE("edge parameters and shapes carry light load and survive overload") {
  const auto network =
      GENERATE(routed("mesh:1"), routed("torus:1x1"), routed("hypercube:0"), routed("hypercube:1"),
               routed("mesh:2"), routed("torus:2x2"), routed("torus:3x3"), routed("torus:1x7"),
               routed("mesh:17"), routed("mesh:3x1", Routing::valiant), shallow("mesh:3x1x2"),
               shallow("mesh:3x3x3"), shallow("mesh:2x3x2x3", 2), shallow("torus:3x2x1x5", 2),
               deep_cut_through("mesh:3x2"), deep_cut_through("torus:6x3"),
               wide_store_and_forward("mesh:3x2"), wide_store_and_forward("torus:6x3"));
  CAPTURE(network.topology.name(), network.vcs, network.vc_depth);
  const auto light = run({.network = network, .load = 0.05, .cycles = 2000});
  CHECK_FALSE(light.saturated);
  CHECK(light.accepted_load == Approx(light.created_load).margin(0.002));
  for (const int flits : {1, 2, 9}) check_overload(network, Pattern::uniform, flits);
  check_overload(network, Pattern::tornado, 4, 0.5);
}

TEST_CASE("a node may have more packets under way than there are keys") {
  auto network = deep_cut_through("mesh:4");
  network.packet_flits = 1;
  const auto result = run({.network = network,
                           .pattern = Pattern::hotspot,
                           .hotspots = {.fraction = 1},
                           .load = 1,
                           .warmup = 0,
                           .cycles = 4000});
  CHECK(result.accepted_load == Approx(0.25).margin(0.001));
  CHECK(result.network_latency.max() > 4 * TrafficSource::kKeys);
}

TEST_CASE("networks of 4096 nodes carry traffic") {
  for (const auto& [network, hops] :
       {std::pair{shallow("hypercube:12"), 6.0}, {routed("torus:64x64"), 32.0}}) {
    const auto result = run({.network = network, .load = 0.02, .warmup = 0, .cycles = 200});
    CHECK_FALSE(result.saturated);
    CHECK(result.hops.value_or(0) == Approx(hops).epsilon(0.02));
  }
}

TEST_CASE("messages arrive whole and in order under every routing") {
  constexpr int kMessages = 30;
  const auto message = [](int from, int number) {
    std::vector<std::int64_t> words(1 + number * 7 % 50);
    std::iota(words.begin(), words.end(), from * 100'000 + number * 100);
    return words;
  };
  for (const Routing routing : kRoutings) {
    for (const auto* shape : {"mesh:4x4", "torus:4x3", "hypercube:3"}) {
      CAPTURE(shape, name_of(routing));
      auto network = routed(shape, routing);
      network.packet_flits = 3;
      auto background = background_traffic(network, 0.1);
      std::size_t right = 0;
      Simulation{network, {.costs = {.startup = 0}}, {.stall_rate = 0.1, .background = &background}}
          .run([&](Rank& rank) {
            const int peer = static_cast<int>(network.topology.size()) - 1 - rank.id();
            std::vector<std::vector<std::int64_t>> sent;
            std::vector<Request> sends;
            sends.reserve(kMessages);
            for (int i = 0; i < kMessages; ++i) {
              sends.push_back(
                  rank.world().isend(sent.emplace_back(message(rank.id(), i)), peer, 0));
            }
            for (int i = 0; i < kMessages; ++i) {
              std::vector<std::int64_t> got(message(peer, i).size());
              rank.world().receive(got, peer, 0);
              right += got == message(peer, i) ? 1 : 0;
            }
            wait_all(sends);
          });
      CHECK(right == kMessages * network.topology.size());
    }
  }
}

TEST_CASE("link counters add up to flits times hops") {
  /// Stops creating, so that the counters cover every packet from end to end.
  struct Burst : SyntheticTraffic {
    using SyntheticTraffic::SyntheticTraffic;
    Cycles create(Cycles now, std::vector<NodeId>& sources) override {
      return now < 500 ? SyntheticTraffic::create(now, sources) : kNever;
    }
    void arrived(const Journey& journey, Cycles /*now*/) override { journeys.push_back(journey); }
    std::vector<Journey> journeys;
  };

  for (const Routing routing : {Routing::dor, Routing::o1turn, Routing::adaptive}) {
    for (const auto* shape : {"mesh:5x4", "torus:4x5", "hypercube:4"}) {
      CAPTURE(shape, name_of(routing));
      auto network = routed(shape, routing);
      network.packet_flits = 5;
      Burst burst{network, {network.topology, Pattern::uniform}, 0.8};
      const auto report = run_traffic(network, burst, {.count_vcs = true});

      std::uint64_t flit_hops = 0;
      for (const Journey& journey : burst.journeys) {
        flit_hops +=
            std::uint64_t{5} * network.topology.distance(journey.source, journey.destination);
      }
      VcCounters all;
      for (const auto& vc : report.vcs) {
        all.busy += vc.counters.busy;
        all.waiting_for_credit += vc.counters.waiting_for_credit;
        all.lost_arbitration += vc.counters.lost_arbitration;
      }
      CHECK(flit_hops > 0);
      CHECK(report.link_flits == flit_hops);
      CHECK(all.busy == flit_hops);
      CHECK(all.waiting_for_credit > 0);
      CHECK(all.lost_arbitration > 0);
    }
  }
}

TEST_CASE("each link carries the load that the bound assumes") {
  constexpr double kLoad = 0.1;
  constexpr Cycles kCycles = 10'000;
  for (const Routing routing : {Routing::dor, Routing::o1turn, Routing::valiant}) {
    for (const auto* shape : {"mesh:4x3", "torus:6x2", "torus:5x3", "hypercube:3"}) {
      for (const Pattern pattern : {Pattern::neighbor, Pattern::hotspot}) {
        CAPTURE(shape, name_of(routing), name_of(pattern));
        TrafficExperiment experiment{.network = routed(shape, routing),
                                     .pattern = pattern,
                                     .hotspots = {{node_at(1), node_at(6), node_at(6)}, 0.4},
                                     .load = kLoad,
                                     .cycles = kCycles,
                                     .count_vcs = true};
        NetworkConfig& network = experiment.network;
        network.packet_flits = 1;
        network.dimension_order = network.dimensions_in_order();
        std::swap(network.dimension_order[0], network.dimension_order[1]);

        const auto result = run(experiment);
        const auto counted = link_flits(network.topology, result);
        const auto loads = link_loads(network, experiment.destinations());
        for (std::size_t link = 0; link < loads.size(); ++link) {
          const double expected = loads[link] * kLoad * kCycles;
          CAPTURE(link);
          CHECK(counted[link] == Approx(expected).margin(4.5 * std::sqrt(expected)));
        }
        const double hops =
            std::reduce(loads.begin(), loads.end()) / static_cast<double>(network.topology.size());
        CHECK(result.hops.value_or(0) == Approx(hops).epsilon(0.02));
      }
    }
  }
}

TEST_CASE("O1TURN and adaptive routing carry over 1.5 times the transpose load of XY") {
  // XY cannot pass its channel-load bound of 1/7.
  const auto saturates = [](Routing routing, double load) {
    return run({.network = routed("mesh:8x8", routing),
                .pattern = Pattern::transpose,
                .load = load})
        .saturated;
  };
  CHECK(saturates(Routing::dor, 0.15));
  CHECK_FALSE(saturates(Routing::o1turn, 1.5 * 0.15));
  CHECK_FALSE(saturates(Routing::adaptive, 1.5 * 0.15));
}

}  // namespace wormfold::test
