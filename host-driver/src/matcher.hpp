// MPI's matching: a message goes to the oldest receive that fits, and a receive takes the oldest
// message that fits. Neither looks through those that do not fit.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "wormfold/request.hpp"

namespace wormfold::driver {

/// What a receive matches on. A receive's may hold kAnySource and kAnyTag.
struct Envelope {
  std::uint32_t context;
  int peer;  ///< a world rank
  std::int64_t tag;

  auto operator<=>(const Envelope&) const = default;  // NOLINT(modernize-use-nullptr): no pointer
};

/// The receives and the messages that wait for each other. A `Message` is cheap to copy.
template <typename Receive, typename Message>
class Matcher {
 public:
  /// Takes the receive that fits. If there is none, the message waits.
  std::optional<Receive> arrive(const Envelope& envelope, const Message& message) {
    auto best = receives_.end();
    for (const Wildcards form : forms_) {
      const auto found = oldest(receives_, form.cover(envelope));
      if (found == receives_.end()) continue;
      if (best == receives_.end() || found->first.second < best->first.second) best = found;
    }
    if (best != receives_.end()) return std::move(receives_.extract(best).mapped());
    let_wait(envelope, age_++, message);
    return std::nullopt;
  }

  /// The message that `take` would give, or null.
  const Message* probe(const Envelope& wanted) {
    const auto found = find(wanted);
    return found == messages_.end() ? nullptr : &found->second.second;
  }

  std::optional<Message> take(const Envelope& wanted) {
    const auto found = find(wanted);
    if (found == messages_.end()) return std::nullopt;
    return remove(found);
  }

  /// Takes what `probe` would show out of matching, and gives an id for it.
  std::optional<std::uint64_t> reserve(const Envelope& wanted) {
    const auto found = find(wanted);
    if (found == messages_.end()) return std::nullopt;
    const std::pair place{found->second.first, found->first.second};
    reserved_.emplace(place, remove(found));
    return place.second;
  }

  /// Puts it back in its old place, ahead of all with its envelope. False if there is none such.
  bool unreserve(const Envelope& envelope, std::uint64_t id) {
    const auto entry = reserved_.extract({envelope, id});
    if (entry) let_wait(envelope, id, entry.mapped());
    return !entry.empty();
  }

  /// For a receive to which `take` has just given nothing.
  void post(const Envelope& wanted, Receive receive) {
    receives_.try_emplace({wanted, age_++}, std::move(receive));
  }

 private:
  using Age = std::uint64_t;
  template <typename Value>
  using Queue = std::map<std::pair<Envelope, Age>, Value>;
  /// Each with its own envelope.
  using Messages = Queue<std::pair<Envelope, Message>>;

  struct Wildcards {
    bool peer = false;
    bool tag = false;

    bool operator==(const Wildcards&) const = default;
    [[nodiscard]] Envelope cover(const Envelope& exact) const {
      return {exact.context, peer ? kAnySource : exact.peer, tag ? kAnyTag : exact.tag};
    }
  };

  template <typename Value>
  static auto oldest(Queue<Value>& queue, const Envelope& envelope) {
    const auto found = queue.lower_bound({envelope, 0});
    return found != queue.end() && found->first.first == envelope ? found : queue.end();
  }

  void let_wait(const Envelope& envelope, Age age, const Message& message) {
    for (const Wildcards form : forms_) {
      messages_.try_emplace({form.cover(envelope), age}, envelope, message);
    }
  }

  Message remove(typename Messages::iterator found) {
    const Age age = found->first.second;
    auto waiting = std::move(found->second);
    for (const Wildcards form : forms_) messages_.erase({form.cover(waiting.first), age});
    return std::move(waiting.second);
  }

  typename Messages::iterator find(const Envelope& wanted) {
    const Wildcards form{wanted.peer == kAnySource, wanted.tag == kAnyTag};
    if (std::ranges::find(forms_, form) == forms_.end()) {
      forms_.push_back(form);
      for (const auto& [key, waiting] : messages_) {
        messages_.try_emplace({form.cover(waiting.first), key.second}, waiting);
      }
    }
    return oldest(messages_, wanted);
  }

  /// The wildcards that this rank has ever used. A message waits under each of them.
  std::vector<Wildcards> forms_{Wildcards{}};
  Queue<Receive> receives_;
  Messages messages_;
  Queue<Message> reserved_;
  Age age_ = 0;
};

}  // namespace wormfold::driver
