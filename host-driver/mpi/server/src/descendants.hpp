#pragma once

#include <sys/types.h>

#include <vector>

namespace wormfold::mpi {

/// The processes that this one starts from now on, and all that they start. If a signal such as
/// SIGTERM ends this process, they end first. There is one such object at a time.
class Descendants {
 public:
  Descendants();
  Descendants(const Descendants&) = delete;
  Descendants& operator=(const Descendants&) = delete;
  ~Descendants();

  [[nodiscard]] bool adopts_orphans() const { return adopts_orphans_; }
  /// Kills them and waits for them. It is safe in a signal handler.
  void end_all() const;

 private:
  std::vector<pid_t> earlier_children_;
  std::vector<int> caught_signals_;
  bool adopts_orphans_;
};

}  // namespace wormfold::mpi
