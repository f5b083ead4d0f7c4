// One rank's own state.
#pragma once

#include <list>
#include <memory>
#include <string_view>

#include "broadcasts.hpp"
#include "engine.hpp"
#include "fabric.hpp"
#include "messenger.hpp"

namespace wormfold::driver {

struct Host {
  Host(Fabric& shared, Device& device, int rank)
      : fabric{shared},
        id{rank},
        engine{std::make_shared<Engine>(device)},
        messenger{*engine, shared, rank},
        broadcasts{*engine, shared, rank} {}

  Fabric& fabric;
  int id;
  std::shared_ptr<Engine> engine;
  Messenger messenger;
  Broadcasts broadcasts;
};

/// One rank's part in one communicator.
struct Membership {
  /// These throw BadInput.
  void require_usable() const;
  void require_rank(std::string_view what, int other) const;

  Host& host;
  std::shared_ptr<SharedGroup> group;
  int rank;
  bool freed = false;
  bool retired = false;

  std::uint64_t collectives_started = 0;
  std::uint64_t collectives_ended = 0;
  /// Every member must post a channel's operations in one order, and some calls post twice. So a
  /// call starts only when the one before it has posted its last. The first here has the turn.
  std::list<Callback> turns;
  bool trees_installed = false;
  bool chain_installed = false;
};

}  // namespace wormfold::driver
