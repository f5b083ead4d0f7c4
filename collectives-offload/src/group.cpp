#include "wormfold/group.hpp"

#include "group_layout.hpp"
#include "wormfold/embedding.hpp"

namespace wormfold {

Group::Group(Machine machine, std::vector<NodeId> nodes)
    : machine_{std::move(machine)},
      layout_{std::make_shared<const GroupLayout>(topology(), std::move(nodes))} {}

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
