#pragma once

#include <csignal>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "descendants.hpp"
#include "line_merger.hpp"
#include "protocol.hpp"

namespace wormfold::mpi {

/// The ranks' processes, which run one at a time. It holds the same few descriptors for any number.
class Processes {
 public:
  Processes(std::vector<std::string> command, int ranks, int output, int errors);
  Processes(const Processes&) = delete;
  Processes& operator=(const Processes&) = delete;
  ~Processes();

  [[nodiscard]] wire::Board& board() const { return *board_; }

  /// These let a rank run, and give its next command, or nothing if its process has ended.
  /// If it ends during another rank's turn, `on_loss` is called there, and may throw.
  std::optional<wire::Reader> start(int rank, std::function<void()> on_loss);
  std::optional<wire::Reader> resume(int rank, const wire::Writer& reply);

  /// Of a process that has ended, as waitpid gives it.
  [[nodiscard]] int wait_status(int rank) const { return ended_.at(processes_[rank]); }
  /// Passes on the lines that were never finished.
  void flush_output();

 private:
  void spawn(int rank);
  /// Until the rank rings, or else ends.
  bool await(int rank);
  bool take_turns(int rank);
  std::optional<wire::Reader> receive(int rank);
  void reap(int running_rank);

  std::vector<std::string> command_;
  Descriptor no_input_;
  Descriptor memory_;
  Descriptor doorbell_;
  Descriptor child_signals_;
  Descriptor events_;
  sigset_t former_mask_{};
  wire::Board* board_ = nullptr;
  /// Output, then errors. If both go to one file, one stream keeps their order.
  std::deque<LineMerger> streams_;
  bool is_interactive_;

  Descendants descendants_;
  /// By rank.
  std::vector<pid_t> processes_;
  std::unordered_map<pid_t, std::function<void()>> on_loss_;
  /// Wait statuses.
  std::unordered_map<pid_t, int> ended_;
};

}  // namespace wormfold::mpi
