// Laying a pattern of communication (the guest) onto a network (the host).
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wormfold/topology.hpp"

namespace wormfold {

struct GuestGraph {
  enum class Kind { grid, tree, custom };

  Kind kind = Kind::custom;
  std::string name;
  std::size_t nodes = 0;
  /// Each edge once, in either direction.
  std::vector<std::pair<int, int>> edges;
  /// A grid's sides. Its nodes are numbered as a network's are.
  std::vector<int> sides;

  /// "line:8", "ring:16", "mesh:4x8", "torus:4x4", "hypercube:3", or "tree:3": the complete binary
  /// tree with 2^3 leaves, in which node i has the children 2i + 1 and 2i + 2. Throws BadInput.
  static GuestGraph parse(std::string_view text);
};

/// The host node of each guest node, and how it was found.
struct Embedding {
  std::string method;
  std::vector<NodeId> nodes;
};

/// A line, ring, mesh or torus into a hypercube by Gray codes; a tree into a hypercube, one leaf to
/// a node; a line or ring into a mesh or torus as a snake. Throws BadInput for any other pair, and
/// for a host that is too small.
Embedding embed(const GuestGraph& guest, const Topology& host);

struct EmbeddingMetrics {
  /// The most links that one guest edge spans.
  int dilation = 0;
  /// The most guest edges on one link, with dimension-order routes.
  int congestion = 0;
  /// Host nodes over guest nodes.
  double expansion = 0;
  /// The most guest nodes on one host node.
  int load = 0;
};

/// For any mapping. Throws BadInput unless it gives each guest node a node of the host.
EmbeddingMetrics measure_embedding(const GuestGraph& guest, const Topology& host,
                                   std::span<const NodeId> mapping);

/// Every node once, each next to the one before. The last is next to the first too, except on a
/// mesh that has no such cycle: a line, or one with an odd number of nodes.
std::vector<NodeId> embedded_ring(const Topology& host);

/// The node of each rank. `placement` is "identity", "ring" (also "gray" and "snake": the embedded
/// ring through all nodes), or a guest as `GuestGraph::parse` reads it, other than a tree.
std::vector<NodeId> place_ranks(std::string_view placement, const Topology& host);

}  // namespace wormfold
