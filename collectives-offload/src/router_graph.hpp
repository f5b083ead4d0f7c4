// The network as the searches for trees and chains see it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace wormfold::planning {

inline constexpr int kNone = -1;
inline constexpr int kUnreachable = 1 << 28;

/// One direction of a link.
struct Hop {
  int from = kNone;
  int port = kNone;
};

struct RouterGraph {
  int ports;
  /// The router behind each port of each router, or kNone.
  std::span<const int> neighbors;
  /// How many more rules each router can take.
  std::vector<int> room;
  /// A bit for each port that a search must leave alone.
  std::vector<std::uint16_t> closed_ports = std::vector<std::uint16_t>(room.size());

  [[nodiscard]] int size() const { return static_cast<int>(room.size()); }
  [[nodiscard]] int link(Hop hop) const { return hop.from * ports + hop.port; }
  [[nodiscard]] int across(Hop hop) const { return neighbors[link(hop)]; }

  /// Calls `visit(neighbor, port)` for each open link.
  template <typename Visit>
  void for_each_neighbor(int router, Visit visit) const {
    for (int port = 0; port < ports; ++port) {
      const int next = across({router, port});
      if (next != kNone && (closed_ports[router] >> port & 1) == 0) visit(next, port);
    }
  }
};

/// The state of a cheapest-path search. Starting another one costs nothing per router.
class Frontier {
 public:
  struct Label {
    int cost = 0;
    int links = 0;
    Hop arrival;
  };

  explicit Frontier(int routers) : labels_(routers), reached_in_(routers), settled_in_(routers) {}

  void start(int router) {
    ++search_;
    queue_.clear();
    offer(router, {}, 0);
  }

  /// Keeps `label` if it is the cheapest way to `router` so far. Lower priorities come out first,
  /// and of equal ones the longest path, which is the nearest to its goal.
  void offer(int router, const Label& label, int priority) {
    if (settled_in_[router] == search_) return;
    if (reached_in_[router] == search_ && labels_[router].cost <= label.cost) return;
    reached_in_[router] = search_;
    labels_[router] = label;
    queue_.emplace_back(priority, -label.links, work_++, router);
    std::ranges::push_heap(queue_, std::greater{});
  }

  /// The next router whose label is final, or kNone.
  int next() {
    while (!queue_.empty()) {
      std::ranges::pop_heap(queue_, std::greater{});
      const int router = std::get<3>(queue_.back());
      queue_.pop_back();
      if (std::exchange(settled_in_[router], search_) != search_) return router;
    }
    return kNone;
  }

  [[nodiscard]] const Label& label(int router) const { return labels_[router]; }
  /// The hops that led to `router`, the last one first.
  [[nodiscard]] std::vector<Hop> path_back_from(int router) const {
    std::vector<Hop> path;
    for (; labels_[router].links > 0; router = path.back().from) {
      path.push_back(labels_[router].arrival);
    }
    return path;
  }
  /// Labels kept in all searches so far.
  [[nodiscard]] int work() const { return work_; }

 private:
  std::vector<Label> labels_;
  std::vector<int> reached_in_;
  std::vector<int> settled_in_;
  std::vector<std::tuple<int, int, int, int>> queue_;
  int search_ = 0;
  int work_ = 0;
};

}  // namespace wormfold::planning
