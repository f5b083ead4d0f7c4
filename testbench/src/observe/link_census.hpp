#pragma once

#include <map>
#include <string>
#include <vector>

#include "wormfold/cli/value.hpp"
#include "wormfold/observer.hpp"

namespace wormfold {

/// What crossed each link in the measured cycles of each run. A run replaces one of the same name.
class LinkCensus : public Observer {
 public:
  /// For the report's script.
  [[nodiscard]] cli::Value::List runs() const;

  [[nodiscard]] Interest interest() const override { return {.pins = true}; }
  void announce(const std::string& name) override { name_ = name; }
  void begin(const NetworkConfig& config, Fabric& fabric) override;
  void measure(Cycles first, Cycles end) override;
  void flit(Cycles cycle, Wiring::End to, const hw::FlitTag& tag, std::uint64_t word) override;
  void end(Cycles last_edge) override;

 private:
  /// The collective flits from one rule to another.
  struct Stream {
    bool in_operation = false;
    /// It is part of a chain: a tree carries only a scan's header.
    bool scans = false;
  };

  struct Link {
    std::uint64_t flits = 0;
    /// By the two rules, packed.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Stream> streams;
  };

  struct Run {
    std::string name;
    Topology topology;
    /// At `node * ports + port` of the receiving end.
    std::vector<Link> links;
    CycleWindow measured;
    Cycles cycles = 0;
  };

  static cli::Fields describe(const Run& run);

  std::string name_;
  std::vector<Run> runs_;
};

}  // namespace wormfold
