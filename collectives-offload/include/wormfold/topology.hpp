#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "wormfold/hardware.hpp"
#include "wormfold/units.hpp"

namespace wormfold {

/// The shape of a network, and the port and address numbering that the RTL uses on it.
/// The factories throw BadInput for a shape that is impossible or past the limits.
class Topology {
 public:
  enum class Kind { mesh, torus, hypercube };

  static constexpr std::size_t kMaxNodes = std::size_t{1} << hw::kNodeBits;
  static constexpr int kMaxGridDims = 4;

  static Topology mesh(std::vector<int> radices);
  static Topology torus(std::vector<int> radices);
  static Topology hypercube(int dims);
  /// "mesh:8x8", "torus:16", "hypercube:6".
  static Topology parse(std::string_view text);

  [[nodiscard]] std::string name() const;
  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] int dims() const { return static_cast<int>(radices_.size()); }
  [[nodiscard]] const std::vector<int>& radices() const { return radices_; }

  [[nodiscard]] int coordinate(NodeId node, int dim) const;
  [[nodiscard]] NodeId with_coordinate(NodeId node, int dim, int value) const;
  /// Links on a shortest path.
  [[nodiscard]] int distance(NodeId from, NodeId to) const;
  /// The nodes that dimension-order routing visits, both ends included. Half-way round a ring, a
  /// node's packets go up and down in turn.
  [[nodiscard]] std::vector<NodeId> route(NodeId from, NodeId to, bool ties_go_down = false) const;

  /// Link ports of a router: 2d (up) and 2d + 1 (down) in dimension d, or d on a hypercube.
  [[nodiscard]] int ports() const { return kind_ == Kind::hypercube ? dims() : 2 * dims(); }
  /// Empty at the edge of a mesh and in a dimension of radix 1.
  [[nodiscard]] std::optional<NodeId> neighbor(NodeId node, int port) const;
  /// The port by which the neighbor behind `port` leads back.
  [[nodiscard]] int opposite(int port) const { return kind_ == Kind::hypercube ? port : port ^ 1; }

  /// The node's coordinates, packed as the routers read them.
  [[nodiscard]] unsigned address(NodeId node) const;
  /// Where the coordinate of `dim` starts in an address; `dims()` gives the address's width.
  [[nodiscard]] int address_shift(int dim) const;

  bool operator==(const Topology&) const = default;

 private:
  Topology(Kind kind, std::vector<int> radices);

  Kind kind_;
  std::vector<int> radices_;
  std::vector<int> strides_;
  std::size_t size_ = 1;
};

}  // namespace wormfold
