#include "datagrams.hpp"

#include <algorithm>
#include <cstring>

#include "wormfold/errors.hpp"

namespace wormfold::driver {

Datagrams::Datagrams(Engine& engine, std::function<void(PacketLane::Packet)> on_datagram,
                     std::function<void(int)> on_echo)
    : engine_{engine}, on_datagram_{std::move(on_datagram)}, on_echo_{std::move(on_echo)} {
  engine.on_arrival(Device::kFirstDatagramKey, Device::kFirstDatagramKey + (1U << hw::kChannelBits),
                    [this](Device::Arrived arrival) { arrived(std::move(arrival)); });
}

bool Datagrams::join(const SharedGroup& group, int rank) {
  ever_joined_ = true;
  const Tree tree{.place = group.multicast.plans.front().members[rank], .unflushed = group.size()};
  return trees_.emplace(group.id, tree).second;
}

void Datagrams::post(const Tree& tree, hw::Operation header,
                     const PacketLane::SharedPacket& packet) {
  const auto data = packet ? std::span{*packet} : std::span<const std::byte>{};
  header.call = hw::kDatagramCall;
  header.op = Op::bor;
  header.bytes = data.size();
  engine_.post(Device::Collective{.channel = tree.place.channel,
                                  .header = header,
                                  .stream_bytes = data.size(),
                                  .operand = data},
               [kept = packet](hw::Disagreement) {});
}

void Datagrams::send(int group, const PacketLane::SharedPacket& packet) {
  Tree& tree = trees_.at(group);
  ++tree.climbing;
  post(tree, {.root = tree.place.label}, packet);
}

bool Datagrams::climbing(int group) const {
  const auto tree = trees_.find(group);
  return tree != trees_.end() && tree->second.climbing > 0;
}

// Each member sends rank 0 an empty datagram behind its last real one. When all have come, the
// tree's way up is empty, and rank 0 sends the closing header.
void Datagrams::close(const SharedGroup& group, Callback on_closed) {
  Tree& tree = trees_.at(group.id);
  tree.on_closed = std::move(on_closed);
  post(tree, {.root = group.multicast.plans.front().members.front().label}, nullptr);
}

void Datagrams::arrived(Device::Arrived arrival) {
  std::uint64_t word = 0;
  std::memcpy(&word, arrival.data.data(), sizeof word);
  const auto header = hw::Operation::unpack(word);
  arrival.data.erase(arrival.data.begin(), arrival.data.begin() + sizeof word);
  if (!arrival.data.empty()) {
    ++used_;
    return on_datagram_(std::move(arrival.data));
  }

  const auto entry = std::ranges::find_if(trees_, [&](const auto& one) {
    return one.second.place.result_rule.channel == arrival.key - Device::kFirstDatagramKey;
  });
  if (entry == trees_.end()) throw Mismatch{"a datagram came down a tree that is not open"};
  Tree& tree = entry->second;
  if (header.delivery == hw::Delivery::close) {
    engine_.add_handler(std::move(tree.on_closed));
    trees_.erase(entry);
  } else if (header.bytes > 0) {
    --tree.climbing;
    on_echo_(entry->first);
  } else if (--tree.unflushed == 0) {
    post(tree, {.delivery = hw::Delivery::close}, nullptr);
  }
}

void Datagrams::post_buffers(std::size_t count) {
  count = std::min(count, (std::size_t{1} << hw::kBufferCountBits) - 1);
  if (free_buffers() >= count) return;
  posted_ = used_ + count;
  engine_.device().write(hw::Register::buffers, static_cast<std::uint32_t>(posted_));
}

std::uint32_t Datagrams::dropped() {
  return ever_joined_ ? engine_.device().read(hw::Register::dropped) : 0;
}

}  // namespace wormfold::driver
