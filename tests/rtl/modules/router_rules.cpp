#include "router_rules.hpp"

#include <algorithm>

namespace wormfold::rtl {

hw::Route RouterSetup::route(int input, const PacketFlit& head) const {
  using enum hw::Routing;
  const auto packet = hw::PacketHead::unpack(head.data);
  const int vc = int(head.tag.lane.channel);
  const int split = routing == o1turn || routing == valiant ? vcs / 2 : vcs;
  const bool came_in_second = input != host() && vc >= split;
  const bool second = came_in_second || (routing == valiant && head.tag.via == here) ||
                      (routing == o1turn && input == host() && head.tag.via % 2 == 1);
  const unsigned goal = routing == valiant && !second ? head.tag.via : packet.destination;
  const bool backwards = shape.backwards != (routing == o1turn && second);
  const Word before_wrap = low_bits(split / 2) | (low_bits((split + vcs) / 2) & ~low_bits(split));

  hw::Route route{.vcs = unsigned(low_bits(vcs)), .port = unsigned(host())};
  // From the last dimension to be corrected to the first, whose way is left standing.
  for (int turn = shape.dims() - 1; turn >= 0; --turn) {
    const int dim = backwards ? shape.dims() - 1 - turn : turn;
    const int from = shape.coordinate(here, dim), to = shape.coordinate(goal, dim);
    if (from == to) continue;
    const int radix = shape.radices[dim], twice_up = 2 * ((to - from + radix) % radix);
    const bool down = !shape.wraps        ? to < from
                      : twice_up == radix ? packet.ties_go_down
                                          : twice_up > radix;
    const bool crosses = down != (to < from);
    const int bottom = down ? radix - 1 : 0, top = radix - 1 - bottom;  // as seen along the way
    route.port = hypercube ? dim : 2 * dim + int{down};
    route.vcs = second ? low_bits(vcs) & ~low_bits(split) : low_bits(split);
    if (routing == adaptive) {
      route.adaptive_ports |= bit_at(int(route.port));
      route.adaptive_vcs = low_bits(vcs) & ~low_bits(shape.wraps ? 2 : 1);
      route.vcs = bit_at(int{crosses});
    } else if (crosses) {
      if (from != top) route.vcs &= before_wrap;
    } else if (shape.wraps && dim_of(input) == dim && second == came_in_second) {
      if (from == bottom || (before_wrap & bit_at(vc)) == 0) route.vcs &= ~before_wrap;
    }
  }
  return route;
}

bool RouterSetup::may_arrive(int input, const PacketFlit& head) const {
  if (input == host() || routing == hw::Routing::valiant) return true;
  const hw::Route way = route(input, head);
  if (((bit_at(int(way.port)) | way.adaptive_ports) & bit_at(input)) != 0) return false;
  if (routing != hw::Routing::dor || int(way.port) == host()) return true;
  return shape.dimension(dim_of(input)).turn <= shape.dimension(dim_of(int(way.port))).turn;
}

RouterRules::RouterRules(RouterSetup setup) : setup_{std::move(setup)} {
  for (int port = 0; port < setup_.ports(); ++port) {
    for (int vc = 0; vc < setup_.vcs; ++vc) queues_.push_back({.input = port, .vc = vc});
    outputs_.push_back(
        {std::vector(setup_.vcs, FarVc{setup_.depth}), std::vector<int>(setup_.ports())});
  }
}

Word RouterRules::with_room(int output, int flits) const {
  Word vcs = 0;
  for (int v = 0; const FarVc& far : outputs_[output].far) vcs |= Word{far.room >= flits} << v++;
  return vcs;
}

Word RouterRules::startable(int output) const {
  Word owned = 0;
  for (int v = 0; const FarVc& far : outputs_[output].far) owned |= Word{far.owned} << v++;
  const bool wormhole = setup_.switching == hw::Switching::wormhole;
  return with_room(output, wormhole ? 1 : setup_.packet_flits) & ~owned;
}

void RouterRules::ask_as_head(Queue& queue, Word paused) const {
  const hw::Route route = setup_.route(queue.input, queue.flits.front());
  queue.port = int(route.port);
  queue.vcs = route.vcs;
  std::pair<int, bool> best{0, true};
  for (int link = 0; link < setup_.host(); ++link) {
    if ((route.adaptive_ports & ~paused & bit_at(link)) == 0) continue;
    const Word open = route.adaptive_vcs & startable(link) & with_room(link, setup_.depth);
    const std::pair score{std::popcount(open), (with_room(link, 1) & ~startable(link)) == 0};
    if (score <= best) continue;
    best = score;
    queue.output = link;
    queue.open = open;
  }
  if (queue.open != 0) return;
  queue.output = queue.port;
  queue.open = queue.vcs & startable(queue.port);
}

Word RouterRules::ask(Word paused) {
  Word wanted = 0;
  for (Output& output : outputs_) output.waiting.assign(setup_.ports(), 0);
  for (Queue& queue : queues_) {
    queue.open = 0;
    if (queue.flits.empty()) continue;
    if (queue.started) queue.open = queue.vcs & with_room(queue.port, 1);
    if (!queue.started) ask_as_head(queue, paused);
    const bool incomplete =
        setup_.switching == hw::Switching::store_and_forward &&
        std::ranges::none_of(queue.flits, [](const PacketFlit& flit) { return flit.tag.last; });
    if (!incomplete) ++outputs_[queue.output].waiting[queue.input];
    if (incomplete || (paused & bit_at(queue.output)) != 0) queue.open = 0;
    if (queue.open != 0) wanted |= bit_at(queue.output);
  }
  return wanted;
}

RouterRules::Queue& RouterRules::next_head(int output) {
  Word asking = 0;
  std::vector<Word> heads(setup_.ports());
  for (const Queue& queue : queues_) {
    if (queue.open == 0 || queue.output != output) continue;
    asking |= bit_at(queue.input);
    heads[queue.input] |= bit_at(queue.vc);
  }
  Output& state = outputs_[output];
  Word favored = state.overdue;
  for (int i = 0; const int vcs : state.waiting) favored |= Word{2 * vcs > setup_.vcs} << i++;
  favored &= asking;
  const int input = next_in(favored != 0 ? favored : asking, state.input_turn);
  const int vc = next_in(heads[input], state.vc_turns[input]);
  if (state.flits++ >= kPatience) {
    state.flits = 0;
    state.overdue |= asking;
  }
  state.overdue &= ~bit_at(input);
  state.input_turn = input + 1;
  state.vc_turns[input] = vc + 1;
  return queues_[input * setup_.vcs + vc];
}

RouterRules::Departure RouterRules::send(int output) {
  const auto body = std::ranges::find_if(queues_, [&](const Queue& queue) {
    return queue.open != 0 && queue.output == output && queue.started;
  });
  Queue& queue = body != queues_.end() ? *body : next_head(output);
  if (queue.started) ++outputs_[output].flits;
  const Word empty = queue.open & with_room(output, setup_.depth);
  const int vc = next_in(empty != 0 ? empty : queue.open);

  PacketFlit flit = queue.flits.front();
  queue.flits.pop_front();
  flit.tag.lane.channel = vc;
  if (setup_.routing != hw::Routing::valiant) flit.tag.via = 0;
  queue.started = !flit.tag.last;
  queue.port = output;
  queue.vcs = bit_at(vc);
  FarVc& far = outputs_[output].far[vc];
  far.owned = queue.started;
  if (output != setup_.host()) --far.room;
  return {queue.input, queue.vc, flit};
}

void RouterRules::arrive(int input, const PacketFlit& flit) {
  if (flit.tag.packet) queues_[input * setup_.vcs + flit.tag.lane.channel].flits.push_back(flit);
}

void RouterRules::credit(int output, Word vcs) {
  for (int v = 0; FarVc & far : outputs_[output].far) far.room += int(vcs >> v++ & 1);
}

}  // namespace wormfold::rtl
