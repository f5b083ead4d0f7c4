#include "line_merger.hpp"

#include <poll.h>

#include <array>

namespace wormfold::mpi {

void LineMerger::collect(int rank) {
  std::array<char, 1 << 16> buffer;
  for (;;) {
    const auto length = read(pipe_.reader.get(), buffer.data(), buffer.size());
    if (length <= 0) return;
    const std::string_view text{buffer.data(), static_cast<std::size_t>(length)};
    const std::size_t whole = text.rfind('\n') + 1;
    if (whole > 0) {
      unfinished_[rank] += text.substr(0, whole);
      flush(rank);
    }
    if (whole < text.size()) unfinished_[rank] += text.substr(whole);
  }
}

void LineMerger::flush(int rank) {
  if (const auto line = unfinished_.extract(rank)) emit(rank, line.mapped());
}

void LineMerger::flush_all() {
  while (!unfinished_.empty()) flush(unfinished_.begin()->first);
}

void LineMerger::emit(int rank, std::string_view text) {
  if (in_line_ != kNobody && in_line_ != rank) write_all("\n");
  write_all(text);
  in_line_ = text.ends_with('\n') ? kNobody : rank;
}

void LineMerger::write_all(std::string_view text) const {
  while (!text.empty()) {
    const auto length = write(target_, text.data(), text.size());
    if (length < 0 && (errno == EAGAIN || errno == EINTR)) {
      pollfd room{target_, POLLOUT, 0};
      poll(&room, 1, -1);
    } else {
      text.remove_prefix(checked(static_cast<int>(length), "cannot write the program's output"));
    }
  }
}

}  // namespace wormfold::mpi
