// Inside the library an error is an exception. Each MPI function turns it into a call of the
// error handler, and a return code.
#pragma once

#include <mpi.h>

#include <string>
#include <string_view>

namespace wormfold::mpi {

struct Failure {
  int code;
  std::string text;
  /// Whose handler is called, if not that of the function's own communicator.
  MPI_Comm communicator = MPI_COMM_NULL;
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
};

[[noreturn, gnu::format(printf, 2, 3)]] void fail(int code, const char* format, ...);

void require_count(long long count, const char* what = "count");
/// A null pointer will do for an empty array.
void require_array(const void* array, long long length, const char* what);

/// Where a function is to put a result.
template <typename T>
T& out(T* result) {
  if (result == nullptr) fail(MPI_ERR_ARG, "a pointer for a result is null");
  return *result;
}

/// The program's string, which must not be null.
std::string_view text_of(const char* text);
/// Writes as much as fits in `capacity` bytes with its terminator, and gives that length.
int copy_text(std::string_view text, char* target, std::size_t capacity);

/// A borrowed lambda. Unlike std::function, it adds next to nothing to the time of a build.
class Body {
 public:
  template <typename Lambda>
  Body(const Lambda& lambda)
      : lambda_{&lambda}, run_{[](const void* it) { (*static_cast<const Lambda*>(it))(); }} {}

  void operator()() const { run_(lambda_); }

 private:
  const void* lambda_;
  void (*run_)(const void*);
};

enum class Phase { before_init, running, finalized };
extern Phase phase;

/// The frame of every MPI function.
int guarded(const char* name, MPI_Comm comm, Body body);
/// Of one that has no communicator, whose errors go to MPI_COMM_SELF's handler.
int guarded(const char* name, Body body);
/// Of one that also works before MPI_Init and after MPI_Finalize.
int guarded_in_any_phase(const char* name, Body body);

/// The highest error code, which the attribute MPI_LASTUSEDCODE points to.
extern int last_used_code;

}  // namespace wormfold::mpi
