#include "processes.hpp"

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>

#include "wormfold/cores.hpp"
#include "wormfold/errors.hpp"

namespace wormfold::mpi {
namespace {

/// After this long, a line that rank 0 has not finished is taken for a prompt.
constexpr int kPromptMilliseconds = 200;

sigset_t child_signal() {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGCHLD);
  return set;
}

bool is_same_file(int one, int other) {
  struct stat first {};
  struct stat second {};
  return fstat(one, &first) == 0 && fstat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

void watch(const Descriptor& events, const Descriptor& source, std::uint32_t conditions) {
  epoll_event event{.events = conditions, .data = {.fd = source.get()}};
  checked(epoll_ctl(events.get(), EPOLL_CTL_ADD, source.get(), &event), "cannot watch processes");
}

/// It first fills any standard descriptor that is closed, since ranks replace those.
int open_no_input() {
  int descriptor = 0;
  while (descriptor <= STDERR_FILENO) {
    descriptor = checked(open("/dev/null", O_RDONLY), "cannot open /dev/null");
  }
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return descriptor;
}

/// All that a new process needs, made beforehand: until it executes, it borrows this one's memory.
struct Launch {
  std::vector<char*> arguments;
  std::vector<char*> environment;
  int standard[3];
  int inherited[2];
  const sigset_t* mask;
  pid_t parent = getpid();
  int error = 0;
};

int become_rank(void* description) {
  Launch& launch = *static_cast<Launch*>(description);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launch.parent) _exit(1);
  for (int number = 0; number < 3; ++number) dup2(launch.standard[number], number);
  for (const int descriptor : launch.inherited) fcntl(descriptor, F_SETFD, 0);
  sigprocmask(SIG_SETMASK, launch.mask, nullptr);
  execvpe(launch.arguments.front(), launch.arguments.data(), launch.environment.data());
  launch.error = errno;
  _exit(1);
}

}  // namespace

Processes::Processes(std::vector<std::string> command, int ranks, int output, int errors)
    : command_{std::move(command)},
      no_input_{open_no_input()},
      memory_{checked(memfd_create("wormfold-mpi", MFD_CLOEXEC), "cannot make shared memory")},
      doorbell_{checked(eventfd(0, EFD_CLOEXEC), "cannot make an event")},
      child_signals_{[] {
        const sigset_t set = child_signal();
        return checked(signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK), "cannot watch processes");
      }()},
      events_{checked(epoll_create1(EPOLL_CLOEXEC), "cannot watch processes")},
      is_interactive_{isatty(STDIN_FILENO) != 0 && isatty(output) != 0},
      processes_(ranks) {
  streams_.emplace_back(output);
  if (!is_same_file(output, errors)) streams_.emplace_back(errors);
  // Each ring is an edge, so the doorbell need never be read.
  watch(events_, doorbell_, EPOLLIN | EPOLLET);
  watch(events_, child_signals_, EPOLLIN);
  for (const LineMerger& stream : streams_) watch(events_, stream.pipe().reader, EPOLLIN);

  checked(ftruncate(memory_.get(), sizeof *board_), "cannot size shared memory");
  void* mapped =
      mmap(nullptr, sizeof *board_, PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0);
  checked(mapped == MAP_FAILED ? -1 : 0, "cannot map shared memory");
  board_ = static_cast<wire::Board*>(mapped);
  board_->version = wire::kVersion;
  board_->ranks = ranks;
  board_->adopter = descendants_.adopts_orphans() ? getpid() : 0;
  for (int rank = 0; rank < ranks; ++rank) sem_init(&board_->seats[rank].turn, 1, 0);

  // If the signal were ignored, as it may be by inheritance, exit statuses would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  const sigset_t set = child_signal();
  sigprocmask(SIG_BLOCK, &set, &former_mask_);
}

Processes::~Processes() {
  descendants_.end_all();
  sigprocmask(SIG_SETMASK, &former_mask_, nullptr);
  munmap(board_, sizeof *board_);
}

