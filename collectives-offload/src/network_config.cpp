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

void validate_link_faults(const NetworkConfig& config) {
  if (!(config.link_error_rate >= 0 && config.link_error_rate <= 1)) {
    throw BadInput{fmt::format("link-error-rate is {}; it must be 0 to 1", config.link_error_rate)};
  }
  if (config.has_link_faults() && !config.has_link_retry()) {
    throw BadInput{"link-retry is off, but link-error-rate and dead-link need it"};
  }
  if (!config.dead_link) return;
  const auto& ends = *config.dead_link;
  const auto exists = [&](NodeId node) { return index(node) < config.topology.size(); };
  if (ends.size() != 2 || !std::ranges::all_of(ends, exists) ||
      config.topology.distance(ends[0], ends[1]) != 1) {
    throw BadInput{fmt::format("dead-link must be two nodes that are neighbors on {}",
                               config.topology.name())};
  }
}

}  // namespace

int NetworkConfig::retry_window() const {
  // A LUT RAM is this deep anyway, and so most link delays share one build.
  constexpr unsigned kLeast = 32;
  const auto round_trip = static_cast<unsigned>(2 * link_delay() + link_cycles_per_flit + 2);
  return has_link_retry() ? static_cast<int>(std::bit_ceil(std::max(kLeast, round_trip))) : 0;
}

std::vector<int> NetworkConfig::dimensions_in_order() const {
  if (!dimension_order.empty()) return dimension_order;
  std::vector<int> lowest_first(topology.dims());
  std::iota(lowest_first.begin(), lowest_first.end(), 0);
  return lowest_first;
}

void NetworkConfig::validate_for_hosts() const {
  validate();
  if (longest_packet() < 2) {
    throw BadInput{"packet-flits is 1; messages need at least 2, a head and a payload flit"};
  }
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
  validate_link_faults(*this);
  require_range("threads", threads, 1, 32);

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
