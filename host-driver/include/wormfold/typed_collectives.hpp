// The collectives on typed buffers: thin wrappers that fill in a Call.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "wormfold/call.hpp"
#include "wormfold/driver_config.hpp"

namespace wormfold {

/// A std::span, or a vector or array that is not a temporary.
template <typename Range>
concept Buffer = requires(Range&& range) {
  std::span{std::forward<Range>(range)};
};

template <Buffer Range>
using ElementOf = typename decltype(std::span{std::declval<Range>()})::value_type;

template <Buffer Range>
std::span<const std::byte> bytes_of(Range&& range) {
  static_assert(std::is_trivially_copyable_v<ElementOf<Range>>);
  return std::as_bytes(std::span{range});
}

template <Buffer Range>
std::span<std::byte> writable_bytes_of(Range&& range) {
  static_assert(std::is_trivially_copyable_v<ElementOf<Range>>);
  return std::as_writable_bytes(std::span{range});
}

/// The network's name for T, if it has one.
template <typename T>
inline constexpr std::optional<DataType> data_type_of = []() -> std::optional<DataType> {
  if (std::is_same_v<T, float>) return DataType::f32;
  if (std::is_same_v<T, double>) return DataType::f64;
  if (!std::is_integral_v<T> || sizeof(T) > 8) return std::nullopt;
  const auto narrowest = std::is_signed_v<T> ? DataType::i8 : DataType::u8;
  return static_cast<DataType>(static_cast<int>(narrowest) + std::countr_zero(sizeof(T)));
}();

/// A built-in operator or a user's own.
class Operator {
 public:
  Operator(Op op) : op_{op} {}
  Operator(std::shared_ptr<const UserOp> user_op) : user_op_{std::move(user_op)} {}

  /// A reduction of `count` elements of T. Throws BadInput if the operator does not take them.
  template <typename T>
  [[nodiscard]] Call call(Collective collective, std::size_t count) const {
    return call(collective, count, describe(static_cast<const T*>(nullptr)));
  }

 private:
  struct Element {
    std::size_t size;
    std::optional<DataType> type;
    bool located;
  };

  template <typename T>
  static Element describe(const T* /*unused*/) {
    return {sizeof(T), data_type_of<T>, false};
  }
  template <typename T>
  static Element describe(const Located<T>* /*unused*/) {
    return {sizeof(Located<T>), data_type_of<T>, true};
  }
  [[nodiscard]] Call call(Collective collective, std::size_t count, const Element& element) const;

  Op op_ = Op::sum;
  std::shared_ptr<const UserOp> user_op_;
};

/// An operator from an associative function `T(T left, T right)`.
template <typename T, typename Function>
Operator user_operator(Function function, bool commutative = true) {
  auto combine = [function](std::span<const std::byte> left, std::span<std::byte> right) {
    for (std::size_t at = 0; at < right.size(); at += sizeof(T)) {
      T a;
      T b;
      std::memcpy(&a, &left[at], sizeof(T));
      std::memcpy(&b, &right[at], sizeof(T));
      const T result = function(a, b);
      std::memcpy(&right[at], &result, sizeof(T));
    }
  };
  return {std::make_shared<const UserOp>(UserOp{sizeof(T), commutative, combine})};
}

/// The blocks of a scatter, gather, allgather, reduce-scatter or alltoall: the elements in each
/// rank's. Empty means that all are equal.
struct Counts {
  std::vector<std::size_t> of_rank;
};

/// `Target` gives `size()` and `submit(call, input, output, options)`, whose result these return.
/// The forms with one buffer work in place, and the others do if their buffers overlap. Buffers
/// that matter only at the root may be empty elsewhere.
template <typename Target>
class TypedCollectives {
 public:
  auto barrier(const CallOptions& options = {}) { return target().submit({}, {}, {}, options); }

  template <Buffer Data>
  auto broadcast(Data&& data, int root, const CallOptions& options = {}) {
    Call call = moving<Data>(Collective::broadcast, std::size(data));
    call.root = root;
    return submit(call, data, data, options);
  }

  template <Buffer In, Buffer Out>
  auto reduce(In&& in, Out&& out, const Operator& op, int root, const CallOptions& options = {}) {
    Call call = op.call<ElementOf<In>>(Collective::reduce, std::size(in));
    call.root = root;
    return submit(call, in, out, options);
  }
  template <Buffer Data>
  auto reduce(Data&& data, const Operator& op, int root, const CallOptions& options = {}) {
    return reduce(data, data, op, root, options);
  }

