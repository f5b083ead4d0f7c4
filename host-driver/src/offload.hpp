// Collectives as operations of the routers' collective units.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "host.hpp"
#include "meeting.hpp"

namespace wormfold::driver {

/// Operations posted together, each on a channel of its own.
using Round = std::vector<Device::Collective>;

/// What goes into a header.
struct Offloaded {
  Purpose purpose;
  const Call& call;
};

/// Writes this member's share of the rules. Flits wait for their rules, so it waits for nobody. It
/// takes time.
void install(const Membership& member, const Circuit& circuit);
/// The same for the circuits that the call needs, unless this member has done so.
void install_rules(Membership& member, const Offloaded& what);

/// The first round is always on the first `stripes` trees, and so shows every member whether they
/// agree. Only then may the second, if there is one, start.
std::vector<Round> rounds_of(const Membership& member, const Offloaded& what, std::size_t stripes,
                             std::span<const std::byte> input, std::span<std::byte> output);

/// The first round for a member that differs from the `first` caller: its own headers alone.
Round dissent(const Membership& member, const Offloaded& own, const Offloaded& first,
              std::size_t stripes);

/// The handler runs when the whole round has ended, with all the flags that it raised.
void post_round(Engine& engine, const Round& round, Engine::Handler on_end);

}  // namespace wormfold::driver
