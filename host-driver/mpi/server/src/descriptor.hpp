#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace wormfold::mpi {

/// Gives a system call's result, or throws std::system_error.
inline int checked(int result, const char* what) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), what};
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_{number} {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// Writers block while it is full. The reader never blocks.
struct Pipe {
  static Pipe open() {
    int ends[2];
    checked(pipe2(ends, O_CLOEXEC), "cannot make a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return {Descriptor{ends[0]}, Descriptor{ends[1]}};
  }

  Descriptor reader;
  Descriptor writer;
};

}  // namespace wormfold::mpi