  template <Buffer In, Buffer Out>
  auto allreduce(In&& in, Out&& out, const Operator& op, const CallOptions& options = {}) {
    return submit(op.call<ElementOf<In>>(Collective::allreduce, std::size(in)), in, out, options);
  }
  template <Buffer Data>
  auto allreduce(Data&& data, const Operator& op, const CallOptions& options = {}) {
    return allreduce(data, data, op, options);
  }

  template <Buffer In, Buffer Out>
  auto scan(In&& in, Out&& out, const Operator& op, const CallOptions& options = {}) {
    return submit(op.call<ElementOf<In>>(Collective::scan, std::size(in)), in, out, options);
  }
  template <Buffer Data>
  auto scan(Data&& data, const Operator& op, const CallOptions& options = {}) {
    return scan(data, data, op, options);
  }

  /// Rank 0's output is left as it is.
  template <Buffer In, Buffer Out>
  auto exscan(In&& in, Out&& out, const Operator& op, const CallOptions& options = {}) {
    return submit(op.call<ElementOf<In>>(Collective::exscan, std::size(in)), in, out, options);
  }
  template <Buffer Data>
  auto exscan(Data&& data, const Operator& op, const CallOptions& options = {}) {
    return exscan(data, data, op, options);
  }

  /// Rank r's input becomes the output of rank (r + distance) mod p.
  template <Buffer In, Buffer Out>
  auto shift(In&& in, Out&& out, int distance, const CallOptions& options = {}) {
    Call call = moving<In>(Collective::shift, std::size(in));
    call.shift = distance;
    return submit(call, in, out, options);
  }
  template <Buffer Data>
  auto shift(Data&& data, int distance, const CallOptions& options = {}) {
    return shift(data, data, distance, options);
  }

  template <Buffer In, Buffer Out>
  auto scatter(In&& in, Out&& out, int root, const Counts& counts = {},
               const CallOptions& options = {}) {
    Call call = moving<Out>(Collective::scatter, std::size(out), counts);
    call.root = root;
    return submit(call, in, out, options);
  }

  template <Buffer In, Buffer Out>
  auto gather(In&& in, Out&& out, int root, const Counts& counts = {},
              const CallOptions& options = {}) {
    Call call = moving<In>(Collective::gather, std::size(in), counts);
    call.root = root;
    return submit(call, in, out, options);
  }

  template <Buffer In, Buffer Out>
  auto allgather(In&& in, Out&& out, const Counts& counts = {}, const CallOptions& options = {}) {
    return submit(moving<In>(Collective::allgather, std::size(in), counts), in, out, options);
  }

  template <Buffer In, Buffer Out>
  auto reduce_scatter(In&& in, Out&& out, const Operator& op, const Counts& counts = {},
                      const CallOptions& options = {}) {
    Call call = op.call<ElementOf<In>>(Collective::reduce_scatter, std::size(out));
    call.counts = counts.of_rank;
    return submit(call, in, out, options);
  }

  template <Buffer In, Buffer Out>
  auto alltoall(In&& in, Out&& out, const Counts& sent = {}, const Counts& received = {},
                const CallOptions& options = {}) {
    Call call = moving<In>(Collective::alltoall, std::size(in) / target().size(), sent);
    call.receive_counts = moving<In>(Collective::alltoall, 0, received).counts;
    return submit(call, in, out, options);
  }

 private:
  Target& target() { return static_cast<Target&>(*this); }

  /// A call that only moves elements. Those of other types than the network's travel as bytes.
  template <Buffer Range>
  static Call moving(Collective collective, std::size_t count, const Counts& counts = {}) {
    constexpr auto type = data_type_of<ElementOf<Range>>;
    const std::size_t scale = type ? 1 : sizeof(ElementOf<Range>);
    Call call{.collective = collective,
              .type = type.value_or(DataType::u8),
              .count = count * scale,
              .counts = counts.of_rank};
    for (auto& block : call.counts) block *= scale;
    return call;
  }

  template <Buffer In, Buffer Out>
  auto submit(const Call& call, In&& in, Out&& out, const CallOptions& options) {
    static_assert(std::is_same_v<ElementOf<In>, ElementOf<Out>>);
    return target().submit(call, bytes_of(in), writable_bytes_of(out), options);
  }
};

}  // namespace wormfold
