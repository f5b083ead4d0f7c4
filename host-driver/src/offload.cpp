#include "offload.hpp"

#include <algorithm>

namespace wormfold::driver {
namespace {

// A header's `call` is a Collective, or one of these.
constexpr unsigned kPrepareCall = hw::names<Collective>.size();
constexpr unsigned kFreeCall = kPrepareCall + 1;
/// For a difference that the other fields cannot show, such as the algorithm asked for.
constexpr unsigned kDissentCall = kFreeCall + 1;

bool uses_chain(const SharedGroup& group, const Offloaded& what) {
  return what.purpose == Purpose::free ? !group.chain.plans.empty() : what.call.scans();
}

/// Every stripe's header has the whole length, so that all or none of them disagree.
hw::Operation header_of(const Offloaded& what, const Plan& plan) {
  if (what.purpose == Purpose::prepare) return {.call = kPrepareCall};
  if (what.purpose == Purpose::free) return {.call = kFreeCall};
  const Call& call = what.call;
  hw::Operation header{.call = static_cast<unsigned>(call.collective)};
  if (call.collective == Collective::barrier) return header;
  if (call.collective == Collective::reduce) header.delivery = hw::Delivery::root;
  header.op = call.reduces() ? call.op : Op::bor;
  header.data_type = call.type;
  if (call.has_root()) header.root = plan.members[call.root].label;
  header.bytes = stream_bytes(call, static_cast<int>(plan.members.size()));
  return header;
}

Device::Collective header_only(const Plan& plan, int rank, const hw::Operation& header) {
  const auto& member = plan.members[rank];
  return {.channel = member.channel, .header = header, .result_rule = member.result_rule};
}

/// The part of `buffer`, which lies at `offset` in the whole stream, that falls within `stripe`,
/// and its offset there.
template <typename Byte>
std::pair<std::span<Byte>, std::size_t> window(std::span<Byte> buffer, std::size_t offset,
                                               ByteRange stripe) {
  const std::size_t start = std::max(offset, stripe.offset);
  const std::size_t end = std::min(offset + buffer.size(), stripe.offset + stripe.bytes);
  if (start >= end) return {};
  return {buffer.subspan(start - offset, end - start), start - stripe.offset};
}

Device::Collective with_data(const Plan& plan, int rank, const Offloaded& what, ByteRange stripe,
                             std::span<const std::byte> input, std::span<std::byte> output) {
  const Call& call = what.call;
  const auto own_block_in = [&](Collective collective) {
    return call.collective == collective ? call.block_offset(rank) : 0;
  };
  auto operation = header_only(plan, rank, header_of(what, plan));
  if (call.collective == Collective::exscan) operation.header.delivery = hw::Delivery::exclusive;
  if (call.collective != Collective::broadcast || rank == call.root) {
    operation.stream_bytes = stripe.bytes;
  }
  std::tie(operation.operand, operation.operand_offset) =
      window(input, own_block_in(Collective::allgather), stripe);
  std::tie(operation.result, operation.result_offset) =
      window(output, own_block_in(Collective::reduce_scatter), stripe);
  return operation;
}

/// Headers alone, through every rule that the call concerns.
Round sweep(const Membership& member, const Offloaded& what) {
  const SharedGroup& group = *member.group;
  hw::Operation header = header_of(what, group.trees.plans.front());
  if (what.purpose == Purpose::free) header.delivery = hw::Delivery::close;
  Round round;
  for (const auto& tree : group.trees.plans)
    round.push_back(header_only(tree, member.rank, header));
  if (uses_chain(group, what)) {
    round.push_back(header_only(group.chain.plans.front(), member.rank, header));
  }
  return round;
}

}  // namespace

void install(const Membership& member, const Circuit& circuit) {
  Device& device = member.host.engine->device();
  for (const auto& router : circuit.duties[member.rank]) {
    if (router.node != member.group->node(member.rank)) {
      member.host.messenger.configure(router);
      continue;
    }
    for (const auto& rule : router.rules) {
      const std::uint64_t word = rule.pack();
      device.write(hw::Register::rule_low, static_cast<std::uint32_t>(word));
      device.write(hw::Register::rule_high, static_cast<std::uint32_t>(word >> 32));
    }
  }
}

void install_rules(Membership& member, const Offloaded& what) {
  const SharedGroup& group = *member.group;
  if (!std::exchange(member.trees_installed, true)) install(member, group.trees);
  if (uses_chain(group, what) && !std::exchange(member.chain_installed, true)) {
    install(member, group.chain);
  }
}

std::vector<Round> rounds_of(const Membership& member, const Offloaded& what, std::size_t stripes,
                             std::span<const std::byte> input, std::span<std::byte> output) {
  const SharedGroup& group = *member.group;
  const auto& trees = group.trees.plans;
  const bool moves_data = what.purpose == Purpose::run;
  const bool on_trees = moves_data && !what.call.scans();
  const std::size_t bytes = stream_bytes(what.call, group.size());
  const std::size_t flit_bytes = member.host.fabric.network().flit_bytes();

  Round first;
  for (std::size_t tree = 0; tree < stripes; ++tree) {
    const Plan& plan = trees[tree];
    first.push_back(on_trees ? with_data(plan, member.rank, what,
                                         stripe_of(bytes, flit_bytes, tree, stripes), input, output)
                             : header_only(plan, member.rank, header_of(what, plan)));
  }
  if (on_trees) return {first};
  if (!moves_data) return {first, sweep(member, what)};
  return {first,
          {with_data(group.chain.plans.front(), member.rank, what, {0, bytes}, input, output)}};
}

Round dissent(const Membership& member, const Offloaded& own, const Offloaded& first,
              std::size_t stripes) {
  Round round;
  for (std::size_t tree = 0; tree < stripes; ++tree) {
    const Plan& plan = member.group->trees.plans[tree];
    hw::Operation header = header_of(own, plan);
    if (header == header_of(first, plan)) header.call = kDissentCall;
    round.push_back(header_only(plan, member.rank, header));
  }
  return round;
}

void post_round(Engine& engine, const Round& round, Engine::Handler on_end) {
  struct Progress {
    std::size_t left;
    std::uint64_t flags;
    Engine::Handler on_end;
  };
  const auto progress = std::make_shared<Progress>(Progress{round.size(), 0, std::move(on_end)});
  for (const auto& operation : round) {
    engine.post(operation, [progress](hw::Disagreement flagged) {
      progress->flags |= flagged.pack();
      if (--progress->left == 0) progress->on_end(hw::Disagreement::unpack(progress->flags));
    });
  }
}

}  // namespace wormfold::driver
