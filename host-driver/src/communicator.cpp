// A communicator's collectives, and the making and freeing of communicators.
#include "wormfold/communicator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "collective_operation.hpp"
#include "wormfold/reproducible.hpp"

namespace wormfold {
namespace {

using driver::Intent;
using driver::Membership;
using driver::Purpose;

Intent intent_of(const Membership& member, Purpose purpose, const Call& call,
                 const CallOptions& options) {
  member.require_usable();
  if (member.retired) {
    throw BadInput{
        fmt::format("communicator {} is retired, and serves only messages", member.group->id)};
  }
  call.validate(member.group->size());
  if (call.user_op && call.reduces() && !call.user_op->combine) {
    throw BadInput{"a user's operator needs a function to combine with"};
  }
  const DriverConfig& defaults = member.host.fabric.config();
  return {purpose, call, options.algorithm.empty() ? defaults.algorithm : options.algorithm,
          options.reproducible.value_or(defaults.reproducible) && reproducible::applies(call)};
}

/// Whether the call gives this rank no input, or no output, whatever its count.
bool ignores_input(const Call& call, int rank) {
  using enum Collective;
  return call.collective == barrier ||
         ((call.collective == broadcast || call.collective == scatter) && rank != call.root);
}

bool ignores_output(const Call& call, int rank) {
  using enum Collective;
  return call.collective == barrier || (call.collective == exscan && rank == 0) ||
         ((call.collective == reduce || call.collective == gather) && rank != call.root);
}

}  // namespace

void Membership::require_usable() const {
  host.engine->refuse_dropped();
  if (freed) throw BadInput{fmt::format("communicator {} was used after it was freed", group->id)};
}

void Membership::require_rank(std::string_view what, int other) const {
  if (other >= 0 && other < group->size()) return;
  throw BadInput{fmt::format("{} {} is outside communicator {}, whose ranks are 0 to {}", what,
                             other, group->id, group->size() - 1)};
}

Communicator::Communicator(std::shared_ptr<Membership> membership)
    : membership_{std::move(membership)} {}

int Communicator::id() const {
  return membership_->group->id;
}

int Communicator::rank() const {
  return membership_->rank;
}

int Communicator::size() const {
  return membership_->group->size();
}

const std::vector<int>& Communicator::members() const {
  return membership_->group->members;
}

const std::vector<NodeId>& Communicator::nodes() const {
  return membership_->group->layout.nodes();
}

Request Communicator::start(const Call& call, std::span<const std::byte> input,
                            std::span<std::byte> output, const CallOptions& options) {
  Intent intent = intent_of(*membership_, Purpose::run, call, options);
  if (ignores_input(call, rank())) input = {};
  if (ignores_output(call, rank())) output = {};
  const auto require = [&](std::string_view buffer, std::size_t has, std::size_t needs) {
    if (has == needs) return;
    throw BadInput{fmt::format("{} needs an {} of {} bytes at rank {}, but it has {}",
                               intent.describe(), buffer, needs, rank(), has)};
  };
  require("input", input.size(), call.input_bytes(rank(), size()));
  require("output", output.size(), call.output_bytes(rank(), size()));
  return start_collective(membership_, std::move(intent), input, output);
}

Path Communicator::run(const Call& call, std::span<const std::byte> input,
                       std::span<std::byte> output, const CallOptions& options) {
  Request request = start(call, input, output, options);
  request.wait();
  return request.path();
}

NonblockingCollectives Communicator::nonblocking() const {
  return NonblockingCollectives{*this};
}

Path Communicator::prepare(const Call& call, const CallOptions& options) {
  Intent intent = intent_of(*membership_, Purpose::prepare, call, options);
  if (std::exchange(intent.reproducible, false)) {
    prepare(reproducible::range_call(), {driver::range_algorithm(intent.algorithm)});
    // The limbs' number depends on the values, so this stands for the shortest sum.
    intent.call.type = DataType::i64;
  }
  Request request = start_collective(membership_, std::move(intent));
  request.wait();
  return request.path();
}

Communicator Communicator::create(const std::vector<int>& ranks) {
  const Membership& parent = *membership_;
  parent.require_usable();
  std::vector<bool> listed(size());
  for (const int other : ranks) {
    parent.require_rank("rank", other);
    if (listed[other]) {
      throw BadInput{fmt::format("rank {} is listed twice for a new communicator", other)};
    }
    listed[other] = true;
  }
  if (!listed[rank()]) {
    throw BadInput{fmt::format(
        "rank {} is not in the communicator that it creates; only the members call create",
        rank())};
  }
  const auto position = static_cast<int>(std::ranges::find(ranks, rank()) - ranks.begin());
  auto group = parent.host.fabric.subgroup(*parent.group, ranks, position);
  return Communicator{
      std::make_shared<Membership>(Membership{parent.host, std::move(group), position})};
}

Communicator Communicator::dup() {
  std::vector<int> ranks(size());
  std::iota(ranks.begin(), ranks.end(), 0);
  return create(ranks);
}

std::optional<Communicator> Communicator::split(int color, int key) {
  struct Wish {
    int color;
    int key;
  };
  const driver::Engine::Activity activity{
      *membership_->host.engine, [&] { return fmt::format("split of communicator {}", id()); }};
  const Wish own{color, key};
  std::vector<Wish> wishes(size());
  // In software, so that a communicator that is only ever split takes no channel.
  allgather(std::span{&own, 1}, wishes, {}, {std::string{driver::kSoftware}});
  if (color < 0) return std::nullopt;

  std::vector<int> ranks;
  for (int other = 0; other < size(); ++other) {
    if (wishes[other].color == color) ranks.push_back(other);
  }
  std::ranges::stable_sort(ranks, {}, [&](int other) { return wishes[other].key; });
  return create(ranks);
}

void Communicator::free() {
  const driver::Engine::Activity activity{
      *membership_->host.engine, [&] { return fmt::format("free of communicator {}", id()); }};
  retire().wait();
  membership_->freed = true;
}

Request Communicator::retire() {
  Membership& member = *membership_;
  member.require_usable();
  if (id() == 0) throw BadInput{"the world communicator cannot be freed"};
  if (std::exchange(member.retired, true)) return {};
  driver::Engine& engine = *member.host.engine;
  const driver::Engine::Activity activity{
      engine, [&] { return fmt::format("retirement of communicator {}", id()); }};
  // After that, whether the group has channels is settled, and the same for every member.
  engine.run_until([&] { return member.collectives_ended == member.collectives_started; });
  const bool has_trees = !member.group->trees.plans.empty();
  if (!has_trees && member.group->multicast.plans.empty()) return {};
  const std::string way{has_trees ? driver::kOffload : driver::kSoftware};
  return start_collective(membership_, {Purpose::free, {}, way});
}

}  // namespace wormfold
