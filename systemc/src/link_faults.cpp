#include "wormfold/link_faults.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>

#include "wormfold/random.hpp"

namespace wormfold {
namespace {

int frame_bits(unsigned window) {
  return window == 0 ? 0 : hw::kFrameFixedBits + 2 * static_cast<int>(std::bit_width(window));
}

/// The wires are numbered through the data, the tag, the credit and the frame.
void flip(const LinkWires& wires, std::size_t wire) {
  const std::size_t tag = wires.data.size() * CHAR_BIT;
  const std::size_t credit = tag + hw::FlitTag::bits;
  const std::size_t frame = credit + hw::Credit::bits;
  if (wire < tag) {
    wires.data[wire / CHAR_BIT] ^= std::byte{1} << wire % CHAR_BIT;
  } else if (wire < credit) {
    wires.tag ^= 1U << (wire - tag);
  } else if (wire < frame) {
    wires.credit ^= 1U << (wire - credit);
  } else {
    wires.frame ^= std::uint64_t{1} << (wire - frame);
  }
}

}  // namespace

LinkFaults::LinkFaults(const NetworkConfig& config)
    : topology_{config.topology},
      seed_{config.seed},
      error_rate_{config.link_error_rate},
      dead_link_{config.dead_link},
      frame_bits_{frame_bits(config.retry_window())} {}

bool LinkFaults::is_dead(Wiring::End to) const {
  if (!dead_link_) return false;
  const NodeId node = node_at(to.node);
  const NodeId from = topology_.neighbor(node, static_cast<int>(to.port)).value_or(node);
  return std::ranges::is_permutation(*dead_link_, std::array{from, node});
}

bool LinkFaults::operator()(Wiring::End to, std::uint64_t cycle, LinkWires wires) const {
  if (is_dead(to)) {
    wires.frame = wires.tag = wires.credit = 0;
    return true;
  }
  Random random{Random{seed_, cycle}.bits(), to.node << hw::kPortBits | to.port};
  if (random.fraction() >= error_rate_) return false;

  std::size_t count = wires.data.size() * CHAR_BIT;
  if (frame_bits_ > 0) count += hw::FlitTag::bits + hw::Credit::bits + frame_bits_;
  std::vector<std::size_t> flipped;
  for (auto left = 1 + random.below(kMostFlippedBits); left > 0; --left) {
    const std::size_t wire = random.below(count);
    if (std::ranges::count(flipped, wire) != 0) continue;
    flipped.push_back(wire);
    flip(wires, wire);
  }
  return true;
}

}  // namespace wormfold
