// Cartesian and distributed-graph topologies (MPI 4.0, chapter 8). Ranks are never reordered.
#include <algorithm>

#include "collectives.hpp"

namespace wormfold::mpi {
namespace {

const Topology& topology_of(MPI_Comm comm, int kind) {
  const Topology& topology = communicators[comm].topology;
  if (topology.kind != kind) {
    fail(MPI_ERR_TOPOLOGY, "the communicator has no %s topology",
         kind == MPI_CART ? "Cartesian" : "distributed graph");
  }
  return topology;
}

void copy_out(const std::vector<int>& values, int* target, int capacity) {
  require_array(target, capacity, "results");
  std::copy_n(values.begin(), std::min<std::size_t>(values.size(), capacity), target);
}

/// Row-major: the last coordinate changes fastest.
std::vector<int> coordinates_of(const Topology& grid, int rank) {
  std::vector<int> coordinates(grid.dims.size());
  for (std::size_t dim = grid.dims.size(); dim-- > 0; rank /= grid.dims[dim]) {
    coordinates[dim] = rank % grid.dims[dim];
  }
  return coordinates;
}

/// The rank `distance` steps along a dimension, or MPI_PROC_NULL past an edge.
int step_from(const Topology& grid, int rank, int dim, long long distance) {
  int stride = 1;
  for (int later = dim + 1; later < std::ssize(grid.dims); ++later) stride *= grid.dims[later];
  const int length = grid.dims[dim];
  const int from = rank / stride % length;
  const long long to = from + distance;
  if (grid.periods[dim] == 0 && (to < 0 || to >= length)) return MPI_PROC_NULL;
  return rank + static_cast<int>((to % length + length) % length - from) * stride;
}

MPI_Comm make_grid(const Communicator& parent, Members members, Topology grid) {
  const int rank = rank_in(members, parent.local[parent.rank]);
  if (rank == MPI_UNDEFINED) return MPI_COMM_NULL;
  for (int dim = 0; dim < std::ssize(grid.dims); ++dim) {
    for (const int distance : {-1, 1}) grid.sources.push_back(step_from(grid, rank, dim, distance));
  }
  grid.destinations = grid.sources;
  return derive(parent, std::move(members), {}, std::move(grid));
}

int grid_size(const Communicator& parent, int ndims, const int* dims) {
  parent.require_intra();
  require_array(dims, ndims, "dimensions");
  long long size = 1;
  for (int dim = 0; dim < ndims; ++dim) {
    if (dims[dim] < 1)
      fail(MPI_ERR_DIMS, "dimension %d has length %d; it needs 1 or more", dim, dims[dim]);
    size *= dims[dim];
    if (size > parent.size()) {
      fail(MPI_ERR_DIMS, "the grid has more places than the communicator's %d ranks",
           parent.size());
    }
  }
  return static_cast<int>(size);
}

/// Appends `count` factors of `product`, none above `most`: the largest first and as small as it
/// can be, and so on. False if there are none.
bool factorize(int product, int count, int most, std::vector<int>& factors) {
  if (product == 1) factors.insert(factors.end(), count, 1);
  if (product == 1 || count == 0) return product == 1;
  for (long long factor = count == 1 ? product : 2; factor <= std::min(most, product); ++factor) {
    if (product % factor != 0) continue;
    factors.push_back(static_cast<int>(factor));
    if (factorize(product / factors.back(), count - 1, factors.back(), factors)) return true;
    factors.pop_back();
  }
  return false;
}

std::vector<int> neighbors_of(const Communicator& parent, const int* ranks, int count) {
  require_array(ranks, count, "neighbours");
  for (int at = 0; at < count; ++at) parent.require_peer(ranks[at], "neighbour");
  return {ranks, ranks + count};
}

std::vector<int> weights_of(const int* weights, int count) {
  if (weights == MPI_UNWEIGHTED || count == 0) return std::vector<int>(count, 1);
  require_array(weights == MPI_WEIGHTS_EMPTY ? nullptr : weights, count, "weights");
  return {weights, weights + count};
}

/// Sends each rank its list, and gives all the lists that were meant for this one, joined.
std::vector<int> exchange_lists(MPI_Comm comm, const std::vector<std::vector<int>>& lists) {
  std::vector<int> sent, counts, starts;
  for (const auto& list : lists) {
    starts.push_back(static_cast<int>(sent.size()));
    counts.push_back(static_cast<int>(list.size()));
    sent.insert(sent.end(), list.begin(), list.end());
  }
  std::vector<int> counts_in(lists.size());
  run_for_library(
      alltoall(comm, equal(counts.data(), 1, MPI_INT), equal(counts_in.data(), 1, MPI_INT)));
  std::vector<int> starts_in{0};
  for (const int count : counts_in) starts_in.push_back(starts_in.back() + count);
  std::vector<int> received(starts_in.back());
  run_for_library(alltoall(comm, varied(sent.data(), counts.data(), starts.data(), MPI_INT),
                           varied(received.data(), counts_in.data(), starts_in.data(), MPI_INT)));
  return received;
}

}  // namespace
}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Topo_test(MPI_Comm comm, int* status) {
  return guarded(__func__, comm, [&] { out(status) = communicators[comm].topology.kind; });
}

