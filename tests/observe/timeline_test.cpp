#include "wormfold/timeline.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <vector>

#include "support/catch.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/simulation.hpp"
#include "wormfold/traffic_experiment.hpp"

namespace wormfold::testing {
namespace {

struct Event {
  std::string track;
  std::string name;
  Cycles begin;
  Cycles end;
  bool arrow_in;
  bool arrow_out;
};

/// A timeline as a viewer would read it.
struct Viewed {
  std::map<std::string, std::vector<Event>> tracks;
  std::map<std::string, std::vector<Event>> arrows;

  explicit Viewed(const Timeline& timeline) {
    std::map<int, std::string> names;
    const auto file = nlohmann::json::parse(timeline.json());
    for (const auto& item : file.at("traceEvents")) {
      if (item.at("ph") == "M") {
        names[item.at("tid")] = item.at("args").at("name");
        continue;
      }
      const Cycles begin = item.at("ts");
      const Event event{names.at(item.at("tid")),
                        item.at("name"),
                        begin,
                        begin + item.at("dur").get<Cycles>(),
                        item.value("flow_in", false),
                        item.value("flow_out", false)};
      tracks[event.track].push_back(event);
      if (item.contains("bind_id")) arrows[item.at("bind_id")].push_back(event);
    }
  }

  /// Viewers drop a slice that overlaps another in part, and an arrow without both ends.
  [[nodiscard]] bool is_well_formed() const {
    bool good = true;
    for (const auto& [name, events] : tracks) {
      std::vector<Cycles> open;
      for (const Event& event : events) {
        while (!open.empty() && open.back() <= event.begin) open.pop_back();
        good &= event.begin <= event.end && (open.empty() || event.end <= open.back());
        open.push_back(event.end);
      }
    }
    for (const auto& [id, steps] : arrows) {
      for (std::size_t i = 0; i < steps.size(); ++i) {
        good &= steps[i].arrow_in == (i > 0) && steps[i].arrow_out == (i + 1 < steps.size());
      }
    }
    return good;
  }
};

void run_loaded(Timeline& timeline, const char* topology, Routing routing = Routing::dor) {
  TrafficExperiment experiment{.load = 0.3, .warmup = 0, .cycles = 150, .observer = &timeline};
  experiment.network.topology = Topology::parse(topology);
  experiment.network.routing = routing;
  Totals totals;
  measure(experiment, totals);
}

}  // namespace

TEST_CASE("a timeline has each rank's calls, and an arrow for each message") {
  Timeline timeline;
  Cycles received = 0;
  Simulation{{}, {}, {.nodes = {node_at(0), node_at(6)}, .observer = &timeline}}.run(
      [&](Rank& rank) {
        std::vector<double> data(3);
        if (rank.id() == 0) {
          rank.compute(40);
          rank.world().send(data, 1);
        } else {
          rank.world().receive(data, 0);
          received = rank.now();
        }
      });
  const Viewed viewed{timeline};
  CHECK(viewed.is_well_formed());
  const Event& computation = viewed.tracks.at("rank 0").front();
  CHECK(computation.name == "computation of 40 cycles");
  CHECK(computation.end - computation.begin == 40);
  CHECK(viewed.tracks.at("rank 1").front().end == received);

  const auto& message = viewed.arrows.at("0x1");
  REQUIRE(message.size() == 2);
  CHECK(message[0].track + ": " + message[0].name == "rank 0: 24 B to rank 1");
  CHECK(message[0].end - message[0].begin == HostCosts{}.startup);
  CHECK(message[1].track + ": " + message[1].name == "rank 1: 24 B from rank 0");
  CHECK(message[1].begin == received);
  CHECK(viewed.arrows.at("0x2").size() == 3);
}

TEST_CASE("a timeline of collectives nests, whatever the algorithm") {
  const std::string algorithm = GENERATE("offload", "ring", "rabenseifner");
  Timeline timeline;
  Simulation{
      {.topology = Topology::mesh({3, 2})}, {.algorithm = algorithm}, {.observer = &timeline}}
      .run([](Rank& rank) {
        std::vector<float> data(1200);
        rank.world().allreduce(std::span{data}, Op::max);
      });
  CHECK(Viewed{timeline}.is_well_formed());
  CHECK_THAT(timeline.json(),
             ContainsSubstring(algorithm == "offload" ? "max of f32, 4800 B" : " B from rank 0"));
}

TEST_CASE("every packet's hops are its route") {
  const char* name = GENERATE("mesh:3x4", "torus:5x3", "hypercube:3");
  const Topology topology = Topology::parse(name);
  Timeline timeline;
  run_loaded(timeline, name);
  const Viewed viewed{timeline};
  CHECK(viewed.is_well_formed());
  CHECK(viewed.arrows.size() > 20);
  for (const auto& [id, steps] : viewed.arrows) {
    const std::string& packet = steps.front().name;
    const auto route = topology.route(node_at(std::stoi(packet.substr(packet.find(' ')))),
                                      node_at(std::stoi(packet.substr(packet.rfind(' ')))));
    REQUIRE(steps.size() + 1 == route.size());
    for (std::size_t hop = 0; hop < steps.size(); ++hop) {
      CHECK(steps[hop].track.starts_with("node " + std::to_string(index(route[hop])) + " to node " +
                                         std::to_string(index(route[hop + 1])) + ", VC"));
      CHECK(steps[hop].end - steps[hop].begin >= SyntheticTraffic::kUsualPacketFlits);
    }
  }
}

TEST_CASE("a followed packet has the hops that it has among all packets") {
  const Routing routing = GENERATE(Routing::dor, Routing::valiant);
  Timeline all;
  run_loaded(all, "mesh:4x4", routing);
  for (const std::uint64_t number : {0, 1, 2, 3, 4}) {
    Timeline one{{}, Timeline::Packets{node_at(5), number}};
    run_loaded(one, "mesh:4x4", routing);
    const auto hops = one.hops();
    REQUIRE_FALSE(hops.empty());
    NodeId at = node_at(5);
    for (const auto& hop : hops) CHECK(std::exchange(at, hop.to) == hop.from);

    const auto name =
        "packet 5:" + std::to_string(number) + " to node " + std::to_string(index(at));
    std::size_t found = 0;
    for (const auto& [track, events] : Viewed{all}.tracks) {
      found += std::ranges::count(events, name, &Event::name);
    }
    CHECK(found == hops.size());
  }
}

TEST_CASE("a timeline takes the packets that start in its window") {
  Timeline timeline{{50, 59}};
  run_loaded(timeline, "mesh:4x4");
  const Viewed viewed{timeline};
  CHECK_FALSE(viewed.arrows.empty());
  for (const auto& [id, steps] : viewed.arrows) CHECK(CycleWindow{50, 59}.holds(steps[0].begin));
}

TEST_CASE("a timeline shows the call that a deadlock cut short") {
  Timeline timeline;
  Simulation simulation{{}, {}, {.nodes = {node_at(0), node_at(1)}, .observer = &timeline}};
  const auto wait_for_nothing = [](Rank& rank) {
    std::vector<int> data(1);
    if (rank.id() == 0) rank.compute(70);
    if (rank.id() == 1) rank.world().receive(data, 0);
  };
  CHECK_THROWS_AS(simulation.run(wait_for_nothing), Deadlock);
  const Event last = Viewed{timeline}.tracks.at("rank 1").back();
  CHECK_THAT(last.name, ContainsSubstring("receive"));
  CHECK(last.end == 70);
}

TEST_CASE("a timeline names a wait by what it waited for") {
  Timeline timeline;
  const auto program = [](Rank& rank) {
    std::vector<int> data(1);
    if (rank.id() == 0) return rank.world().send(data, 1);
    Request request = rank.world().ireceive(data, 0);
    rank.wait_until([&] { return request.ready(); },
                    [&] { return request.ready() ? "nothing" : "a message"; });
    request.wait();
  };
  Simulation{{}, {}, {.nodes = {node_at(0), node_at(1)}, .observer = &timeline}}.run(program);
  CHECK(Viewed{timeline}.tracks.at("rank 1").front().name == "a message");
}

TEST_CASE("a full timeline says from which cycle it leaves things out") {
  Timeline timeline;
  for (Cycles cycle = 0; cycle < Timeline::kMaxSlices; ++cycle)
    timeline.called(0, cycle, cycle + 1, "");
  CHECK_FALSE(timeline.full_from());
  timeline.called(0, 300'000, 300'001, "");
  CHECK(timeline.full_from() == 300'001);
}

}  // namespace wormfold::testing
