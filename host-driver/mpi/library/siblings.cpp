#include "siblings.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace wormfold::mpi {
namespace {

const link_map* library_with(const void* address) {
  Dl_info unused{};
  link_map* library = nullptr;
  dladdr1(address, &unused, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP);
  return library;
}

const link_map* this_library() {
  static const char own = 0;
  return library_with(&own);
}

/// The clocks of a library that dlopen loads come after libc's.
bool was_loaded_with_the_program() {
  return library_with(dlsym(RTLD_DEFAULT, "clock_gettime")) == this_library();
}

/// Libraries start in the reverse of their order, and what one has set up by now, such as an open
/// file or a seed, the ranks would share.
bool follows_only_the_runtime() {
  constexpr std::array kRuntime{"/libc.so", "/libm.so", "/libgcc_s.so", "/libstdc++.so", "/ld-"};
  for (const auto* library = this_library()->l_next; library != nullptr;
       library = library->l_next) {
    std::string_view file = library->l_name;
    file.remove_prefix(std::min(file.rfind('/'), file.size()));
    if (std::ranges::none_of(kRuntime, [&](auto name) { return file.starts_with(name); })) {
      return false;
    }
  }
  return true;
}

/// Returns only in the new processes.
int fork_each_and_exit(wire::Board& board) {
  const int no_input = open("/dev/null", O_RDONLY);
  if (dup2(no_input, STDIN_FILENO) < 0) _exit(0);
  close(no_input);
  for (int rank = 1; rank < board.ranks; ++rank) {
    const pid_t process = fork();
    if (process == 0) return rank;
    if (process < 0) break;
    board.seats[rank].process = process;
  }
  _exit(0);
}

}  // namespace

bool can_fork_siblings(const wire::Board& board, std::string_view command, const char* own_name) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const std::string_view file = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return board.ranks > 1 && getppid() == board.adopter && command == own_name &&
         file.ends_with(command) && __libc_single_threaded != 0 && was_loaded_with_the_program() &&
         follows_only_the_runtime();
}

int fork_siblings(wire::Board& board) {
  int adopted[2];
  if (pipe(adopted) != 0) return 0;
  // When this one exits, the launcher adopts its children.
  const pid_t middle = fork();
  if (middle != 0) {
    if (middle > 0) waitpid(middle, nullptr, 0);
    for (const int end : adopted) close(end);
    return 0;
  }
  close(adopted[1]);
  const int rank = fork_each_and_exit(board);
  char nothing = 0;
  static_cast<void>(read(adopted[0], &nothing, 1) == 0);
  close(adopted[0]);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != board.adopter) _exit(1);
  return rank;
}

}  // namespace wormfold::mpi
