#include <algorithm>
#include <array>
#include <bit>

#include "algorithms/butterfly.hpp"
#include "algorithms/families.hpp"

namespace wormfold {
namespace {

/// Passes blocks round a ring of `size` places until each place has them all.
template <typename BlockAt>
void circulate(ScheduleBuilder& s, int size, int place, int previous, int next,
               const BlockAt& block_at) {
  for (int step = 0; step < size - 1; ++step) {
    s.send(next, block_at(wrap(place - step, size)));
    s.receive(previous, block_at(wrap(place - step - 1, size)));
  }
}

/// The rank `steps` further along a dimension of a group that is a grid, round the end.
int along(const GroupLayout& layout, int rank, int dim, int steps) {
  const auto& used = layout.coordinates[dim];
  const NodeId node = layout.nodes[rank];
  const auto place = std::ranges::lower_bound(used, layout.topology.coordinate(node, dim));
  const int goal =
      used[wrap(static_cast<int>(place - used.begin()) + steps, static_cast<int>(used.size()))];
  return layout.rank_at[index(layout.topology.with_coordinate(node, dim, goal))];
}

void torus(ScheduleBuilder& s, const Blocks& all) {
  const GroupLayout& layout = s.group().layout();
  std::vector<int> by_node = layout.rank_at;
  std::erase(by_node, GroupLayout::kNobody);
  const int own = static_cast<int>(std::ranges::find(by_node, s.rank()) - by_node.begin());
  const Blocks grid = all.reordered(s.scratch(all.whole().bytes), by_node);
  s.copy(all[s.rank()], grid[own]);
  int width = 1;
  for (int dim = 0; dim < layout.topology.dims(); ++dim) {
    const int side = static_cast<int>(layout.coordinates[dim].size());
    const int first = own - own % (width * side);
    circulate(s, side, own / width % side, along(layout, s.rank(), dim, -1),
              along(layout, s.rank(), dim, 1), [&](int place) {
                return grid.range(first + place * width, first + (place + 1) * width);
              });
    width *= side;
  }
  unpack(s, grid.whole(), all, std::move(by_node));
}

Estimate torus_cost(const CostModel& model, double block) {
  const GroupLayout& layout = model.group.layout();
  Estimate total;
  for (int dim = 0; dim < layout.topology.dims(); ++dim) {
    const auto side = static_cast<double>(layout.coordinates[dim].size());
    const Traffic traffic =
        layout.traffic("along", dim, [&](int rank) { return along(layout, rank, dim, 1); })
            .in_turn();
    total += (side - 1) * model.message(block, traffic);
    block *= side;
  }
  return total;
}

std::string unless_grid(const Group& group, const Call& /*call*/) {
  return group.layout().is_grid() ? "" : "the group's nodes do not form whole rows and columns";
}

template <FirstPartner kFirst>
void doubling(ScheduleBuilder& s, const Blocks& all) {
  const Butterfly butterfly{s.ranks()};
  const int mate = butterfly.mate(s.rank());
  if (butterfly.is_seated(s.rank())) {
    if (mate != GroupLayout::kNobody) s.receive(mate, all[mate]);
    const Blocks by_seat = butterfly.by_seat(all);
    if (kFirst == FirstPartner::nearest) {
      gather_by_doubling(s, butterfly, by_seat, kFirst);
    } else {
      const int seat = butterfly.seat_of(s.rank());
      auto order = butterfly.reversed_seats();
      const Blocks reversed = by_seat.reordered(s.scratch(all.whole().bytes), order);
      s.copy(by_seat[seat], reversed[order[seat]]);
      gather_by_doubling(s, butterfly, reversed, kFirst);
      unpack(s, reversed.whole(), by_seat, std::move(order));
    }
  } else {
    s.send(mate, all[s.rank()]);
  }
  return_to_mate(s, butterfly, all.whole());
}

template <FirstPartner kFirst>
Estimate doubling_allgather_cost(const CostModel& model, double block) {
  const double bytes = block * model.group.size();
  return pair_message_cost(model, block) + doubling_cost(model, bytes, kFirst, CutBy::rank) +
         pair_message_cost(model, bytes);
}

void bruck(ScheduleBuilder& s, const Blocks& all) {
  auto order = rotated(s.ranks(), s.rank());
  const Blocks held = all.reordered(s.scratch(all.whole().bytes), order);
  s.copy(all[s.rank()], held[0]);
  for (int have = 1; have < s.ranks(); have *= 2) {
    const int more = std::min(have, s.ranks() - have);
    s.send_next(wrap(s.rank() - have, s.ranks()), held.range(0, more));
    s.receive(wrap(s.rank() + have, s.ranks()), held.range(have, have + more));
  }
  unpack(s, held.whole(), all, std::move(order));
}

Estimate bruck_cost(const CostModel& model, double block) {
  const int ranks = model.group.size();
  std::vector<Round> rounds;
  unsigned more = 1;
  for (int have = 1; have < ranks && block > 0; have *= 2) {
    more = std::min(have, ranks - have);
    const Traffic traffic = model.group.layout().rotation(-have).at_offset(have);
    const double bytes = block * more;
    rounds.push_back(
        {model.message(bytes, traffic), model.turn(bytes, traffic), model.stream(bytes, traffic)});
  }
  return overlapping_rounds(rounds, std::bit_width(more - 1));
}

struct Way {
  const char* name;
  void (*fill)(ScheduleBuilder&, const Blocks&);
  Estimate (*cost)(const CostModel&, double block);
  std::string (*obstacle)(const Group&, const Call&);
  const char* formula;
};

constexpr const char* kLogFormula = "log p T(0) + (p - 1) m t_w";
constexpr std::array kWays{
    Way{"recursive-doubling", doubling<FirstPartner::nearest>,
        doubling_allgather_cost<FirstPartner::nearest>, nullptr, kLogFormula},
    Way{"recursive-doubling-reversed", doubling<FirstPartner::farthest>,
        doubling_allgather_cost<FirstPartner::farthest>, nullptr, kLogFormula},
    Way{"ring", ring_allgather, ring_allgather_cost, nullptr, "(p - 1) T(m)"},
    Way{"torus", torus, torus_cost, unless_grid, "2 (sqrt p - 1) T(0) + (p - 1) m t_w"},
    Way{"bruck", bruck, bruck_cost, nullptr, kLogFormula},
};

const Way& fastest_way(const CostModel& model, double block) {
  const Way* best = &kWays.front();
  for (const Way& way : kWays) {
    if (way.obstacle && !way.obstacle(model.group, {}).empty()) continue;
    if (way.cost(model, block).cycles < best->cost(model, block).cycles) best = &way;
  }
  return *best;
}

}  // namespace

void ring_allgather(ScheduleBuilder& s, const Blocks& all) {
  const auto& ring = s.group().ring();
  const int place = s.group().ring_position(s.rank());
  circulate(s, s.ranks(), place, ring[wrap(place - 1, s.ranks())], ring[wrap(place + 1, s.ranks())],
            [&](int owner) { return all[ring[owner]]; });
}

Estimate ring_allgather_cost(const CostModel& model, double block) {
  const Traffic traffic = model.group.layout().ring_traffic().in_turn();
  return (model.group.size() - 1) * model.message(block, traffic);
}

void fastest_allgather(ScheduleBuilder& s, const Blocks& all) {
  fastest_way(CostModel{s.group()}, static_cast<double>(all.whole().bytes) / s.ranks())
      .fill(s, all);
}

Estimate fastest_allgather_cost(const CostModel& model, double block) {
  return fastest_way(CostModel{model.group}, block).cost(model, block);
}

std::vector<Algorithm> allgather_algorithms() {
  std::vector<Algorithm> algorithms;
  for (const Way& way : kWays) {
    const auto build = [&way](ScheduleBuilder& s) {
      const Blocks all = Blocks::by_rank(s, s.output());
      s.copy(s.input(), all[s.rank()]);
      way.fill(s, all);
    };
    const auto cost = [&way](const CostModel& model, const Call& call) {
      // Round a ring, the largest block sets the pace.
      return way.cost(model,
                      way.fill == ring_allgather ? most_bytes(call) : mean_bytes(model, call));
    };
    algorithms.push_back({way.name, Collective::allgather, build, way.obstacle, cost, way.formula});
  }
  return algorithms;
}

}  // namespace wormfold
