// A range of nodes and the wires that leave them: what one thread steps.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <span>
#include <vector>

#include "verilated_node.hpp"
#include "verilated_probes.hpp"
#include "wormfold/node_set.hpp"

namespace wormfold {

/// What is on the wires from one region to one region, for one cycle.
struct alignas(kCacheLine) Wires {
  std::vector<Signal> signals;
};

/// Wires are kept in a ring of slots, one for each cycle. While a region fills one slot, the others
/// read only an older one, so regions can step side by side.
struct Slots {
  std::size_t arriving = 0;
  std::size_t leaving = 0;
};

class Region {
 public:
  /// `region_of` has the region of every node, in ascending order.
  Region(VerilatedContext& context, const Wiring& wiring, std::span<const std::uint8_t> region_of,
         std::size_t number, std::size_t regions, std::size_t slots)
      : number_{number},
        regions_{regions},
        first_(std::ranges::lower_bound(region_of, number) - region_of.begin()),
        damage_{wiring.damage},
        sent_(slots * regions) {
    for (std::uint32_t n = first_; n < region_of.size() && region_of[n] == number; ++n) {
      nodes_.emplace_back(context, wiring, n);
      auto& links = links_.emplace_back();
      std::ranges::transform(wiring.far_ends[n], links.begin(), [&](Wiring::End end) {
        return Link{end, region_of[end.node]};
      });
    }
    awake_ = NodeSet{nodes_.size()};
  }

  [[nodiscard]] NodeRange nodes() const {
    return {first_, first_ + static_cast<std::uint32_t>(nodes_.size())};
  }
  [[nodiscard]] const VerilatedNode& node(std::uint32_t n) const { return nodes_[n - first_]; }
  [[nodiscard]] const VcTally& tally(std::uint32_t n) const { return tallies_[n - first_]; }
  [[nodiscard]] bool busy() const { return any_awake_ || signals_ != 0; }
  /// The nodes that the last edge clocked.
  [[nodiscard]] std::size_t clocked() const { return clocked_; }
  [[nodiscard]] std::span<const std::uint32_t> offering() const { return offering_; }
  [[nodiscard]] std::uint64_t link_flits() const { return link_flits_; }
  [[nodiscard]] LinkErrors link_errors() const { return link_errors_; }
  [[nodiscard]] std::optional<Wiring::End> dead_end() const { return dead_end_; }

  /// By the region reached.
  std::span<Wires> sent(std::size_t slot) { return {&sent_[slot * regions_], regions_}; }

  void count_vcs(const VcTally& empty) { tallies_.assign(nodes_.size(), empty); }

  void drive(std::uint32_t n, const HostInputs& inputs) {
    nodes_[n - first_].drive(inputs);
    note_need(n - first_);
  }

  /// Puts what arrives in this cycle on the nodes' pins.
  void deliver(std::span<Region> all, Slots slots) {
    for (Region& from : all) {
      for (const Signal& signal : from.sent(slots.arriving)[number_].signals) {
        nodes_[signal.to.node - first_].take(signal);
        note_need(signal.to.node - first_);
        if (!kRetry) link_flits_ += is_flit(signal.tag) ? 1 : 0;
      }
    }
    for (const Wires& wires : sent(slots.arriving)) signals_ -= wires.signals.size();
  }

  /// The edge that ends `cycle`, for the nodes that need it.
  void clock(std::uint64_t cycle, Slots slots) {
    const auto leaving = sent(slots.leaving);
    for (Wires& wires : leaving) wires.signals.clear();
    any_awake_ = false;
    clocked_ = 0;
    offering_.clear();
    awake_.drain([&](std::uint32_t at) {
      if (!tallies_.empty()) tallies_[at].book(nodes_[at], cycle + 1);
      clock_node(at, leaving);
    });
    for (Wires& wires : leaving) {
      signals_ += wires.signals.size();
      if (damage_) damage(wires, cycle + 1);
    }
  }

 private:
  struct Link {
    Wiring::End to;
    std::uint32_t region = 0;
  };

  void note_need(std::uint32_t at) {
    const bool needs_edge = nodes_[at].needs_edge();
    awake_.insert_if(needs_edge, at);
    any_awake_ |= needs_edge;
  }

  void clock_node(std::uint32_t at, std::span<Wires> leaving) {
    VerilatedNode& node = nodes_[at];
    node.pulse();
    ++clocked_;
    for (unsigned rest = node.sending_ports(); rest != 0; rest &= rest - 1) {
      const int port = std::countr_zero(rest);
      const Link& link = links_[at][port];
      Signal& signal = leaving[link.region].signals.emplace_back();
      signal.to = link.to;
      node.read(port, signal);
    }
    if (kRetry) count_retries(at);
    if (node.offers()) offering_.push_back(first_ + at);
    note_need(at);
  }

  void damage(Wires& wires, std::uint64_t cycle) {
    for (Signal& signal : wires.signals) {
      const LinkWires bits{signal.data, signal.tag, signal.credit, signal.frame};
      link_errors_.damaged += damage_(signal.to, cycle, bits) ? 1 : 0;
    }
  }

  void count_retries(std::uint32_t at) {
    const VerilatedNode& node = nodes_[at];
    for (std::uint32_t p = 0; p < kLinks; ++p) {
      const auto status = node.link_status(p);
      link_errors_.repeated += status.repeats ? 1 : 0;
      link_flits_ += is_flit(node.pins().link_tag_o[p]) && !status.repeats ? 1 : 0;
      if (status.dead && !dead_end_) dead_end_ = {first_ + at, p};
    }
  }

  // These do not change after set-up, so every thread may keep them in its cache.
  std::size_t number_;
  std::size_t regions_;
  std::uint32_t first_;
  decltype(Wiring::damage) damage_;
  std::vector<VerilatedNode> nodes_;
  std::vector<std::array<Link, kLinks>> links_;
  NodeSet awake_;
  std::vector<Wires> sent_;
  std::vector<VcTally> tallies_;

  alignas(kCacheLine) bool any_awake_ = false;
  std::size_t signals_ = 0;  // sent, and not yet arrived
  std::size_t clocked_ = 0;
  std::uint64_t link_flits_ = 0;
  std::vector<std::uint32_t> offering_;
  LinkErrors link_errors_;
  std::optional<Wiring::End> dead_end_;
};

}  // namespace wormfold
