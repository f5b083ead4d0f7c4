#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "host_port.hpp"
#include "traffic_arrivals.hpp"
#include "wormfold/fabric.hpp"
#include "wormfold/node_set.hpp"

namespace wormfold {

/// The host ports of one part of the fabric. A cycle touches nothing outside them and their nodes,
/// so it runs in that part's thread, and leaves here what concerns the rest of the model.
class alignas(kCacheLine) PortGroup {
 public:
  PortGroup(const NetworkConfig& config, NodeRange nodes, bool has_traffic, double stall_rate);
  PortGroup(const PortGroup&) = delete;
  PortGroup& operator=(const PortGroup&) = delete;

  HostPort& port(std::uint32_t node) { return *ports_[node - first_]; }
  void activate(std::uint32_t node) { active_.insert_if(true, node - first_); }

  /// One cycle of the active ports and of those in `offering`, in the order of their nodes.
  void cycle(Fabric& fabric, std::span<const std::uint32_t> offering) noexcept;

  // What the last cycle left.
  [[nodiscard]] bool moved() const { return moved_; }
  /// The nodes whose port has an event, or has finished a register access.
  [[nodiscard]] std::span<const std::uint32_t> with_news() const { return with_news_; }
  TrafficArrivals& arrivals() { return arrivals_; }
  [[nodiscard]] std::exception_ptr failure() const { return failure_; }

 private:
  /// Whether the port stays active.
  bool cycle_port(Fabric& fabric, std::uint32_t node);

  std::uint32_t first_;
  std::vector<std::unique_ptr<HostPort>> ports_;
  NodeSet active_;

  alignas(kCacheLine) bool moved_ = false;
  std::vector<std::uint32_t> with_news_;
  TrafficArrivals arrivals_;
  std::exception_ptr failure_;
};

}  // namespace wormfold
