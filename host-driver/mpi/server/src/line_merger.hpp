#pragma once

#include <map>
#include <string>
#include <string_view>

#include "descriptor.hpp"

namespace wormfold::mpi {

/// One output stream of all ranks, passed on in whole lines. They share one pipe: only one runs at
/// a time, so what is in the pipe is that rank's.
class LineMerger {
 public:
  explicit LineMerger(int target) : target_{target} {}

  [[nodiscard]] const Pipe& pipe() const { return pipe_; }

  /// Empties the pipe.
  void collect(int rank);
  /// Passes on a line that has no end yet.
  void flush(int rank);
  void flush_all();

 private:
  static constexpr int kNobody = -1;

  void emit(int rank, std::string_view text);
  void write_all(std::string_view text) const;

  Pipe pipe_ = Pipe::open();
  int target_;
  std::map<int, std::string> unfinished_;
  /// The rank whose line the target is in the middle of.
  int in_line_ = kNobody;
};

}  // namespace wormfold::mpi
