// Who sends to whom in synthetic traffic. docs/traffic.md defines the patterns.
#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "wormfold/random.hpp"
#include "wormfold/topology.hpp"

namespace wormfold {

enum class Pattern { uniform, transpose, bitcomp, bitrev, shuffle, tornado, neighbor, hotspot };

template <>
inline constexpr std::array hw::names<Pattern>{
    std::pair{Pattern::uniform, std::string_view{"uniform"}},
    std::pair{Pattern::transpose, std::string_view{"transpose"}},
    std::pair{Pattern::bitcomp, std::string_view{"bitcomp"}},
    std::pair{Pattern::bitrev, std::string_view{"bitrev"}},
    std::pair{Pattern::shuffle, std::string_view{"shuffle"}},
    std::pair{Pattern::tornado, std::string_view{"tornado"}},
    std::pair{Pattern::neighbor, std::string_view{"neighbor"}},
    std::pair{Pattern::hotspot, std::string_view{"hotspot"}}};

struct Hotspots {
  /// A node that is named twice gets twice the share.
  std::vector<NodeId> nodes{NodeId{}};
  /// Of all packets. The rest are uniform.
  double fraction = 0.1;
};

/// A pattern on one topology. A packet goes to any node with the chance `uniform_share`, and
/// otherwise to one of its source's `targets`.
class Destinations {
 public:
  /// Throws BadInput if the pattern does not fit the topology.
  Destinations(const Topology& topology, Pattern pattern, const Hotspots& hotspots = {});

  [[nodiscard]] double uniform_share() const { return uniform_share_; }
  [[nodiscard]] bool is_permutation() const { return targets_.size() > 1; }
  [[nodiscard]] const std::vector<NodeId>& targets(NodeId source) const {
    return targets_[is_permutation() ? index(source) : 0];
  }

  NodeId draw(NodeId source, Random& random) const;

 private:
  std::size_t nodes_;
  double uniform_share_ = 0;
  std::vector<std::vector<NodeId>> targets_;  // for each source, or one list for all
};

}  // namespace wormfold
