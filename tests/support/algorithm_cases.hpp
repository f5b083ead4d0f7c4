// The groups and calls on which every software algorithm is tried, in memory and on the RTL.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <random>
#include <vector>

#include "wormfold/algorithms.hpp"

namespace wormfold::testing {

inline std::vector<const Algorithm*> built_in_algorithms() {
  std::vector<const Algorithm*> all;
  for (const auto& entry : hw::names<Collective>) {
    for (const Algorithm* algorithm : algorithms_for(entry.first)) {
      // Those that tests register have no formula.
      if (!algorithm->formula.empty()) all.push_back(algorithm);
    }
  }
  return all;
}

inline std::vector<int> rank_counts() {
  return {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 64};
}

/// A few elements in a block, or a vector that splits into unequal blocks.
inline std::size_t telling_count(Collective collective, int ranks) {
  using enum Collective;
  const bool has_blocks = collective == scatter || collective == gather ||
                          collective == allgather || collective == alltoall ||
                          collective == reduce_scatter;
  return has_blocks ? 3 : 2 * ranks + 1;
}

inline Group whole(std::string_view topology, HostCosts host = {}) {
  return Group{{.network = {.topology = Topology::parse(topology)}, .host = host}};
}

/// The first `ranks` nodes of a mesh, a torus and a hypercube that just hold them.
inline std::vector<Group> groups_of(int ranks) {
  int width = 1;
  while (width * width < ranks) ++width;
  const std::vector sides{width, (ranks + width - 1) / width};
  std::vector<NodeId> nodes(ranks);
  for (int rank = 0; rank < ranks; ++rank) nodes[rank] = node_at(rank);
  const auto dims = static_cast<int>(std::bit_width(static_cast<unsigned>(ranks - 1)));
  std::vector<Group> groups;
  for (const auto& shape :
       {Topology::mesh(sides), Topology::torus(sides), Topology::hypercube(dims)}) {
    groups.emplace_back(Machine{.network = {.topology = shape}}, nodes);
  }
  return groups;
}

/// Composes maps x -> a x + b on 32 bits: associative, and far from commutative.
inline std::shared_ptr<const UserOp> composition() {
  const auto compose = [](std::span<const std::byte> left, std::span<std::byte> right) {
    using Map = std::array<std::uint32_t, 2>;
    for (std::size_t at = 0; at < left.size(); at += sizeof(Map)) {
      Map first{};
      Map second{};
      std::memcpy(first.data(), &left[at], sizeof first);
      std::memcpy(second.data(), &right[at], sizeof second);
      // Odd factors lose no information.
      const Map both{(second[0] | 1U) * (first[0] | 1U), (second[0] | 1U) * first[1] + second[1]};
      std::memcpy(&right[at], both.data(), sizeof both);
    }
  };
  return std::make_shared<const UserOp>(UserOp{8, false, compose});
}

/// Each rank's call, with random counts from 0 to `call.count`. A rank is told no more of them than
/// MPI would tell it. Collectives without blocks keep their one count.
inline std::vector<Call> with_random_counts(const Call& call, int ranks, std::mt19937& random) {
  using enum Collective;
  std::vector<Call> calls(ranks, call);
  const Collective kind = call.collective;
  const auto draw = [&] {
    std::vector<std::size_t> counts(ranks);
    for (auto& count : counts) count = random() % (call.count + 1);
    return counts;
  };
  const auto counts = draw();
  for (int rank = 0; rank < ranks; ++rank) {
    auto& own = calls[rank].counts;
    if (kind == alltoall) {
      own = draw();
      for (Call& receiver : calls) receiver.receive_counts.push_back(own[&receiver - calls.data()]);
    } else if (kind == allgather || kind == reduce_scatter) {
      own = counts;
    } else if (kind == scatter || kind == gather) {
      own = rank == call.root ? counts : std::vector<std::size_t>(ranks);
      own[rank] = counts[rank];
    }
  }
  return calls;
}

}  // namespace wormfold::testing
