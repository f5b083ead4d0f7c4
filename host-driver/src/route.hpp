// Which way a collective goes.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "wormfold/broadcast_protocol.hpp"
#include "wormfold/call.hpp"
#include "wormfold/request.hpp"

namespace wormfold {
class Group;
}  // namespace wormfold

namespace wormfold::driver {

class Fabric;
class Schedules;
struct SharedGroup;

using paths::kAuto;
using paths::kOffload;
using paths::kPreferOffload;
using paths::kSoftware;

struct Route {
  /// Null for offload, and for a protocol.
  std::shared_ptr<Schedules> schedules;
  /// How many of the group's trees an offloaded call starts on.
  std::size_t stripes = 1;
  Path path;
  std::optional<BroadcastProtocol> protocol;
};

/// Throws BadInput unless it is one of the four above, a protocol, or some collective's algorithm.
void validate_algorithm_name(std::string_view algorithm);
/// Throws what `choose_route` would on hardware built as the group describes, with channels free.
void validate_route(const Group& group, const Call& call, std::string_view algorithm);
bool may_offload(std::string_view algorithm);

/// Takes channels if it chooses offload. Throws BadInput if `algorithm` cannot serve the call.
/// Estimates include `first_step`, the cycles of a step before this one.
Route choose_route(Fabric& fabric, SharedGroup& group, const Call& call, std::string_view algorithm,
                   double first_step);
/// What the cost model expects of `call` on a route that it chose, or that offloads.
double expected_cycles(const Group& group, const Call& call, const Route& route);

}  // namespace wormfold::driver
