// Jobs that aim at the places where arithmetic goes wrong.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "combiner.hpp"

namespace wormfold::alu {

using Random = std::mt19937_64;

struct Operation {
  Op op;
  DataType type;
};

/// Every operator, with every type on which the build defines it.
std::vector<Operation> operations_of(Build build);

/// Every pair of the type's corner values, in every lane.
std::vector<Job> corner_jobs(Operation operation);

/// Biased to close exponents, cancellation, subnormals, overflow and rounding ties.
std::vector<Job> random_jobs(Random& random, Operation operation, unsigned present, int count);

/// A new operation and presence pattern in each cycle, with some cycles left empty.
std::vector<Job> mixed_jobs(Random& random, Build build, int count);

}  // namespace wormfold::alu
