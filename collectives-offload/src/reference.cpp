#include "wormfold/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "exact_results.hpp"
#include "float_formats.hpp"
#include "wormfold/arithmetic.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"
#include "wormfold/replay.hpp"

namespace wormfold {
namespace {

using enum Collective;
using Bytes = std::vector<std::byte>;

void append(Bytes& bytes, std::span<const std::byte> more) {
  bytes.insert(bytes.end(), more.begin(), more.end());
}

// Each of these gives the ranks' outputs one after another, or once if all ranks get the same.

Bytes move_data(std::span<const Call> calls, Inputs inputs) {
  const Call& call = calls.front();
  const auto ranks = std::ssize(inputs);
  Bytes outputs;
  if (call.collective == broadcast || call.collective == scatter) {
    append(outputs, inputs[call.root]);
  } else if (call.collective == alltoall) {
    std::vector<std::size_t> sent(ranks);
    for (int receiver = 0; receiver < ranks; ++receiver) {
      for (int sender = 0; sender < ranks; ++sender) {
        const std::size_t bytes = call_of(calls, sender).block_bytes(receiver);
        append(outputs, inputs[sender].subspan(sent[sender], bytes));
        sent[sender] += bytes;
      }
    }
  } else {
    const auto moved_by = call.collective == shift ? call.shift % ranks : 0;
    for (int rank = 0; rank < ranks; ++rank)
      append(outputs, inputs[(rank + ranks - moved_by) % ranks]);
  }
  return outputs;
}

Bytes reduce_in_rank_order(const Call& call, Inputs inputs) {
  Bytes outputs;
  if (call.scans()) outputs.reserve(inputs.size() * inputs.front().size());
  Bytes total;
  Bytes next;
  for (const auto& input : inputs) {
    next.assign(input.begin(), input.end());
    if (!total.empty()) combine(call, total, next);
    total.swap(next);
    if (call.scans()) append(outputs, total);
  }
  return call.scans() ? outputs : total;
}

/// Folds one piece of the vectors at a time. A partial result has a buffer only until it is used,
/// so that few are needed and they stay in the cache.
class TreeFold {
 public:
  TreeFold(const Call& call, Inputs inputs)
      : call_{call}, inputs_{inputs}, partials_(inputs.size()) {}

  void run(std::span<const FoldStep> order, std::size_t offset, std::span<std::byte> result) {
    const auto value_of = [&](int rank) -> std::span<const std::byte> {
      if (partials_[rank].empty()) return inputs_[rank].subspan(offset, result.size());
      return partials_[rank];
    };
    for (const FoldStep step : order) {
      if (partials_[step.right].empty()) partials_[step.right] = copy_of(value_of(step.right));
      combine(call_, value_of(step.left), partials_[step.right]);
      release(step.left);
    }
    const int last = order.empty() ? 0 : order.back().right;
    std::ranges::copy(value_of(last), result.begin());
    release(last);
  }

 private:
  Bytes copy_of(std::span<const std::byte> operand) {
    if (spare_.empty()) return {operand.begin(), operand.end()};
    Bytes buffer = std::move(spare_.back());
    spare_.pop_back();
    buffer.assign(operand.begin(), operand.end());
    return buffer;
  }

  void release(int rank) {
    if (!partials_[rank].empty()) spare_.push_back(std::exchange(partials_[rank], {}));
  }

