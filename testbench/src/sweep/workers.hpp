#pragma once

#include <sys/types.h>

#include <map>

#include "sweep/store.hpp"

namespace wormfold::sweep {

/// The cores that this process may use.
int available_cores();

/// Runs in processes of their own, so that a crash ends one run only. Each stores its own record,
/// and none outlives this object or this process.
class Workers {
 public:
  Workers(Store& store, const cli::CommandMaker& make_commands);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  [[nodiscard]] std::size_t busy() const { return running_.size(); }
  void start(Run run);
  /// Blocks until any run has ended, and gives its record.
  Record wait();

 private:
  void work(const Run& run);

  Store& store_;
  const cli::CommandMaker& make_commands_;
  std::map<pid_t, Run> running_;
};

}  // namespace wormfold::sweep
