#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "wormfold/datatype.hpp"

namespace wormfold {

enum class Collective : std::uint8_t {
  barrier,
  broadcast,
  reduce,
  allreduce,
  scatter,
  gather,
  allgather,
  alltoall,
  reduce_scatter,
  scan,
  exscan,
  shift
};

template <>
inline constexpr std::array hw::names<Collective>{
    std::pair{Collective::barrier, std::string_view{"barrier"}},
    std::pair{Collective::broadcast, std::string_view{"broadcast"}},
    std::pair{Collective::reduce, std::string_view{"reduce"}},
    std::pair{Collective::allreduce, std::string_view{"allreduce"}},
    std::pair{Collective::scatter, std::string_view{"scatter"}},
    std::pair{Collective::gather, std::string_view{"gather"}},
    std::pair{Collective::allgather, std::string_view{"allgather"}},
    std::pair{Collective::alltoall, std::string_view{"alltoall"}},
    std::pair{Collective::reduce_scatter, std::string_view{"reduce-scatter"}},
    std::pair{Collective::scan, std::string_view{"scan"}},
    std::pair{Collective::exscan, std::string_view{"exscan"}},
    std::pair{Collective::shift, std::string_view{"shift"}},
};

/// The most bytes that one rank may send or receive in one call.
inline constexpr std::size_t kMaxCallBytes = std::size_t{1} << 30;

/// An operator of the user's own. It runs in software, and must be associative.
struct UserOp {
  std::size_t element_size = 1;
  /// If false, operands are combined in rank order.
  bool commutative = true;
  /// right[i] = left[i] op right[i], over whole elements.
  std::function<void(std::span<const std::byte> left, std::span<std::byte> right)> combine;
  /// Whether the checker may call `combine` on any rank's operands while this rank's call is under
  /// way. If not, the result goes unchecked.
  bool replayable = true;
};

/// What one rank asks of a collective, without its buffers.
///
/// Each rank has a contiguous input and a contiguous output. With p ranks, in elements:
///
///   collective               input                output
///   broadcast                count, at the root   count
///   reduce                   count                count, at the root
///   allreduce, scan, shift   count                count
///   exscan                   count                count, except at rank 0
///   scatter                  p blocks, at root    own block
///   gather                   own block            p blocks, at the root
///   allgather                own block            p blocks
///   reduce-scatter           p blocks             own block
///   alltoall                 p blocks             p blocks
struct Call {
  Collective collective = Collective::barrier;
  DataType type = DataType::u8;
  Op op = Op::sum;
  /// Replaces `type` and `op`.
  std::shared_ptr<const UserOp> user_op;
  /// Elements in a vector, or in each block.
  std::size_t count = 0;
  /// Elements in each rank's block, in place of `count`, when blocks differ. In an alltoall, the
  /// blocks that this rank sends. Off the root of a scatter or gather, only the own entry counts.
  std::vector<std::size_t> counts;
  /// Alltoall only, with `counts`: the blocks that this rank receives.
  std::vector<std::size_t> receive_counts;
  int root = 0;
  /// Rank r sends to rank (r + shift) mod p.
  int shift = 1;

  bool operator==(const Call&) const = default;

  [[nodiscard]] bool reduces() const;
  /// A scan or an exscan.
  [[nodiscard]] bool scans() const;
  [[nodiscard]] bool has_root() const;
  /// False if a rank knows only the lengths of its own blocks.
  [[nodiscard]] bool all_know_the_counts() const;
  [[nodiscard]] std::size_t element_size() const;
  [[nodiscard]] std::size_t block_bytes(int rank) const;
  /// The bytes in the blocks of all lower ranks.
  [[nodiscard]] std::size_t block_offset(int rank) const;
  [[nodiscard]] std::size_t input_bytes(int rank, int ranks) const;
  [[nodiscard]] std::size_t output_bytes(int rank, int ranks) const;

  /// Throws BadInput for a root outside the group, an operator that the type lacks, counts that do
  /// not fit the group, or a size past kMaxCallBytes.
  void validate(int ranks) const;
};

}  // namespace wormfold
