#include "wormfold/cluster.hpp"

#include <fmt/core.h>

#include "fabric.hpp"
#include "route.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/reproducible.hpp"

namespace wormfold {
namespace {

/// A message's pushed bytes are one transfer.
constexpr std::size_t kMaxBytesToPush = std::size_t{16} << 20;
constexpr std::size_t kMaxDatagramBytes = std::size_t{64} << 10;
/// Keeps sums of costs far from overflow.
constexpr Cycles kMaxHostCost = 1'000'000;

void require_at_most(std::string_view what, std::uint64_t value, std::uint64_t limit) {
  if (value > limit) throw BadInput{fmt::format("{} is {}; the limit is {}", what, value, limit)};
}

}  // namespace

void Cluster::validate(const NetworkConfig& network, const DriverConfig& driver,
                       const std::vector<NodeId>& nodes) {
  network.validate_for_hosts();
  require_at_most("host-startup", driver.costs.startup, kMaxHostCost);
  require_at_most("host-combine", driver.costs.combine, kMaxHostCost);
  require_at_most("bytes-to-push", driver.bytes_to_push, kMaxBytesToPush);
  require_at_most("pushed-buffer-bytes", driver.pushed_buffer_bytes, kMaxCallBytes);
  require_at_most("datagram-bytes", driver.datagram_bytes, kMaxDatagramBytes);
  if (driver.datagram_bytes == 0) throw BadInput{"datagram-bytes is 0; it must be at least 1"};
  if (!(driver.drop_rate >= 0 && driver.drop_rate <= 1)) {
    throw BadInput{fmt::format("drop-rate is {}; it must be 0 to 1", driver.drop_rate)};
  }
  driver::validate_algorithm_name(driver.algorithm);
  // A group refuses nodes that repeat or lie outside the network.
  if (!nodes.empty()) std::ignore = Group{{network, driver.costs, driver.bytes_to_push}, nodes};
}

void Cluster::validate_algorithm(const Group& group, const DriverConfig& driver, Call call) {
  // A reproducible sum travels as integers.
  if (driver.reproducible && reproducible::applies(call)) call.type = DataType::i64;
  driver::validate_route(group, call, driver.algorithm);
}

Cluster::Cluster(const NetworkConfig& network, const DriverConfig& driver,
                 std::vector<NodeId> nodes, CallListener* listener) {
  validate(network, driver, nodes);
  fabric_ = std::make_unique<driver::Fabric>(network, driver, std::move(nodes));
  fabric_->listener = listener;
}

Cluster::~Cluster() = default;

const std::vector<NodeId>& Cluster::nodes() const {
  return fabric_->world()->layout.nodes();
}

}  // namespace wormfold