  const Call& call_;
  Inputs inputs_;
  std::vector<Bytes> partials_;
  std::vector<Bytes> spare_;
};

Bytes reduce_on_trees(const Call& call, Inputs inputs, const OnTrees& stripes) {
  const std::size_t piece = 1024 * call.element_size();
  TreeFold fold{call, inputs};
  Bytes outputs(inputs.front().size());
  for (const Stripe& stripe : stripes) {
    const std::size_t end = std::min(outputs.size(), stripe.range.offset + stripe.range.bytes);
    for (std::size_t offset = stripe.range.offset; offset < end; offset += piece) {
      fold.run(stripe.order, offset,
               std::span{outputs}.subspan(offset, std::min(piece, end - offset)));
    }
  }
  return outputs;
}

Bytes reduce_by_schedules(std::span<const Call> calls, Inputs inputs, BySchedules schedules) {
  auto by_rank = schedules.built.empty()
                     ? replay(*schedules.algorithm, *schedules.group, calls, inputs)
                     : replay(schedules.built, calls, inputs);
  // All ranks must get the same bits, which nothing promises of a user's operator.
  if (calls.front().collective == allreduce && !calls.front().user_op)
    return std::move(by_rank.front());
  Bytes outputs;
  for (const Bytes& output : by_rank) append(outputs, output);
  return outputs;
}

Bytes reduce_data(std::span<const Call> calls, Inputs inputs, const Execution& execution) {
  const Call& call = calls.front();
  const Inputs operands = inputs.first(inputs.size() - (call.collective == exscan ? 1 : 0));
  if (operands.empty()) return {};
  if (!order_matters(call)) return reduce_in_rank_order(call, operands);

  Bytes outputs;
  if (std::holds_alternative<Reproducibly>(execution)) {
    outputs.resize(inputs.front().size() * (call.scans() ? operands.size() : 1));
    sum_exactly(call.type, operands, outputs);
    return outputs;
  }
  if (const auto* schedules = std::get_if<BySchedules>(&execution)) {
    outputs = reduce_by_schedules(calls, inputs, *schedules);
  } else if (const auto* stripes = std::get_if<OnTrees>(&execution)) {
    outputs = reduce_on_trees(call, operands, *stripes);
  } else {
    outputs = reduce_in_rank_order(call, operands);
  }
  if (!call.user_op) check_rounding_bound(call.op, call.type, operands, outputs);
  return outputs;
}

/// Of two NaNs with the same index, the order decides whose payload wins.
bool are_tied_nans(const Call& call, std::span<const std::byte> a, std::span<const std::byte> b) {
  if (!call.reduces() || call.user_op || !has_location(call.op) || call.type != DataType::f32) {
    return false;
  }
  const auto first = load<Located<float>>(a, 0);
  const auto second = load<Located<float>>(b, 0);
  return std::isnan(first.value) && std::isnan(second.value) && first.index == second.index;
}

std::string describe_value(DataType type, std::span<const std::byte> value) {
  const std::size_t size = size_of(type);
  std::uint64_t bits = 0;
  std::memcpy(&bits, value.data(), size);
  if (is_floating(type)) {
    return fmt::format("{} (0x{:0{}x})", load_float(type, value, 0), bits, 2 * size);
  }
  if (type >= DataType::u8) return fmt::to_string(bits);
  const std::size_t unused = 64 - 8 * size;
  return fmt::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
}

std::string describe(const Call& call, std::span<const std::byte> element) {
  if (call.user_op) return fmt::format("bytes {:02x}", fmt::join(element, " "));
  auto value = describe_value(call.type, element);
  if (element.size() == size_of(call.type)) return value;
  return fmt::format("{} at index {}", value, load<Located<float>>(element, 0).index);
}

}  // namespace

bool order_matters(const Call& call) {
  return call.reduces() && (call.user_op || (is_floating(call.type) && call.op <= Op::prod));
}

Reference::Reference(std::span<const Call> calls, Inputs inputs, const Execution& execution)
    : call_{calls.front()},
      outputs_{call_.reduces() ? reduce_data(calls, inputs, execution) : move_data(calls, inputs)} {
  const int ranks = static_cast<int>(inputs.size());
  const bool shared = call_.collective == broadcast || call_.collective == allgather ||
                      call_.collective == allreduce;
  std::size_t offset = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    const std::size_t bytes = call_of(calls, rank).output_bytes(rank, ranks);
    if (shared && offset == outputs_.size()) offset = 0;
    if (offset + bytes > outputs_.size()) {
      throw Mismatch{fmt::format("{}: rank {} expects {} bytes, which is more than it was sent",
                                 name_of(call_.collective), rank, bytes)};
    }
    output_of_rank_.push_back({offset, bytes});
    offset += bytes;
  }
}

std::span<const std::byte> Reference::expected(int rank) const {
  const ByteRange range = output_of_rank_[rank];
  return std::span{outputs_}.subspan(range.offset, range.bytes);
}

void Reference::check(int rank, std::span<const std::byte> actual) const {
  const auto wanted = expected(rank);
  const auto name = name_of(call_.collective);
  if (actual.size() != wanted.size()) {
    throw Mismatch{fmt::format("{}: rank {} expected {} bytes, actual {}", name, rank,
                               wanted.size(), actual.size())};
  }
  if (wanted.empty() || std::memcmp(wanted.data(), actual.data(), wanted.size()) == 0) return;
  const std::size_t size = call_.element_size();
  for (std::size_t element = 0; element < wanted.size() / size; ++element) {
    const auto right = wanted.subspan(element * size, size);
    const auto found = actual.subspan(element * size, size);
    if (std::ranges::equal(right, found) || are_tied_nans(call_, right, found)) continue;
    throw Mismatch{fmt::format("{}: rank {}, element {}: expected {}, actual {}", name, rank,
                               element, describe(call_, right), describe(call_, found))};
  }
}

}  // namespace wormfold
