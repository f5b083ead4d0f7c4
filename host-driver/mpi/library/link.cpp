#include "link.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "siblings.hpp"
#include "wormfold/cores.hpp"

namespace wormfold::mpi::link {
namespace {

wire::Board* shared = nullptr;
int rank = 0;
int doorbell = -1;
bool has_main_thread = false;
pthread_t main_thread;
/// A signal handler that finds this set may be running out of turn.
volatile std::sig_atomic_t is_exchanging = 0;

[[noreturn]] void give_up(const char* what) {
  std::fprintf(stderr, "wormfold: %s: %s\n", what, std::strerror(errno));
  _exit(2);
}

/// This library is in lib/ and the command in bin/, in a build tree and in an installation.
std::filesystem::path find_launcher() {
  Dl_info library{};
  dladdr(&shared, &library);
  return std::filesystem::canonical(library.dli_fname).parent_path() / "../bin/wormfold";
}

/// Replaces this process by the launcher, which starts the program again as its only rank.
[[noreturn]] void relaunch(int argc, char** argv) {
  char program[PATH_MAX];
  if (realpath("/proc/self/exe", program) == nullptr) give_up("cannot find this program's file");
  const std::string launcher = find_launcher();
  std::vector<const char*> words{launcher.c_str(), "mpirun", "-n", "1", "--quiet", program};
  words.insert(words.end(), argv + 1, argv + argc);
  words.push_back(nullptr);
  execv(words.front(), const_cast<char**>(words.data()));
  give_up(("cannot run " + launcher).c_str());
}

void await_turn() {
  while (sem_wait(&seat().turn) != 0) {
    if (errno != EINTR) give_up("cannot wait for the launcher");
  }
}

[[gnu::constructor]] void connect(int argc, char** argv) {
  const char* place = std::getenv(wire::kVariable);
  int memory = -1;
  int command_at = 0;
  if (place == nullptr ||
      std::sscanf(place, "%d %d %d %n", &rank, &memory, &doorbell, &command_at) != 3) {
    relaunch(argc, argv);
  }
  const std::string command = place + command_at;
  // What this program starts is not the rank.
  unsetenv(wire::kVariable);
  fcntl(doorbell, F_SETFD, FD_CLOEXEC);
  pthread_atfork(nullptr, nullptr, [] { has_main_thread = false; });
  // The launcher asked for this too, but a script may stand between it and this process.
  prctl(PR_SET_PDEATHSIG, SIGKILL);

  void* mapped = mmap(nullptr, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
  if (mapped == MAP_FAILED) give_up("cannot map the launcher's memory");
  close(memory);
  shared = static_cast<wire::Board*>(mapped);
  if (shared->version != wire::kVersion) {
    errno = EPROTO;
    give_up("this program was built for another version; build it again with wormfold-mpicc");
  }
  // A line must reach the launcher in the cycle that prints it.
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const bool forks = rank == 0 && can_fork_siblings(*shared, command, argv[0]);
  if (forks) rank = fork_siblings(*shared);
  const OwnCores cores;
  adopt_this_thread();
  if (forks && rank != 0) await_turn();
}

bool take_turns() {
  const OwnCores cores;  // the launcher narrows them for the wake-up
  if (eventfd_write(doorbell, 1) != 0) give_up("cannot reach the launcher");
  await_turn();
  return true;
}

}  // namespace

wire::Board& board() {
  return *shared;
}

wire::Seat& seat() {
  return shared->seats[rank];
}

int world_rank() {
  return rank;
}

bool on_main_thread() {
  return has_main_thread && pthread_equal(pthread_self(), main_thread) != 0;
}

void adopt_this_thread() {
  main_thread = pthread_self();
  has_main_thread = true;
  seat().thread = gettid();
}

wire::Reader exchange(const wire::Writer& command) {
  wire::Bytes reply;
  is_exchanging = 1;
  shared->send(command.bytes(), take_turns);
  shared->receive(reply, take_turns);
  is_exchanging = 0;
  return wire::Reader{std::move(reply)};
}

void pay_owed_cycles() {
  const auto command = static_cast<std::byte>(wire::Command::spend);
  is_exchanging = 1;
  shared->send({&command, 1}, take_turns);
  is_exchanging = 0;
}

bool leave_note(const wire::Writer& command) {
  const wire::Seat& own = seat();
  // Other ranks run while cycles are paid, and must do so before the program goes on.
  if (own.owed > 0) return false;
  const wire::Writer note{std::string_view{own.call}, own.calls_made, command.bytes()};
  const auto room = std::span{shared->notes}.subspan(shared->notes_length);
  if (note.bytes().size() > room.size()) return false;
  std::ranges::copy(note.bytes(), room.begin());
  shared->notes_length += note.bytes().size();
  return true;
}

void abort_job(int exit_status, std::string_view text) {
  std::fflush(nullptr);
  if (on_main_thread() && is_exchanging == 0) {
    exchange(wire::Writer{wire::Command::abort, exit_status, text});
  }
  // Out of turn, the window is another rank's.
  std::fprintf(stderr, "wormfold: rank %d %.*s\n", rank, static_cast<int>(text.size()),
               text.data());
  _exit(exit_status);
}

CallScope::CallScope(const char* name) : outermost_{on_main_thread() && !seat().in_call} {
  if (!outermost_) return;
  wire::Seat& own = seat();
  std::strncpy(own.call, name, sizeof own.call - 1);
  ++own.calls_made;
  own.in_call = true;
}

CallScope::~CallScope() {
  if (outermost_) seat().in_call = false;
}

}  // namespace wormfold::mpi::link
