// Derived datatypes (MPI 4.0, section 5.1).
#include <algorithm>

#include "datatype.hpp"

namespace wormfold::mpi {
namespace {

using Recipe = Datatype::Recipe;

MPI_Aint times(MPI_Aint one, MPI_Aint other) {
  MPI_Aint product = 0;
  if (__builtin_mul_overflow(one, other, &product)) {
    fail(MPI_ERR_ARG, "the datatype would be larger than the address space");
  }
  return product;
}

/// Joins type maps.
class Builder {
 public:
  /// `count` of `part`, each `stride` bytes after the one before.
  Builder& add(const Datatype& part, MPI_Aint offset, MPI_Aint count, MPI_Aint stride) {
    require_count(count);
    if (count == 0) return *this;
    const MPI_Aint span = times(count - 1, stride);
    include_bounds(part, offset + std::min<MPI_Aint>(span, 0),
                   offset + std::max<MPI_Aint>(span, 0));
    if (part.size == 0) return *this;

    type_.basis = type_.size == 0 || type_.basis == part.basis ? part.basis : MPI_DATATYPE_NULL;
    type_.alignment = std::max(type_.alignment, part.alignment);
    type_.size += times(count, static_cast<MPI_Aint>(part.size));
    if (part.runs.size() == 1 && stride == static_cast<MPI_Aint>(part.size)) {
      append({offset + part.true_lower, count * part.size, part.runs.front().element_bytes});
      return *this;
    }
    for (MPI_Aint item = 0; item < count; ++item) {
      for (const auto& run : part.runs) {
        append({offset + item * stride + run.offset, run.bytes, run.element_bytes});
      }
    }
    return *this;
  }

  Builder& add(const Datatype& part, MPI_Aint offset, MPI_Aint count) {
    return add(part, offset, count, part.extent());
  }

  Builder& resize(MPI_Aint lower, MPI_Aint extent) {
    type_.lower = lower;
    type_.upper = lower + extent;
    type_.has_explicit_bounds = true;
    return *this;
  }

  Datatype finish(Recipe recipe = {}) {
    if (!type_.has_explicit_bounds) {
      const MPI_Aint units =
          (type_.true_upper - type_.true_lower + type_.alignment - 1) / type_.alignment;
      type_.lower = type_.true_lower;
      type_.upper = type_.lower + units * type_.alignment;
    }
    type_.recipe = std::move(recipe);
    return std::move(type_);
  }

  MPI_Datatype publish(Recipe recipe) { return datatypes.add(finish(std::move(recipe))); }

 private:
  /// Of copies of `part` at offsets from `least` to `most`.
  void include_bounds(const Datatype& part, MPI_Aint least, MPI_Aint most) {
    const auto widen = [](bool first, MPI_Aint& lower, MPI_Aint& upper, MPI_Aint from,
                          MPI_Aint to) {
      lower = first ? from : std::min(lower, from);
      upper = first ? to : std::max(upper, to);
    };
    if (part.has_explicit_bounds) {
      widen(!type_.has_explicit_bounds, type_.lower, type_.upper, least + part.lower,
            most + part.upper);
      type_.has_explicit_bounds = true;
    }
    if (part.size > 0) {
      widen(type_.size == 0, type_.true_lower, type_.true_upper, least + part.true_lower,
            most + part.true_upper);
    }
  }

  void append(Datatype::Run run) {
    if (!type_.runs.empty()) {
      Datatype::Run& last = type_.runs.back();
      if (last.offset + static_cast<MPI_Aint>(last.bytes) == run.offset &&
          last.element_bytes == run.element_bytes) {
        last.bytes += run.bytes;
        return;
      }
    }
    type_.runs.push_back(run);
  }

  Datatype type_;
};

Recipe recipe_of(int combiner, MPI_Datatype part, std::vector<int> integers,
                 std::vector<MPI_Aint> addresses = {}) {
  return {combiner, std::move(integers), std::move(addresses), {datatypes.share(part)}};
}

template <typename T>
std::vector<T> array_of(const T* values, int count, const char* what) {
  require_count(count);
  require_array(values, count, what);
  return {values, values + count};
}

std::vector<int> joined(std::initializer_list<std::vector<int>> lists) {
  std::vector<int> all;
  for (const auto& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

MPI_Datatype strided(int count, int length, MPI_Aint stride, Recipe recipe) {
  const Datatype block = Builder{}.add(*recipe.types.front(), 0, length).finish();
  return Builder{}.add(block, 0, count, stride).publish(std::move(recipe));
}

/// Blocks at `displacements` times `unit` bytes. One length or one type stands for all.
template <typename Displacement>
MPI_Datatype scattered(const std::vector<int>& lengths,
                       const std::vector<Displacement>& displacements, MPI_Aint unit,
                       Recipe recipe) {
  Builder builder;
  for (std::size_t block = 0; block < displacements.size(); ++block) {
    builder.add(*recipe.types[block % recipe.types.size()], times(displacements[block], unit),
                lengths[block % lengths.size()]);
  }
  return builder.publish(std::move(recipe));
}

}  // namespace
}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Type_contiguous(int count, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    out(newtype) = strided(1, count, 0, recipe_of(MPI_COMBINER_CONTIGUOUS, oldtype, {count}));
  });
}

