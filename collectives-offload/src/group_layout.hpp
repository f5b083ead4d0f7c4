#pragma once

#include <any>
#include <functional>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>
#include <vector>

#include "wormfold/cost_model.hpp"
#include "wormfold/topology.hpp"

namespace wormfold {

/// What follows from a topology and the nodes of a group. All ranks share one, so a table that
/// takes O(p) to make is made once and not p times.
class GroupLayout {
 public:
  static constexpr int kNobody = -1;

  GroupLayout(Topology network, std::vector<NodeId> members);

  [[nodiscard]] int size() const { return static_cast<int>(nodes.size()); }
  /// Whether the group holds every combination of its coordinates.
  [[nodiscard]] bool is_grid() const;
  /// Links from a rank to the farthest one.
  [[nodiscard]] int eccentricity(int rank) const;
  /// Links between the farthest two ranks.
  [[nodiscard]] int diameter() const;

  /// The value that `make` gave when it was first asked for under this name and number. The name is
  /// a literal.
  template <typename Make>
  auto remember(std::string_view name, int number, const Make& make) const -> decltype(make())& {
    const std::scoped_lock lock{mutex_};
    std::any& slot = remembered_[{number, name}];
    if (!slot.has_value()) slot = make();
    return *std::any_cast<decltype(make())>(&slot);
  }

  /// Each rank sends to `partner(rank)`, which may be kNobody. Remembered likewise.
  [[nodiscard]] Traffic traffic(std::string_view name, int number,
                                const std::function<int(int)>& partner) const;
  /// Each rank sends to the one `offset` above it, round the end.
  [[nodiscard]] Traffic rotation(int offset) const;
  /// Each rank sends to the next on the embedded ring.
  [[nodiscard]] Traffic ring_traffic() const;

  Topology topology;
  std::vector<NodeId> nodes;
  /// By node; kNobody outside the group.
  std::vector<int> rank_at;
  std::vector<int> ring;
  std::vector<int> ring_position;
  /// The coordinates that occur in each dimension, in rising order.
  std::vector<std::vector<int>> coordinates;

 private:
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::pair<int, std::string_view>, std::any> remembered_;
};

/// `value` mod `size`, never negative.
constexpr int wrap(int value, int size) {
  return (value % size + size) % size;
}

}  // namespace wormfold