int MPI_Dims_create(int nnodes, int ndims, int dims[]) {
  return guarded(__func__, [&] {
    require_array(dims, ndims, "dimensions");
    int rest = nnodes;
    for (int dim = 0; dim < ndims; ++dim) {
      if (dims[dim] == 0) continue;
      rest = dims[dim] > 0 && rest % dims[dim] == 0 ? rest / dims[dim] : 0;
    }
    std::vector<int> factors;
    if (rest < 1 ||
        !factorize(rest, static_cast<int>(std::count(dims, dims + ndims, 0)), rest, factors)) {
      fail(MPI_ERR_DIMS, "no grid of %d ranks has the given dimensions", nnodes);
    }
    for (const int factor : factors) *std::find(dims, dims + ndims, 0) = factor;
  });
}

int MPI_Cart_create(MPI_Comm comm_old, int ndims, const int dims[], const int periods[],
                    int /*reorder*/, MPI_Comm* comm_cart) {
  return guarded(__func__, comm_old, [&] {
    const Communicator& parent = communicators[comm_old];
    Members members{parent.local.begin(), parent.local.begin() + grid_size(parent, ndims, dims)};
    require_array(periods, ndims, "periods");
    Topology grid{.kind = MPI_CART, .dims = {dims, dims + ndims}};
    for (int dim = 0; dim < ndims; ++dim) grid.periods.push_back(periods[dim] != 0);
    out(comm_cart) = make_grid(parent, std::move(members), std::move(grid));
  });
}

int MPI_Cart_map(MPI_Comm comm, int ndims, const int dims[], const int* /*periods*/, int* newrank) {
  return guarded(__func__, comm, [&] {
    const Communicator& parent = communicators[comm];
    out(newrank) = parent.rank < grid_size(parent, ndims, dims) ? parent.rank : MPI_UNDEFINED;
  });
}

int MPI_Cart_sub(MPI_Comm comm, const int remain_dims[], MPI_Comm* newcomm) {
  return guarded(__func__, comm, [&] {
    const Topology& grid = topology_of(comm, MPI_CART);
    const Communicator& parent = communicators[comm];
    require_array(remain_dims, std::ssize(grid.dims), "dimensions");
    const auto dropped_coordinates = [&](int rank) {
      auto coordinates = coordinates_of(grid, rank);
      for (std::size_t dim = 0; dim < grid.dims.size(); ++dim) {
        if (remain_dims[dim] != 0) coordinates[dim] = 0;
      }
      return coordinates;
    };
    const auto own = dropped_coordinates(parent.rank);
    Members members;
    for (int rank = 0; rank < parent.size(); ++rank) {
      if (dropped_coordinates(rank) == own) members.push_back(parent.local[rank]);
    }
    Topology part{.kind = MPI_CART};
    for (std::size_t dim = 0; dim < grid.dims.size(); ++dim) {
      if (remain_dims[dim] == 0) continue;
      part.dims.push_back(grid.dims[dim]);
      part.periods.push_back(grid.periods[dim]);
    }
    out(newcomm) = make_grid(parent, std::move(members), std::move(part));
  });
}

int MPI_Cartdim_get(MPI_Comm comm, int* ndims) {
  return guarded(__func__, comm,
                 [&] { out(ndims) = std::ssize(topology_of(comm, MPI_CART).dims); });
}

int MPI_Cart_get(MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]) {
  return guarded(__func__, comm, [&] {
    const Topology& grid = topology_of(comm, MPI_CART);
    copy_out(grid.dims, dims, maxdims);
    copy_out(grid.periods, periods, maxdims);
    copy_out(coordinates_of(grid, communicators[comm].rank), coords, maxdims);
  });
}

int MPI_Cart_coords(MPI_Comm comm, int rank, int maxdims, int coords[]) {
  return guarded(__func__, comm, [&] {
    communicators[comm].require_peer(rank, "rank");
    copy_out(coordinates_of(topology_of(comm, MPI_CART), rank), coords, maxdims);
  });
}

int MPI_Cart_rank(MPI_Comm comm, const int coords[], int* rank) {
  return guarded(__func__, comm, [&] {
    const Topology& grid = topology_of(comm, MPI_CART);
    require_array(coords, std::ssize(grid.dims), "coordinates");
    int found = 0;
    for (int dim = 0; dim < std::ssize(grid.dims); ++dim) {
      found = step_from(grid, found, dim, coords[dim]);
      if (found == MPI_PROC_NULL) {
        fail(MPI_ERR_ARG,
             "coordinate %d is outside dimension %d, which has length %d and does not wrap",
             coords[dim], dim, grid.dims[dim]);
      }
    }
    out(rank) = found;
  });
}

