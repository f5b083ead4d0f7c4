#include "wormfold/topology.hpp"

#include <set>

#include "support/catch.hpp"
#include "wormfold/errors.hpp"

using namespace wormfold;

TEST_CASE("topologies read back from their names") {
  const std::string name = GENERATE("mesh:8x8", "mesh:16", "torus:4x4x4", "hypercube:6");
  CHECK(Topology::parse(name).name() == name);
  CHECK(Topology::parse("Mesh:3X5") == Topology::mesh({3, 5}));
}

TEST_CASE("impossible topologies are refused") {
  CHECK_THROWS_AS(Topology::parse(GENERATE("mesh", "mesh:", "mesh:0x4", "mesh:4x", "mesh:-2",
                                           "ring:4", "mesh:2x2x2x2x2", "mesh:100x100",
                                           "mesh:99999999999", "hypercube:13", "hypercube:2x2")),
                  BadInput);
}

TEST_CASE("links lead back, addresses are distinct and routes are shortest") {
  const auto topology =
      Topology::parse(GENERATE("mesh:3x5", "torus:4x3", "torus:2x1x5", "hypercube:4"));
  std::set<unsigned> addresses;
  for (std::size_t i = 0; i < topology.size(); ++i) {
    const NodeId node = node_at(i);
    addresses.insert(topology.address(node));
    for (int port = 0; port < topology.ports(); ++port) {
      if (const auto next = topology.neighbor(node, port)) {
        CHECK(topology.neighbor(*next, topology.opposite(port)) == node);
      }
    }
    const auto route = topology.route(node, node_at(7));
    CHECK(route.back() == node_at(7));
    CHECK(static_cast<int>(route.size()) == topology.distance(node, node_at(7)) + 1);
  }
  CHECK(addresses.size() == topology.size());
}
