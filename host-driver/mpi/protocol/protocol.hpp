// What a rank's process and the simulator say to each other. They take turns: a rank sends one
// command and sleeps until its reply. Only one rank runs at a time, so all share one window.
// A command that takes no cycles and needs no reply is left as a note, and goes with the next one.
#pragma once

#include <semaphore.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "wormfold/datatype.hpp"

namespace wormfold::mpi::wire {

using Bytes = std::vector<std::byte>;
using RequestId = std::uint64_t;

/// Holds "RANK MEMORY DOORBELL PROGRAM". All ranks inherit the two descriptors, and the last is the
/// first word of the launcher's command.
inline constexpr const char* kVariable = "WORMFOLD_MPI_RANK";
inline constexpr std::uint32_t kVersion = 2;
inline constexpr std::size_t kMaxRanks = std::size_t{1} << hw::kNodeBits;
inline constexpr std::size_t kMaxBytes = std::size_t{1} << 30;

/// One rank's part of the shared memory. The launcher can read it even after a crash.
struct Seat {
  sem_t turn;
  std::uint32_t node;
  /// Of a rank that rank 0 has forked, and which waits for its first turn. Otherwise 0.
  pid_t process;
  /// The thread that waits for `turn`.
  pid_t thread;
  /// Cycles that the rank has let pass on its own clock since the last reply.
  std::uint64_t owed;
  /// The program's latest call, how many it has made, and whether that one has yet to return.
  char call[40];
  std::uint64_t calls_made;
  bool in_call;
};

struct Board {
  std::uint32_t version;
  int ranks;
  /// The launcher, or 0 if the system will not make it the parent of orphans.
  pid_t adopter;
  std::uint64_t cycles_per_second;
  /// The cycle of the latest reply.
  std::uint64_t now;

  std::size_t notes_length;
  /// A short message shares its page with the fields above.
  std::size_t length;
  bool continues;
  std::byte window[std::size_t{1} << 20];

  /// For each: the name and number of its call, as in Seat, and the command as a list of bytes.
  std::byte notes[std::size_t{1} << 16];
  Seat seats[kMaxRanks];

  Bytes take_notes() {
    return {notes, notes + std::min(std::exchange(notes_length, 0), sizeof notes)};
  }

  /// These move a message of any length, a window at a time. `take_turns` lets the other side run;
  /// when it says that the other side is gone, so do they.
  bool send(std::span<const std::byte> message, const auto& take_turns) {
    do {
      length = message.size() < sizeof window ? message.size() : sizeof window;
      std::memcpy(window, message.data(), length);
      message = message.subspan(length);
      continues = !message.empty();
      if (!take_turns()) return false;
    } while (!message.empty());
    return true;
  }

  bool receive(Bytes& message, const auto& take_turns) {
    message.assign(window, window + length);
    while (continues) {
      if (!take_turns()) return false;
      message.insert(message.end(), window, window + length);
    }
    return true;
  }
};

/// Each is followed by what its comment lists, and its reply ends with what follows the arrow.
/// A context is the id of a driver's communicator.
enum class Command : std::uint8_t {
  init,
  finalize,
  abort,       ///< exit status, text
  spend,       ///< nothing: Seat::owed has the cycles
  transfer,    ///< Start, name, lists of Message to send and to receive, input
  collective,  ///< Start, name, CollectiveCall, lists of counts to send and to receive, input
  wait_all,    ///< list of RequestId
  wait_any,    ///< list of RequestId
  poll,
  probe,     ///< Probe -> perhaps the Message to receive
  combine,   ///< Reduction, left and right operands -> result
  combined,  ///< the result that Reply::combine asked for
  create,    ///< list of world ranks -> context
  split,     ///< context, color, key -> context, list of world ranks
  release,   ///< Release
};

enum class Reply : std::uint8_t {
  done,     ///< a count, then for each request that has ended: Completion, text, list of bytes
  refused,  ///< error class, text
  combine,  ///< RequestId, left and right operands: the rank is to run its operator
};

/// What a predefined operator needs to know of a predefined type.
struct Element {
  enum class Shape : std::uint8_t { scalar, complex, value_and_index };

  DataType type = DataType::u8;
  Shape shape = Shape::scalar;
  /// Replaces `type`.
  bool long_double = false;
};

struct Reduction {
  enum class Kind : std::uint8_t { none, predefined, commutative, ordered };

  Kind kind = Kind::none;
  Op op = Op::sum;
  Element element;
  std::size_t element_bytes = 1;
};

struct Start {
  RequestId id = 0;
  int context = 0;
  bool blocking = false;
  /// Of a collective, as opposed to the program's own messages.
  bool collective = false;
  /// Whether this is the one rank that counts the collective in the profile.
  bool counted = false;
  /// A transfer combines all that it receives, in order.
  Reduction reduction;
};

struct Message {
  int peer = 0;
  int tag = 0;
  std::size_t bytes = 0;
  bool synchronous = false;
  /// Of a receive whose message a probe has reserved.
  std::optional<std::uint64_t> reservation;
};

struct Probe {
  int context = 0;
  int source = 0;
  int tag = 0;
  bool blocking = false;
  /// Hides the message from every receive but the one that names it.
  bool reserves = false;
};

/// wormfold::Call, with all sizes in bytes.
struct CollectiveCall {
  std::uint8_t collective = 0;
  int root = 0;
  std::size_t bytes = 0;
  std::size_t output_bytes = 0;
  bool output_wanted = true;
  /// The library's own traffic, which is not worth a channel.
  bool in_software = false;
};

struct Release {
  int context = 0;
  bool blocking = true;
  /// Whether requests may still start messages on it. A second release then follows.
  bool still_used = false;
};

struct Envelope {
  int source = 0;
  int tag = 0;
  std::size_t bytes = 0;
};

struct Completion {
  RequestId id = 0;
  int error = 0;
  Envelope envelope;
};

class Writer {
 public:
  template <typename... Values>
  explicit Writer(const Values&... values) {
    bytes_.reserve(kUsualBytes);
    (put(values), ...);
  }

  template <typename Value>
  void put(const Value& value) {
    static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>);
    append(&value, sizeof value);
  }
  template <typename Value>
  void put(const std::vector<Value>& list) {
    put(std::as_bytes(std::span{list}));
  }
  void put(std::string_view text) { put(std::as_bytes(std::span{text})); }
  void put(std::span<const std::byte> list) {
    put(list.size());
    append(list.data(), list.size());
  }

  void append(const void* data, std::size_t length);
  /// Room for `length` more bytes.
  std::byte* extend(std::size_t length);

  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

 private:
  static constexpr std::size_t kUsualBytes = 256;

  Bytes bytes_;
};

class Reader {
 public:
  explicit Reader(Bytes message) : message_{std::move(message)} {}

  template <typename Value>
  Value get() {
    Value value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  template <typename Value>
  std::vector<Value> list() {
    const auto items = bytes();
    std::vector<Value> values(items.size() / sizeof(Value));
    if (!values.empty()) std::memcpy(values.data(), items.data(), items.size());
    return values;
  }
  /// These three point into the message, and stay valid if the reader is moved.
  std::span<std::byte> bytes() { return take(get<std::size_t>()); }
  std::span<std::byte> rest() { return take(message_.size() - position_); }
  std::string_view text();
  [[nodiscard]] bool at_end() const { return position_ == message_.size(); }

 private:
  std::span<std::byte> take(std::size_t length);

  Bytes message_;
  std::size_t position_ = 0;
};

}  // namespace wormfold::mpi::wire
