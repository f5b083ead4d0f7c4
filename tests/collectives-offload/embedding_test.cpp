#include "wormfold/embedding.hpp"

#include <algorithm>

#include "support/catch.hpp"
#include "wormfold/errors.hpp"

using namespace wormfold;

namespace {

EmbeddingMetrics built_in(const std::string& guest_name, const std::string& host_name) {
  const GuestGraph guest = GuestGraph::parse(guest_name);
  const Topology host = Topology::parse(host_name);
  return measure_embedding(guest, host, embed(guest, host).nodes);
}

bool is_perfect(const EmbeddingMetrics& metrics) {
  return metrics.dilation == 1 && metrics.congestion == 1 && metrics.load == 1;
}

std::vector<std::size_t> numbers(const std::vector<NodeId>& nodes) {
  std::vector<std::size_t> plain;
  plain.reserve(nodes.size());
  for (const NodeId node : nodes) plain.push_back(index(node));
  return plain;
}

}  // namespace

TEST_CASE("Gray codes embed lines and rings and meshes and tori in a hypercube") {
  const Topology cube = Topology::hypercube(3);
  const std::vector<std::size_t> gray{0, 1, 3, 2, 6, 7, 5, 4};
  CHECK(numbers(embed(GuestGraph::parse("ring:8"), cube).nodes) == gray);
  CHECK(numbers(place_ranks("gray", cube)) == gray);
  for (const auto* guest :
       {"line:64", "ring:64", "mesh:4x16", "torus:8x8", "torus:4x4x4", "line:37", "line:35",
        "ring:42", "mesh:5x7", "torus:6x4", "hypercube:5"}) {
    INFO(guest);
    CHECK(is_perfect(built_in(guest, "hypercube:6")));
  }
  CHECK(built_in("ring:16", "hypercube:6").expansion == 4);
  // A hypercube has no cycle of odd length.
  for (int odd = 3; odd < 32; odd += 2) {
    CHECK(built_in("ring:" + std::to_string(odd), "hypercube:5").dilation == 2);
  }
}

TEST_CASE("A tree in a hypercube has one leaf on each node") {
  const auto nodes = embed(GuestGraph::parse("tree:3"), Topology::hypercube(3)).nodes;
  CHECK(numbers(nodes) == std::vector<std::size_t>{0, 0, 1, 0, 2, 1, 3, 0, 4, 2, 6, 1, 5, 3, 7});
  const auto metrics = built_in("tree:5", "hypercube:5");
  CHECK(metrics.dilation == 1);
  CHECK(metrics.congestion == 1);
  CHECK(metrics.load == 6);
  CHECK(metrics.expansion == 32.0 / 63);
}

TEST_CASE("The snake visits every node by direct links and closes wherever a cycle exists") {
  for (const std::string kind : {"mesh", "torus"}) {
    for (int code = 0; code < 5 * 5 * 4; ++code) {
      const std::vector sides{1 + code % 5, 1 + code / 5 % 5, 1 + code / 25};
      const Topology host = kind == "mesh" ? Topology::mesh(sides) : Topology::torus(sides);
      if (host.size() < 3) continue;
      INFO(host.name());
      const std::string size = std::to_string(host.size());
      CHECK(is_perfect(built_in("line:" + size, host.name())));
      const bool is_line = std::count(sides.begin(), sides.end(), 1) == 2;
      const bool has_cycle = kind == "torus" || (host.size() % 2 == 0 && !is_line);
      CHECK(is_perfect(built_in("ring:" + size, host.name())) == has_cycle);
    }
  }
}

TEST_CASE("Metrics are computed for any mapping") {
  const Topology line = Topology::mesh({4});
  const auto folded =
      measure_embedding(GuestGraph::parse("ring:4"), line,
                        std::vector{node_at(0), node_at(3), node_at(0), node_at(2)});
  CHECK(folded.dilation == 3);
  CHECK(folded.congestion == 4);
  CHECK(folded.load == 2);
  CHECK(folded.expansion == 1);

  const Topology cube = Topology::hypercube(6);
  CHECK(measure_embedding(GuestGraph::parse("ring:64"), cube, place_ranks("identity", cube))
            .dilation == 6);
}

TEST_CASE("Impossible embeddings and placements are refused") {
  for (const auto* guest : {"ring", "ring:0", "ring:4x4", "star:3", "tree:40", "mesh:x"}) {
    CHECK_THROWS_AS(GuestGraph::parse(guest), BadInput);
  }
  CHECK_THROWS_AS(built_in("ring:17", "mesh:4x4"), BadInput);
  CHECK_THROWS_AS(built_in("mesh:3x5", "hypercube:4"), BadInput);
  CHECK_THROWS_AS(built_in("tree:2", "mesh:4x4"), BadInput);
  CHECK_THROWS_AS(built_in("tree:4", "hypercube:3"), BadInput);
  const Topology cube = Topology::hypercube(2);
  const GuestGraph pair = GuestGraph::parse("line:2");
  CHECK_THROWS_AS(measure_embedding(pair, cube, std::vector{node_at(0)}), BadInput);
  CHECK_THROWS_AS(measure_embedding(pair, cube, std::vector{node_at(0), node_at(4)}), BadInput);
  for (const auto* placement : {"tree:1", "spiral", ""}) {
    CHECK_THROWS_AS(place_ranks(placement, cube), BadInput);
  }
}
