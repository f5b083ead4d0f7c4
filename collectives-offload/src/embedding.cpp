#include "wormfold/embedding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"
#include "wormfold/suggestion.hpp"

namespace wormfold {
namespace {

std::size_t gray(std::size_t position) {
  return position ^ (position >> 1);
}

/// A path through a grid that turns back at every edge. With all sides 2, it is the Gray code.
std::vector<std::size_t> snake(std::span<const int> sides) {
  std::vector<std::size_t> path{0};
  for (const int side : sides) {
    const std::size_t layer = path.size();
    for (int level = 1; level < side; ++level) {
      for (std::size_t i = 0; i < layer; ++i) path.push_back(path[level * layer - 1 - i] + layer);
    }
  }
  return path;
}

/// A cycle through `rows` x `columns` places, as (row, column): a snake over all columns but the
/// first, and back along that one. It closes if the rows are even in number, or wrap around.
std::vector<std::pair<std::size_t, std::size_t>> comb(std::size_t rows, std::size_t columns) {
  std::vector<std::pair<std::size_t, std::size_t>> cycle{{0, 0}};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 1; i < columns; ++i) cycle.emplace_back(row, row % 2 ? columns - i : i);
  }
  for (std::size_t row = rows - 1; row > 0; --row) cycle.emplace_back(row, 0);
  return cycle;
}

std::vector<std::size_t> grid_cycle(const Topology& host) {
  std::vector<int> sides = host.radices();
  std::erase(sides, 1);
  const bool plain_snake_closes =
      host.kind() == Topology::Kind::hypercube ||
      (sides.size() > 1 && host.kind() == Topology::Kind::torus && sides.back() % 2 == 0);
  if (sides.size() < 2 || plain_snake_closes) return snake(sides);

  // The first dimension against a snake through all the others.
  const auto width = static_cast<std::size_t>(sides.front());
  const auto others = snake(std::span{sides}.subspan(1));
  const bool turn = others.size() % 2 == 1 && width % 2 == 0;
  std::vector<std::size_t> cycle;
  for (const auto& [row, column] : turn ? comb(width, others.size()) : comb(others.size(), width)) {
    cycle.push_back(turn ? row + width * others[column] : column + width * others[row]);
  }
  return cycle;
}

GuestGraph grid_guest(const Topology& shape) {
  GuestGraph guest{.kind = GuestGraph::Kind::grid, .nodes = shape.size(), .sides = shape.radices()};
  for (std::size_t node = 0; node < shape.size(); ++node) {
    for (int dim = 0; dim < shape.dims(); ++dim) {
      const int side = shape.radices()[dim];
      const int next = shape.coordinate(node_at(node), dim) + 1;
      if (next == side && (shape.kind() != Topology::Kind::torus || side < 3)) continue;
      guest.edges.emplace_back(node, index(shape.with_coordinate(node_at(node), dim, next % side)));
    }
  }
  return guest;
}

GuestGraph tree_guest(std::size_t leaves) {
  GuestGraph guest{.kind = GuestGraph::Kind::tree, .nodes = 2 * leaves - 1};
  for (std::size_t node = 1; node < guest.nodes; ++node) {
    guest.edges.emplace_back((node - 1) / 2, node);
  }
  return guest;
}

[[noreturn]] void refuse_small_host(const GuestGraph& guest, const Topology& host,
                                    std::size_t needed) {
  throw BadInput{fmt::format("{} needs {} nodes, but {} has {}", guest.name, needed, host.name(),
                             host.size())};
}

Embedding by_gray_codes(const GuestGraph& guest, const Topology& host) {
  std::vector<NodeId> nodes{NodeId{}};
  std::size_t span = 1;
  for (const std::size_t side : guest.sides) {
    const std::size_t codes = std::bit_ceil(side);
    const std::size_t layer = nodes.size();
    for (std::size_t level = 1; level < side; ++level) {
      // The code is reflected, so a shorter ring of even length closes if it skips the middle.
      const std::size_t code =
          gray(level < (side + 1) / 2 ? level : level + (codes - side) / 2 * 2);
      for (std::size_t i = 0; i < layer; ++i)
        nodes.push_back(node_at(index(nodes[i]) + code * span));
    }
    span *= codes;
  }
  if (span > host.size()) refuse_small_host(guest, host, span);
  return {guest.sides.size() == 1 ? "Gray code" : "a Gray code per coordinate", std::move(nodes)};
}

Embedding tree_in_hypercube(const GuestGraph& guest, const Topology& host) {
  if (const std::size_t leaves = (guest.nodes + 1) / 2; leaves > host.size()) {
    refuse_small_host(guest, host, leaves);
  }
  std::vector<NodeId> nodes(guest.nodes);
  for (std::size_t node = 1; node < guest.nodes; ++node) {
    const std::size_t flip = node % 2 == 0 ? std::bit_floor(node + 1) / 2 : 0;
    nodes[node] = node_at(index(nodes[(node - 1) / 2]) ^ flip);
  }
  return {"one leaf per node", std::move(nodes)};
}

}  // namespace

