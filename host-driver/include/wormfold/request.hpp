#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "wormfold/errors.hpp"

namespace wormfold {

namespace driver {
class Operation;
}

inline constexpr int kAnySource = -1;
inline constexpr int kAnyTag = -1;

/// The message that a receive or a probe matched.
struct Status {
  int source = kAnySource;  ///< a rank of the communicator
  int tag = kAnyTag;
  std::size_t bytes = 0;  ///< as sent
};

/// A message that only the receive which names it can match.
struct Reservation {
  Status message;
  std::uint64_t id = 0;
};

/// How a collective ran.
struct Path {
  std::string algorithm;  ///< `offload`, or the software algorithm's name
  bool offloaded = false;
  std::string reason;
};

/// A message was longer than its receive's buffer, which holds the part that fits.
class Truncated : public BadInput {
 public:
  Truncated(const std::string& message, Status matched) : BadInput{message}, status{matched} {}

  Status status;
};

/// The members of a communicator made different calls. Each gets this error, and the communicator
/// still works afterwards.
class Disagreement : public BadInput {
 public:
  using BadInput::BadInput;
};

/// A nonblocking call under way. Its buffers must live until `wait` or `test` has seen it end, and
/// to drop it before then is an error. Calls advance whenever their rank is inside the driver.
class [[nodiscard]] Request {
 public:
  /// An inactive request, which counts as ended.
  Request() = default;
  explicit Request(std::shared_ptr<driver::Operation> operation);
  Request(Request&& other) noexcept = default;
  Request& operator=(Request&& other) noexcept;
  ~Request();

  /// Blocks until the call ends, and throws its error if it had one.
  Status wait();
  /// Whether the call has ended; if so, as `wait`. It costs a cycle.
  bool test();

  /// Neither `wait` nor `test` has seen the end yet.
  [[nodiscard]] bool active() const;
  /// `wait` would return at once. This advances nothing and costs nothing.
  [[nodiscard]] bool ready() const;
  /// For a layer above the driver, which need then not scan its requests. `notify` runs when this
  /// one turns ready, unless it already is, and must not call the driver.
  void on_ready(std::function<void()> notify);
  /// Of a receive that has ended.
  [[nodiscard]] Status status() const;
  /// Of a collective that has ended.
  [[nodiscard]] Path path() const;
  /// Such as "send of 8 bytes to rank 1 with tag 0".
  [[nodiscard]] std::string describe() const;

 private:
  friend std::optional<std::size_t> wait_any(std::span<Request> requests);

  std::shared_ptr<driver::Operation> operation_;
};

/// Waits for all, even if some fail, and then throws the first error.
void wait_all(std::span<Request> requests);
/// Waits for one active request and gives its position. Empty if none is active.
std::optional<std::size_t> wait_any(std::span<Request> requests);

}  // namespace wormfold
