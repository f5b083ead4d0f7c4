// One host's event loop, and the calls that it carries.
#pragma once

#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "wormfold/device.hpp"
#include "wormfold/request.hpp"

namespace wormfold::driver {

using Callback = std::function<void()>;
using Description = std::function<std::string()>;

class Engine;

/// A call under way. Its engine keeps it alive until the program has seen it end, so the callbacks
/// that advance it may hold a plain pointer.
class Operation {
 public:
  virtual ~Operation() = default;

  [[nodiscard]] virtual std::string describe() const = 0;
  void mark_ended() {
    ended = true;
    if (on_end) on_end();
  }

  /// Weak, because a Request may outlive its run.
  std::weak_ptr<Engine> engine;
  std::uint64_t serial = 0;
  bool ended = false;
  Callback on_end;
  bool seen = false;
  std::exception_ptr error;
  Status status;
  Path path;
};

/// Runs two kinds of callback. Handlers take no time and never block; they go first, so that the
/// protocol answers its peers promptly. Tasks may keep the host busy, and run one at a time.
class Engine : public std::enable_shared_from_this<Engine> {
 public:
  using Handler = std::function<void(hw::Disagreement)>;
  /// When it is due, and a number of its own.
  using Alarm = std::pair<Cycles, std::uint64_t>;

  /// The longest that a working host leaves its handlers waiting.
  static constexpr Cycles kWorkSlice = 128;

  /// Names what the rank is doing for as long as it lives.
  class Activity {
   public:
    Activity(Engine& engine, Description describe);
    Activity(const Activity&) = delete;
    Activity& operator=(const Activity&) = delete;
    ~Activity();

   private:
    friend Engine;

    Engine& engine_;
    Description describe_;
    const Activity* outer_;
    Cycles begin_;
  };

  explicit Engine(Device& device) : device_{device} {}

  [[nodiscard]] Device& device() const { return device_; }
  /// For keys from `first` up to, but not including, `end`.
  void on_arrival(unsigned first, unsigned end, std::function<void(Device::Arrived)> handler) {
    listeners_.push_back({first, end, std::move(handler)});
  }
  /// Runs as each outermost Activity ends, while `activity` still names it.
  void on_return(std::function<void(Cycles begin)> handler) { return_ = std::move(handler); }

  template <typename Descriptor>
  void post(const Descriptor& descriptor, Handler on_completion) {
    const auto ticket = next_ticket_++;
    posted_.emplace(ticket, std::move(on_completion));
    device_.post(ticket, descriptor);
  }
  /// Sends bytes that the engine keeps for as long as the device needs them.
  void post_copy(Device::Send send, std::vector<std::byte> data);
  void add_handler(Callback handler) { handlers_.push_back(std::move(handler)); }
  void add_task(Callback task) { tasks_.push_back(std::move(task)); }
  /// Runs a handler after `delay`, or when the rank is next in the driver.
  Alarm set_alarm(Cycles delay, Callback handler);
  void cancel(Alarm alarm) { alarms_.erase(alarm); }

  /// Keeps the host busy, with handlers running now and then. Not for use in a handler.
  void work(Cycles cycles);
  void run_handlers();
  /// Runs all that can run without waiting.
  void advance();
  /// `advance`, a cycle later.
  void poll();
  void run_until(const std::function<bool()>& finished);

  Request open(std::shared_ptr<Operation> operation);
  void close(const Operation& operation) { open_.erase(operation.serial); }
  void drop(const Operation& operation) noexcept { dropped_ = &operation; }
  /// Throws if a request was dropped. Call it before time passes: the DMA may hold dead buffers.
  void refuse_dropped() const;
  /// Throws if a request is still open, and otherwise waits for the device's last descriptor.
  void finish();

  [[nodiscard]] std::string activity() const;

 private:
  struct Listener {
    unsigned first_key;
    unsigned end_key;
    std::function<void(Device::Arrived)> handler;
  };

  bool run_task();
  bool run_alarm();
  void deliver(Device::Arrived arrival);

  Device& device_;
  std::vector<Listener> listeners_;
  std::function<void(Cycles)> return_;
  Device::Ticket next_ticket_ = 0;
  std::unordered_map<Device::Ticket, Handler> posted_;
  std::deque<Callback> handlers_;
  std::deque<Callback> tasks_;
  std::map<Alarm, Callback> alarms_;
  std::uint64_t next_serial_ = 0;
  std::map<std::uint64_t, std::shared_ptr<Operation>> open_;
  const Operation* dropped_ = nullptr;
  const Activity* activity_ = nullptr;
};

}  // namespace wormfold::driver
