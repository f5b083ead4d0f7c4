#include "wormfold/algorithms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <deque>

#include "algorithms/families.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"
#include "wormfold/path_names.hpp"

namespace wormfold {
namespace {

/// A deque, so that an entry stays where it is.
std::deque<Algorithm>& registry() {
  static std::deque<Algorithm> all = [] {
    std::deque<Algorithm> built_in;
    for (const auto family :
         {barrier_algorithms, broadcast_algorithms, reduce_algorithms, allreduce_algorithms,
          scatter_gather_algorithms, allgather_algorithms, alltoall_algorithms,
          reduce_scatter_algorithms, scan_algorithms, shift_algorithms}) {
      for (Algorithm& algorithm : family()) built_in.push_back(std::move(algorithm));
    }
    return built_in;
  }();
  return all;
}

std::string_view resolve_alias(Collective collective, std::string_view name) {
  if (name != "binomial") return name;
  if (collective == Collective::allreduce) return "reduce-broadcast";
  return collective == Collective::barrier ? "tree" : name;
}

}  // namespace

std::string Algorithm::why_not(const Group& group, const Call& call) const {
  if (call.collective != collective) {
    return fmt::format("it is an algorithm for {}", name_of(collective));
  }
  return obstacle ? obstacle(group, call) : std::string{};
}

Schedule Algorithm::schedule(const Group& group, int rank, const Call& call) const {
  call.validate(group.size());
  if (const std::string reason = why_not(group, call); !reason.empty()) {
    throw BadInput{
        fmt::format("{} cannot run this {}: {}", name, name_of(call.collective), reason)};
  }
  ScheduleBuilder builder{group, rank, call};
  build(builder);
  return std::move(builder).finish();
}

const Algorithm& register_algorithm(Algorithm algorithm) {
  const std::string& name = algorithm.name;
  if (name.empty() || std::ranges::any_of(name, [](unsigned char c) { return std::isupper(c); })) {
    throw BadInput{fmt::format("an algorithm needs a name in lower case, not '{}'", name)};
  }
  if (!algorithm.build) throw BadInput{fmt::format("the algorithm '{}' has no `build`", name)};
  const auto has_name = [&](const Algorithm* other) {
    return other->name == resolve_alias(algorithm.collective, name);
  };
  if (std::ranges::count(paths::kAll, name) > 0 || broadcast_protocol(name) ||
      std::ranges::any_of(algorithms_for(algorithm.collective), has_name)) {
    throw BadInput{fmt::format("the name '{}' is taken for {}; choose another", name,
                               name_of(algorithm.collective))};
  }
  return registry().emplace_back(std::move(algorithm));
}

std::vector<const Algorithm*> algorithms_for(Collective collective) {
  std::vector<const Algorithm*> found;
  for (const Algorithm& algorithm : registry()) {
    if (algorithm.collective == collective) found.push_back(&algorithm);
  }
  return found;
}

const Algorithm& find_algorithm(Collective collective, std::string_view name) {
  const auto candidates = algorithms_for(collective);
  std::vector<std::string_view> names;
  names.reserve(candidates.size());
  for (const Algorithm* algorithm : candidates) names.emplace_back(algorithm->name);
  return *candidates[choose_name(fmt::format("{} algorithm", name_of(collective)),
                                 resolve_alias(collective, name), names)];
}

}  // namespace wormfold
