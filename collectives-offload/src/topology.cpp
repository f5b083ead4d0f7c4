#include "wormfold/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>

#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

const std::vector<std::string_view>& kind_names() {
  static const std::vector<std::string_view> names{"mesh", "torus", "hypercube"};
  return names;
}

[[noreturn]] void refuse_spelling(std::string_view text) {
  throw BadInput{fmt::format(
      "cannot read the topology '{}'; write it like mesh:8x8, torus:4x4x4 or hypercube:6", text)};
}

std::vector<int> parse_sizes(std::string_view sizes, std::string_view text) {
  std::vector<int> values;
  const char* const end = sizes.data() + sizes.size();
  for (const char* next = sizes.data();; ++next) {
    const auto [stop, error] = std::from_chars(next, end, values.emplace_back());
    if (error != std::errc{}) refuse_spelling(text);
    if (stop == end) return values;
    if (*stop != 'x' && *stop != 'X') refuse_spelling(text);
    next = stop;
  }
}

}  // namespace

Topology::Topology(Kind kind, std::vector<int> radices)
    : kind_{kind}, radices_{std::move(radices)} {
  if (kind != Kind::hypercube && (dims() < 1 || dims() > kMaxGridDims)) {
    throw BadInput{fmt::format("{} has {} dimensions; a mesh or torus has 1 to {}", name(), dims(),
                               kMaxGridDims)};
  }
  for (const int radix : radices_) {
    if (radix < 1) throw BadInput{fmt::format("{} has a side of less than 1 node", name())};
    strides_.push_back(static_cast<int>(size_));
    size_ *= static_cast<std::size_t>(radix);
    if (size_ > kMaxNodes) {
      throw BadInput{fmt::format("{} is past the limit of {} nodes", name(), kMaxNodes)};
    }
  }
}

Topology Topology::mesh(std::vector<int> radices) {
  return {Kind::mesh, std::move(radices)};
}

Topology Topology::torus(std::vector<int> radices) {
  return {Kind::torus, std::move(radices)};
}

Topology Topology::hypercube(int dims) {
  if (dims < 0 || dims > hw::kMaxDims) {
    throw BadInput{fmt::format("hypercube:{} is out of range; give its dimensions, 0 to {}", dims,
                               hw::kMaxDims)};
  }
  return {Kind::hypercube, std::vector<int>(dims, 2)};
}

Topology Topology::parse(std::string_view text) {
  const auto colon = text.find(':');
  if (colon == std::string_view::npos) refuse_spelling(text);
  const auto kind = static_cast<Kind>(choose_name("topology", text.substr(0, colon), kind_names()));
  auto sizes = parse_sizes(text.substr(colon + 1), text);
  if (kind != Kind::hypercube) return {kind, std::move(sizes)};
  if (sizes.size() != 1) refuse_spelling(text);
  return hypercube(sizes.front());
}

std::string Topology::name() const {
  if (kind_ == Kind::hypercube) return fmt::format("hypercube:{}", dims());
  return fmt::format("{}:{}", kind_names()[static_cast<int>(kind_)], fmt::join(radices_, "x"));
}

int Topology::coordinate(NodeId node, int dim) const {
  return static_cast<int>(node) / strides_[dim] % radices_[dim];
}

NodeId Topology::with_coordinate(NodeId node, int dim, int value) const {
  return node_at(static_cast<int>(node) + (value - coordinate(node, dim)) * strides_[dim]);
}

int Topology::distance(NodeId from, NodeId to) const {
  int links = 0;
  for (int dim = 0; dim < dims(); ++dim) {
    const int direct = std::abs(coordinate(from, dim) - coordinate(to, dim));
    links += kind_ == Kind::torus ? std::min(direct, radices_[dim] - direct) : direct;
  }
  return links;
}

std::vector<NodeId> Topology::route(NodeId from, NodeId to, bool ties_go_down) const {
  std::vector<NodeId> path{from};
  for (int dim = 0; dim < dims(); ++dim) {
    const int radix = radices_[dim];
    const int goal = coordinate(to, dim);
    int here = coordinate(from, dim);
    const int direct = std::abs(goal - here);
    bool up = goal > here;
    if (kind_ == Kind::torus && 2 * direct >= radix) up = 2 * direct == radix ? !ties_go_down : !up;
    while (here != goal) {
      here = (here + (up ? 1 : radix - 1)) % radix;
      path.push_back(with_coordinate(path.back(), dim, here));
    }
  }
  return path;
}

std::optional<NodeId> Topology::neighbor(NodeId node, int port) const {
  if (kind_ == Kind::hypercube) return node_at(index(node) ^ (std::size_t{1} << port));
  const int dim = port / 2;
  const int radix = radices_[dim];
  const int next = coordinate(node, dim) + (port % 2 == 0 ? 1 : -1);
  const bool past_edge = next < 0 || next == radix;
  if (radix == 1 || (past_edge && kind_ == Kind::mesh)) return std::nullopt;
  return with_coordinate(node, dim, (next + radix) % radix);
}

unsigned Topology::address(NodeId node) const {
  unsigned packed = 0;
  for (int dim = 0; dim < dims(); ++dim) packed |= coordinate(node, dim) << address_shift(dim);
  return packed;
}

int Topology::address_shift(int dim) const {
  int shift = 0;
  for (int lower = 0; lower < dim; ++lower) {
    shift += static_cast<int>(std::bit_width(static_cast<unsigned>(radices_[lower] - 1)));
  }
  return shift;
}

}  // namespace wormfold
