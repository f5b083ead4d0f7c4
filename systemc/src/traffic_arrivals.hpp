#pragma once

#include <span>
#include <vector>

#include "wormfold/traffic.hpp"

namespace wormfold {

/// Flits of synthetic traffic that have reached their nodes. Ports may run in any thread, so they
/// leave them here, and the source sees them in one thread and one order.
class TrafficArrivals {
 public:
  void add(NodeId node, const hw::Placement& placement, std::span<const std::byte> flit) {
    arrivals_.push_back({node, placement, flit.size()});
    bytes_.insert(bytes_.end(), flit.begin(), flit.end());
  }

  void hand_to(TrafficSource& source, Cycles now) {
    const std::byte* flit = bytes_.data();
    for (const auto& [node, placement, size] : arrivals_) {
      source.receive(node, placement, {flit, size}, now);
      flit += size;
    }
    arrivals_.clear();
    bytes_.clear();
  }

 private:
  struct Arrival {
    NodeId node;
    hw::Placement placement;
    std::size_t size;
  };

  std::vector<Arrival> arrivals_;
  std::vector<std::byte> bytes_;
};

}  // namespace wormfold
