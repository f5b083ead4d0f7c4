#include "wormfold/group.hpp"

#include <mutex>

#include "group_layout.hpp"
#include "wormfold/embedding.hpp"

namespace wormfold {
namespace {

std::shared_ptr<const GroupLayout> shared_layout(const Topology& topology,
                                                 std::vector<NodeId> nodes) {
  static std::mutex mutex;
  static std::vector<std::weak_ptr<const GroupLayout>> layouts;
  const std::scoped_lock lock{mutex};
  std::erase_if(layouts, [](const auto& layout) { return layout.expired(); });
  for (const auto& candidate : layouts) {
    auto layout = candidate.lock();
    if (layout && layout->nodes == nodes && layout->topology == topology) return layout;
  }
  auto layout = std::make_shared<const GroupLayout>(topology, std::move(nodes));
  layouts.push_back(layout);
  return layout;
}

}  // namespace

Group::Group(Machine machine, std::vector<NodeId> nodes)
    : machine_{std::move(machine)}, layout_{shared_layout(topology(), std::move(nodes))} {}

Group::Group(const Machine& machine)
    : Group{machine, place_ranks("identity", machine.network.topology)} {}

const std::vector<NodeId>& Group::nodes() const {
  return layout_->nodes;
}

int Group::distance(int from, int to) const {
  return topology().distance(nodes()[from], nodes()[to]);
}

const std::vector<int>& Group::ring() const {
  return layout_->ring;
}

int Group::ring_position(int rank) const {
  return layout_->ring_position[rank];
}

}  // namespace wormfold
