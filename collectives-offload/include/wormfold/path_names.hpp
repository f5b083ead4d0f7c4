// What a call's `algorithm` may name besides a software algorithm.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "wormfold/hardware.hpp"

namespace wormfold {

namespace paths {
inline constexpr std::string_view kAuto = "auto";
inline constexpr std::string_view kOffload = "offload";
inline constexpr std::string_view kPreferOffload = "prefer-offload";
inline constexpr std::string_view kSoftware = "software";
inline constexpr std::array kAll{kAuto, kOffload, kPreferOffload, kSoftware};
}  // namespace paths

enum class BroadcastProtocol : std::uint8_t { simple_multicast, push_pull, per_receiver };

template <>
inline constexpr std::array hw::names<BroadcastProtocol>{
    std::pair{BroadcastProtocol::simple_multicast, std::string_view{"simple-multicast"}},
    std::pair{BroadcastProtocol::push_pull, std::string_view{"push-pull"}},
    std::pair{BroadcastProtocol::per_receiver, std::string_view{"per-receiver"}},
};

constexpr std::optional<BroadcastProtocol> broadcast_protocol(std::string_view algorithm) {
  for (const auto& [protocol, name] : hw::names<BroadcastProtocol>) {
    if (name == algorithm) return protocol;
  }
  return std::nullopt;
}

}  // namespace wormfold
