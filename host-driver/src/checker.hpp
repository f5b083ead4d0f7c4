// Compares what ranks got with what they should have got. It takes no simulated time.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "wormfold/reference.hpp"

namespace wormfold::driver {

struct Route;
struct SharedGroup;

/// Ranks are the world's.
class MessageChecker {
 public:
  struct Message {
    int communicator;
    int tag;
    std::vector<std::byte> data;
  };

  void sent(int from, int to, std::uint64_t number, Message message);
  /// `data` is as much of the message's `bytes` as fitted. Throws Mismatch.
  void received(int from, int to, std::uint64_t number, std::size_t bytes,
                std::span<const std::byte> data);
  /// For the end of a run. A short send ends by itself, so nothing else would show this. Throws
  /// Mismatch.
  void require_all_received() const;

 private:
  std::map<std::tuple<int, int, std::uint64_t>, Message> under_way_;
};

/// One collective. Outputs that come before the last input wait for it.
class CollectiveChecker {
 public:
  explicit CollectiveChecker(int ranks) : calls_(ranks), inputs_(ranks), inputs_missing_{ranks} {}

  /// Copies `input`, so that a fault that overwrites it cannot change the reference too.
  void called(int rank, const Call& call, std::span<const std::byte> input);
  /// Throws Mismatch, perhaps about a rank that ended earlier.
  void ended(int rank, std::span<const std::byte> output, const SharedGroup& group,
             const Route& route, bool reproducible);

 private:
  void make_reference(int rank, const SharedGroup& group, const Route& route, bool reproducible);

  std::vector<Call> calls_;
  std::vector<std::vector<std::byte>> inputs_;
  int inputs_missing_;
  std::vector<std::pair<int, std::vector<std::byte>>> early_outputs_;
  std::optional<Reference> reference_;
};

}  // namespace wormfold::driver
