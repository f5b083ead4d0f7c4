#include "wormfold/network_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

void require_range(std::string_view what, int value, int least, int most) {
  if (value < least || value > most) {
    throw BadInput{fmt::format("{} is {}; it must be {} to {}", what, value, least, most)};
  }
}

void require_power_of_two(std::string_view what, int value, int least, int most) {
  if (value < least || value > most || !std::has_single_bit(static_cast<unsigned>(value))) {
    throw BadInput{
        fmt::format("{} is {}; it must be a power of two from {} to {}", what, value, least, most)};
  }
}

int vcs_against_deadlock(const NetworkConfig& config) {
  const int ring_classes = config.topology.kind() == Topology::Kind::torus ? 2 : 1;
  if (config.routing == Routing::dor) return ring_classes;
  return config.routing == Routing::adaptive ? ring_classes + 1 : 2 * ring_classes;
}

}  // namespace

std::vector<int> NetworkConfig::dimensions_in_order() const {
  if (!dimension_order.empty()) return dimension_order;
  std::vector<int> lowest_first(topology.dims());
  std::iota(lowest_first.begin(), lowest_first.end(), 0);
  return lowest_first;
}

void NetworkConfig::validate() const {
  require_range("vcs", vcs, 1, 1 << hw::kVcBits);
  require_range("vc-depth", vc_depth, 2, 64);
  require_power_of_two("flit-bits", flit_bits, 64, 512);
  require_range("packet-flits", longest_packet(), 1, 1024);
  require_range("link-latency", link_latency, 0, 1000);
  require_range("link-cycles-per-flit", link_cycles_per_flit, 1, 64);
  require_range("channels", channels, 1, 1 << hw::kChannelBits);
  require_power_of_two("channel-depth", channel_depth, 2, 256);

  if (const int needed = vcs_against_deadlock(*this); vcs < needed) {
    throw BadInput{fmt::format("{} routing on {} needs {} VCs to be free of deadlock; vcs is {}",
                               name_of(routing), topology.name(), needed, vcs)};
  }
  if (switching != Switching::wormhole && longest_packet() > vc_depth) {
    throw BadInput{fmt::format(
        "{} switching needs a packet to fit a buffer, but packet-flits is {} and vc-depth is {}",
        name_of(switching), longest_packet(), vc_depth)};
  }
  std::vector<int> all_dims(topology.dims());
  std::iota(all_dims.begin(), all_dims.end(), 0);
  if (!dimension_order.empty() && !std::ranges::is_permutation(dimension_order, all_dims)) {
    throw BadInput{fmt::format("dimension-order is {}; on {} it must be an order of {}",
                               fmt::join(dimension_order, ","), topology.name(),
                               fmt::join(all_dims, ","))};
  }
}

}  // namespace wormfold