GuestGraph GuestGraph::parse(std::string_view text) {
  // Each guest has the size of a network that is spelled the same way.
  static const std::vector<std::string_view> kinds{"line",  "ring",      "mesh",
                                                   "torus", "hypercube", "tree"};
  constexpr std::array networks{"mesh", "torus", "mesh", "torus", "hypercube", "hypercube"};
  const auto colon = std::min(text.find(':'), text.size());
  const std::size_t kind = choose_name("guest", text.substr(0, colon), kinds);
  const auto shape = [&] {
    try {
      return Topology::parse(fmt::format("{}{}", networks.at(kind), text.substr(colon)));
    } catch (const BadInput&) {
      throw BadInput{fmt::format(
          "cannot use the guest '{}'; write it like ring:16, mesh:4x8 or tree:3, with 1 to {} "
          "nodes or leaves",
          text, Topology::kMaxNodes)};
    }
  }();
  if ((kinds[kind] == "line" || kinds[kind] == "ring") && shape.dims() != 1) {
    throw BadInput{fmt::format("the guest '{}' takes one length, as in ring:16", text)};
  }
  GuestGraph guest = kinds[kind] == "tree" ? tree_guest(shape.size()) : grid_guest(shape);
  guest.name = text;
  return guest;
}

Embedding embed(const GuestGraph& guest, const Topology& host) {
  if (host.kind() == Topology::Kind::hypercube) {
    if (guest.kind == GuestGraph::Kind::tree) return tree_in_hypercube(guest, host);
    if (guest.kind == GuestGraph::Kind::grid) return by_gray_codes(guest, host);
  }
  if (guest.sides.size() != 1) {
    throw BadInput{fmt::format(
        "no embedding of {} into {} is built in: lines and rings go into any network, and meshes, "
        "tori and trees into a hypercube",
        guest.name, host.name())};
  }
  if (guest.nodes > host.size()) refuse_small_host(guest, host, guest.nodes);
  auto nodes = embedded_ring(host);
  nodes.resize(guest.nodes);
  return {"snake", std::move(nodes)};
}

EmbeddingMetrics measure_embedding(const GuestGraph& guest, const Topology& host,
                                   std::span<const NodeId> mapping) {
  if (mapping.size() != guest.nodes || mapping.empty()) {
    throw BadInput{fmt::format("the mapping has {} entries, but {} has {} nodes", mapping.size(),
                               guest.name, guest.nodes)};
  }
  EmbeddingMetrics metrics{.expansion =
                               static_cast<double>(host.size()) / static_cast<double>(guest.nodes)};
  std::vector<int> on_node(host.size());
  for (const NodeId node : mapping) {
    if (index(node) >= host.size()) {
      throw BadInput{fmt::format("the mapping names node {}, but the nodes of {} are 0 to {}",
                                 index(node), host.name(), host.size() - 1)};
    }
    metrics.load = std::max(metrics.load, ++on_node[index(node)]);
  }
  std::map<std::pair<NodeId, NodeId>, int> on_link;
  for (const auto& [from, to] : guest.edges) {
    if (std::min(from, to) < 0 || std::max(from, to) >= std::ssize(mapping)) {
      throw BadInput{fmt::format("the edge {}-{} is outside {}, whose nodes are 0 to {}", from, to,
                                 guest.name, guest.nodes - 1)};
    }
    const auto route = host.route(mapping[from], mapping[to]);
    metrics.dilation = std::max(metrics.dilation, static_cast<int>(route.size()) - 1);
    for (std::size_t hop = 1; hop < route.size(); ++hop) {
      metrics.congestion =
          std::max(metrics.congestion, ++on_link[std::minmax(route[hop - 1], route[hop])]);
    }
  }
  return metrics;
}

std::vector<NodeId> embedded_ring(const Topology& host) {
  std::vector<NodeId> ring;
  for (const std::size_t node : grid_cycle(host)) ring.push_back(node_at(node));
  // A ring that cannot close has one long edge. As the last, it is no part of a line.
  const auto gap = std::ranges::adjacent_find(
      ring, [&](NodeId from, NodeId to) { return host.distance(from, to) > 1; });
  if (gap != ring.end()) std::rotate(ring.begin(), gap + 1, ring.end());
  return ring;
}

std::vector<NodeId> place_ranks(std::string_view placement, const Topology& host) {
  if (placement.find(':') != std::string_view::npos) {
    const GuestGraph guest = GuestGraph::parse(placement);
    if (guest.kind == GuestGraph::Kind::tree) {
      throw BadInput{"a tree cannot place ranks, since it puts several on one node"};
    }
    return embed(guest, host).nodes;
  }
  if (placement == "ring" || placement == "gray" || placement == "snake")
    return embedded_ring(host);
  if (placement != "identity") {
    throw BadInput{fmt::format(
        "unknown placement '{}'; choose identity, ring, gray, snake, or a guest such as mesh:4x8{}",
        placement, did_you_mean(placement, {"identity", "ring", "gray", "snake"}))};
  }
  std::vector<NodeId> nodes(host.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) nodes[node] = node_at(node);
  return nodes;
}

}  // namespace wormfold
