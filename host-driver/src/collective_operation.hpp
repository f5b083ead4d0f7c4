#pragma once

#include <memory>
#include <span>

#include "host.hpp"
#include "meeting.hpp"

namespace wormfold::driver {

/// Starts one member's part in a collective, whose call and buffers are valid.
Request start_collective(const std::shared_ptr<Membership>& member, Intent intent,
                         std::span<const std::byte> input = {}, std::span<std::byte> output = {});

/// How the ranges of a reproducible sum are joined, given how the sum itself should run.
std::string range_algorithm(const std::string& algorithm);

bool overlap(std::span<const std::byte> one, std::span<const std::byte> other);

}  // namespace wormfold::driver
