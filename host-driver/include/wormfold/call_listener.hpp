#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "wormfold/units.hpp"

namespace wormfold {

/// Hears what the ranks do, at no cost in cycles. Ranks are those of the world.
class CallListener {
 public:
  struct Message {
    int from;
    int to;
    /// Among the messages from `from` to `to`.
    std::uint64_t number;
    std::size_t bytes;
  };

  virtual ~CallListener() = default;

  /// A call has returned, or the end of the run has cut it short. It must not throw.
  virtual void called(int /*rank*/, Cycles /*begin*/, Cycles /*end*/, const std::string& /*what*/) {
  }
  /// The sender has spent its start-up time on a message, its program's or a collective's.
  virtual void sent(const Message& /*message*/, Cycles /*begin*/, Cycles /*end*/) {}
  /// A receive holds the whole message.
  virtual void received(const Message& /*message*/, Cycles /*now*/) {}
};

}  // namespace wormfold