void Processes::spawn(int rank) {
  Launch launch{
      .standard = {rank == 0 ? STDIN_FILENO : no_input_.get(), streams_.front().pipe().writer.get(),
                   streams_.back().pipe().writer.get()},
      .inherited = {memory_.get(), doorbell_.get()},
      .mask = &former_mask_};
  for (std::string& word : command_) launch.arguments.push_back(word.data());
  launch.arguments.push_back(nullptr);
  auto place = fmt::format("{}={} {} {} {}", wire::kVariable, rank, memory_.get(), doorbell_.get(),
                           command_.front());
  launch.environment.push_back(place.data());
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view{*entry}.starts_with(wire::kVariable))
      launch.environment.push_back(*entry);
  }
  launch.environment.push_back(nullptr);

  // fork would copy the page tables of the whole simulation for each rank.
  wire::Bytes stack((std::size_t{64} << 10) + 16 * command_.size());
  const pid_t process =
      clone(become_rank, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &launch);
  if (process < 0) {
    throw BadInput{
        fmt::format("cannot start a process for rank {}: {}", rank, std::strerror(errno))};
  }
  processes_[rank] = process;
  ended_.erase(process);  // of an earlier one with that id
  if (launch.error == 0) return;
  const bool lacks_folder = launch.error == ENOENT && access(command_.front().c_str(), X_OK) == 0 &&
                            command_.front().find('/') == std::string::npos;
  throw BadInput{fmt::format("cannot run '{}': {}{}", command_.front(), std::strerror(launch.error),
                             lacks_folder ? "; write ./ before a program in this folder" : "")};
}

void Processes::reap(int running_rank) {
  signalfd_siginfo signal{};
  while (read(child_signals_.get(), &signal, sizeof signal) > 0) continue;
  int status = 0;
  for (pid_t process = 0; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
    ended_.try_emplace(process, status);
    const auto on_loss = on_loss_.extract(process);
    if (!on_loss || process == processes_[running_rank]) continue;
    for (LineMerger& stream : streams_) stream.collect(running_rank);
    on_loss.mapped()();
  }
}

bool Processes::await(int rank) {
  while (!ended_.contains(processes_[rank])) {
    // There is room for every source, so a ring comes with all that the rank wrote before it.
    epoll_event events[4];
    const int patience = is_interactive_ && rank == 0 ? kPromptMilliseconds : -1;
    const int count = epoll_wait(events_.get(), events, std::size(events), patience);
    if (count == 0) streams_.front().flush(rank);
    const auto is_ready = [&](const Descriptor& source) {
      return std::any_of(events, events + std::max(count, 0),
                         [&](const epoll_event& one) { return one.data.fd == source.get(); });
    };
    for (LineMerger& stream : streams_) {
      if (is_ready(stream.pipe().reader)) stream.collect(rank);
    }
    if (is_ready(child_signals_)) reap(rank);
    if (is_ready(doorbell_)) return true;
  }
  for (LineMerger& stream : streams_) {
    stream.collect(rank);
    stream.flush(rank);
  }
  return false;
}

bool Processes::take_turns(int rank) {
  // Only one of the two runs at a time, and waking an idle core takes longer than most calls.
  const OwnCores cores;
  const pid_t process = processes_[rank];
  if (board_->seats[rank].thread == process && !ended_.contains(process)) cores.stay_with(process);
  sem_post(&board_->seats[rank].turn);
  return await(rank);
}

std::optional<wire::Reader> Processes::receive(int rank) {
  wire::Bytes command;
  if (!board_->receive(command, [&] { return take_turns(rank); })) return std::nullopt;
  return wire::Reader{std::move(command)};
}

std::optional<wire::Reader> Processes::start(int rank, std::function<void()> on_loss) {
  processes_[rank] = board_->seats[rank].process;
  const bool was_forked = processes_[rank] != 0;
  if (!was_forked) spawn(rank);
  if (!ended_.contains(processes_[rank])) on_loss_[processes_[rank]] = std::move(on_loss);
  return (was_forked ? take_turns(rank) : await(rank)) ? receive(rank) : std::nullopt;
}

std::optional<wire::Reader> Processes::resume(int rank, const wire::Writer& reply) {
  if (!board_->send(reply.bytes(), [&] { return take_turns(rank); })) return std::nullopt;
  return receive(rank);
}

void Processes::flush_output() {
  for (LineMerger& stream : streams_) stream.flush_all();
}

}  // namespace wormfold::mpi
