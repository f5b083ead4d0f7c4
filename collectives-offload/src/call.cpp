#include "wormfold/call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {

using enum Collective;

bool Call::reduces() const {
  return collective == reduce || collective == allreduce || collective == reduce_scatter || scans();
}

bool Call::scans() const {
  return collective == scan || collective == exscan;
}

bool Call::has_root() const {
  return collective == broadcast || collective == reduce || collective == scatter ||
         collective == gather;
}

bool Call::all_know_the_counts() const {
  return counts.empty() || collective == allgather || collective == reduce_scatter;
}

std::size_t Call::element_size() const {
  if (user_op) return user_op->element_size;
  return reduces() ? wormfold::element_size(type, op) : size_of(type);
}

std::size_t Call::block_bytes(int rank) const {
  return (counts.empty() ? count : counts[rank]) * element_size();
}

std::size_t Call::block_offset(int rank) const {
  if (counts.empty()) return rank * count * element_size();
  return std::reduce(counts.begin(), counts.begin() + rank) * element_size();
}

std::size_t Call::input_bytes(int rank, int ranks) const {
  switch (collective) {
    case barrier:
      return 0;
    case broadcast:
      return rank == root ? block_bytes(rank) : 0;
    case scatter:
      return rank == root ? block_offset(ranks) : 0;
    case reduce_scatter:
    case alltoall:
      return block_offset(ranks);
    default:
      return block_bytes(rank);
  }
}

std::size_t Call::output_bytes(int rank, int ranks) const {
  switch (collective) {
    case barrier:
      return 0;
    case reduce:
      return rank == root ? block_bytes(rank) : 0;
    case exscan:
      return rank == 0 ? 0 : block_bytes(rank);
    case gather:
      return rank == root ? block_offset(ranks) : 0;
    case allgather:
      return block_offset(ranks);
    case alltoall:
      if (counts.empty()) return block_offset(ranks);
      return std::reduce(receive_counts.begin(), receive_counts.end()) * element_size();
    default:
      return block_bytes(rank);
  }
}

void Call::validate(int ranks) const {
  const auto name = name_of(collective);
  if (has_root() && (root < 0 || root >= ranks)) {
    throw BadInput{
        fmt::format("root {} is outside the group, whose ranks are 0 to {}", root, ranks - 1)};
  }
  if (reduces() && !user_op && !applies(op, type)) {
    throw BadInput{fmt::format("the operator {} is not defined on {}; it needs {}", name_of(op),
                               name_of(type),
                               has_location(op) ? "i32, u32 or f32" : "an integer type")};
  }
  if (element_size() == 0) throw BadInput{"an operator's elements need at least one byte"};

  const bool has_blocks = collective == scatter || collective == gather ||
                          collective == allgather || collective == reduce_scatter ||
                          collective == alltoall;
  if (!counts.empty() && !has_blocks) {
    throw BadInput{fmt::format("{} takes one count, not a count for each rank", name)};
  }
  const bool counts_fit = counts.empty() || std::ssize(counts) == ranks;
  if (!counts_fit || receive_counts.size() != (collective == alltoall ? counts.size() : 0)) {
    throw BadInput{fmt::format("{} needs a count for each of its {} ranks", name, ranks)};
  }

  // In floating point, so that a huge count cannot wrap around.
  const auto total = [](const auto& blocks) {
    return std::accumulate(blocks.begin(), blocks.end(), 0.0);
  };
  const double elements = counts.empty() ? static_cast<double>(count) * (has_blocks ? ranks : 1)
                                         : std::max(total(counts), total(receive_counts));
  const double bytes = elements * static_cast<double>(element_size());
  if (bytes > kMaxCallBytes) {
    throw BadInput{fmt::format("this {} moves {:.0f} bytes at one rank; the limit is {} (1 GiB)",
                               name, bytes, kMaxCallBytes)};
  }
}

}  // namespace wormfold