int MPI_Cart_shift(MPI_Comm comm, int direction, int disp, int* rank_source, int* rank_dest) {
  return guarded(__func__, comm, [&] {
    const Topology& grid = topology_of(comm, MPI_CART);
    if (direction < 0 || direction >= std::ssize(grid.dims)) {
      fail(MPI_ERR_DIMS, "there is no dimension %d in a grid of %zu", direction, grid.dims.size());
    }
    out(rank_source) = step_from(grid, communicators[comm].rank, direction, 0LL - disp);
    out(rank_dest) = step_from(grid, communicators[comm].rank, direction, disp);
  });
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm_old, int indegree, const int sources[],
                                   const int* sourceweights, int outdegree,
                                   const int destinations[], const int* destweights,
                                   MPI_Info /*info*/, int /*reorder*/, MPI_Comm* comm_dist_graph) {
  return guarded(__func__, comm_old, [&] {
    const Communicator& parent = communicators[comm_old];
    parent.require_intra();
    Topology graph{.kind = MPI_DIST_GRAPH,
                   .sources = neighbors_of(parent, sources, indegree),
                   .destinations = neighbors_of(parent, destinations, outdegree),
                   .weighted = sourceweights != MPI_UNWEIGHTED,
                   .source_weights = weights_of(sourceweights, indegree),
                   .destination_weights = weights_of(destweights, outdegree)};
    out(comm_dist_graph) = derive(parent, parent.local, {}, std::move(graph));
  });
}

int MPI_Dist_graph_create(MPI_Comm comm_old, int n, const int sources[], const int degrees[],
                          const int destinations[], const int* weights, MPI_Info /*info*/,
                          int /*reorder*/, MPI_Comm* comm_dist_graph) {
  return guarded(__func__, comm_old, [&] {
    const Communicator& parent = communicators[comm_old];
    parent.require_intra();
    require_array(degrees, n, "degrees");
    std::vector<int> tails;
    for (const int source : neighbors_of(parent, sources, n)) {
      require_count(*degrees, "degree");
      tails.insert(tails.end(), *degrees++, source);
    }
    const auto heads = neighbors_of(parent, destinations, std::ssize(tails));
    const auto edge_weights = weights_of(weights, std::ssize(tails));

    // Both ends hear of each edge, as its tail, head and weight.
    std::vector<std::vector<int>> lists(parent.size());
    for (std::size_t edge = 0; edge < tails.size(); ++edge) {
      const auto tell = [&](int rank) {
        lists[rank].insert(lists[rank].end(), {tails[edge], heads[edge], edge_weights[edge]});
      };
      tell(tails[edge]);
      if (heads[edge] != tails[edge]) tell(heads[edge]);
    }
    const auto own = exchange_lists(comm_old, lists);
    Topology graph{.kind = MPI_DIST_GRAPH, .weighted = weights != MPI_UNWEIGHTED};
    for (std::size_t at = 0; at < own.size(); at += 3) {
      if (own[at] == parent.rank) {
        graph.destinations.push_back(own[at + 1]);
        graph.destination_weights.push_back(own[at + 2]);
      }
      if (own[at + 1] == parent.rank) {
        graph.sources.push_back(own[at]);
        graph.source_weights.push_back(own[at + 2]);
      }
    }
    out(comm_dist_graph) = derive(parent, parent.local, {}, std::move(graph));
  });
}

int MPI_Dist_graph_neighbors_count(MPI_Comm comm, int* indegree, int* outdegree, int* weighted) {
  return guarded(__func__, comm, [&] {
    const Topology& graph = topology_of(comm, MPI_DIST_GRAPH);
    out(indegree) = std::ssize(graph.sources);
    out(outdegree) = std::ssize(graph.destinations);
    out(weighted) = graph.weighted;
  });
}

int MPI_Dist_graph_neighbors(MPI_Comm comm, int maxindegree, int sources[], int* sourceweights,
                             int maxoutdegree, int destinations[], int* destweights) {
  return guarded(__func__, comm, [&] {
    const Topology& graph = topology_of(comm, MPI_DIST_GRAPH);
    copy_out(graph.sources, sources, maxindegree);
    copy_out(graph.destinations, destinations, maxoutdegree);
    if (!graph.weighted) return;
    if (sourceweights != MPI_UNWEIGHTED) copy_out(graph.source_weights, sourceweights, maxindegree);
    if (destweights != MPI_UNWEIGHTED)
      copy_out(graph.destination_weights, destweights, maxoutdegree);
  });
}