int MPI_Type_vector(int count, int blocklength, int stride, MPI_Datatype oldtype,
                    MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    out(newtype) = strided(count, blocklength, times(stride, datatypes[oldtype].extent()),
                           recipe_of(MPI_COMBINER_VECTOR, oldtype, {count, blocklength, stride}));
  });
}

int MPI_Type_create_hvector(int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype,
                            MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    out(newtype) =
        strided(count, blocklength, stride,
                recipe_of(MPI_COMBINER_HVECTOR, oldtype, {count, blocklength}, {stride}));
  });
}

int MPI_Type_indexed(int count, const int blocklengths[], const int displacements[],
                     MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    const auto lengths = array_of(blocklengths, count, "block lengths");
    const auto places = array_of(displacements, count, "displacements");
    out(newtype) =
        scattered(lengths, places, datatypes[oldtype].extent(),
                  recipe_of(MPI_COMBINER_INDEXED, oldtype, joined({{count}, lengths, places})));
  });
}

int MPI_Type_create_hindexed(int count, const int blocklengths[], const MPI_Aint displacements[],
                             MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    const auto lengths = array_of(blocklengths, count, "block lengths");
    const auto places = array_of(displacements, count, "displacements");
    out(newtype) =
        scattered(lengths, places, 1,
                  recipe_of(MPI_COMBINER_HINDEXED, oldtype, joined({{count}, lengths}), places));
  });
}

int MPI_Type_create_indexed_block(int count, int blocklength, const int displacements[],
                                  MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    const auto places = array_of(displacements, count, "displacements");
    out(newtype) = scattered(
        {blocklength}, places, datatypes[oldtype].extent(),
        recipe_of(MPI_COMBINER_INDEXED_BLOCK, oldtype, joined({{count, blocklength}, places})));
  });
}

int MPI_Type_create_hindexed_block(int count, int blocklength, const MPI_Aint displacements[],
                                   MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    const auto places = array_of(displacements, count, "displacements");
    out(newtype) =
        scattered({blocklength}, places, 1,
                  recipe_of(MPI_COMBINER_HINDEXED_BLOCK, oldtype, {count, blocklength}, places));
  });
}

int MPI_Type_create_struct(int count, const int blocklengths[], const MPI_Aint displacements[],
                           const MPI_Datatype types[], MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    const auto lengths = array_of(blocklengths, count, "block lengths");
    const auto places = array_of(displacements, count, "displacements");
    require_array(types, count, "types");
    Recipe recipe{MPI_COMBINER_STRUCT, joined({{count}, lengths}), places, {}};
    for (int block = 0; block < count; ++block)
      recipe.types.push_back(datatypes.share(types[block]));
    out(newtype) = scattered(lengths, places, 1, std::move(recipe));
  });
}

int MPI_Type_create_subarray(int ndims, const int sizes[], const int subsizes[], const int starts[],
                             int order, MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    if (ndims < 1) fail(MPI_ERR_ARG, "a subarray needs at least 1 dimension, not %d", ndims);
    if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN) {
      fail(MPI_ERR_ARG, "the order must be MPI_ORDER_C or MPI_ORDER_FORTRAN");
    }
    auto integers = joined({{ndims},
                            array_of(sizes, ndims, "sizes"),
                            array_of(subsizes, ndims, "subsizes"),
                            array_of(starts, ndims, "starts"),
                            {order}});
    Datatype slab = datatypes[oldtype];
    for (int step = 0; step < ndims; ++step) {
      const int dim = order == MPI_ORDER_C ? ndims - 1 - step : step;
      if (subsizes[dim] < 0 || starts[dim] < 0 || 0LL + starts[dim] + subsizes[dim] > sizes[dim]) {
        fail(MPI_ERR_ARG, "in dimension %d, %d elements from %d on do not fit in %d", dim,
             subsizes[dim], starts[dim], sizes[dim]);
      }
      const MPI_Aint whole = times(sizes[dim], slab.extent());
      slab =
          Builder{}.add(slab, starts[dim] * slab.extent(), subsizes[dim]).resize(0, whole).finish();
    }
    slab.recipe = recipe_of(MPI_COMBINER_SUBARRAY, oldtype, std::move(integers));
    out(newtype) = datatypes.add(std::move(slab));
  });
}

int MPI_Type_create_resized(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent,
                            MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    out(newtype) = Builder{}
                       .add(datatypes[oldtype], 0, 1)
                       .resize(lb, extent)
                       .publish(recipe_of(MPI_COMBINER_RESIZED, oldtype, {}, {lb, extent}));
  });
}

int MPI_Type_dup(MPI_Datatype oldtype, MPI_Datatype* newtype) {
  return guarded(__func__, [&] {
    out(newtype) = strided(1, 1, 0, recipe_of(MPI_COMBINER_DUP, oldtype, {}));
    datatypes[*newtype].committed = datatypes[oldtype].committed;
  });
}
