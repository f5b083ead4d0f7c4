// The life of a rank's process, from its start to its exit.
#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>

#include "calls.hpp"

namespace wormfold::mpi {
namespace {

using wire::Command;

/// As shells report a process that a signal ended.
constexpr int kSignalStatusBase = 128;

class Session {
 public:
  Session(Shared& shared, Rank& rank)
      : shared_{shared},
        rank_{rank},
        seat_{shared.processes.board().seats[rank.id()]},
        calls_{shared, rank, [this](auto... arguments) { run_operator(arguments...); }} {}

  void run() {
    seat_.node = static_cast<std::uint32_t>(index(rank_.node()));
    shared_.processes.board().now = rank_.now();
    auto command = shared_.processes.start(rank_.id(), [this] { judge_exit(); });
    while (command) command = resume(execute(std::move(*command)));
    judge_exit();
  }

 private:
  enum class Phase { before_init, running, finalized };

  std::optional<wire::Reader> resume(const wire::Writer& reply) {
    shared_.processes.board().now = rank_.now();
    return shared_.processes.resume(rank_.id(), reply);
  }

  [[nodiscard]] std::string call_name() const {
    return {seat_.call, strnlen(seat_.call, sizeof seat_.call)};
  }

  /// Throws if it is an abort.
  Command read_command(wire::Reader& message) const {
    const auto command = message.get<Command>();
    if (command != Command::abort) return command;
    const int status = message.get<int>();
    throw failure(message.text(), status);
  }

  wire::Writer execute(wire::Reader message) {
    const Command command = read_command(message);
    execute_notes();
    const std::string name = call_name();
    rank_.name_call(name);
    // What the rank owes for reading the clock is no part of the call that follows.
    const Cycles owed = std::exchange(seat_.owed, 0);
    const Cycles start = rank_.now() + (command == Command::spend ? 0 : owed);
    rank_.compute(owed);

    if (command == Command::init) initialize();
    wire::Writer reply = calls_.execute(command, std::move(message));
    if (command == Command::finalize) phase_ = Phase::finalized;
    record(name, seat_.calls_made, rank_.now() - start);
    return reply;
  }

  void execute_notes() {
    wire::Reader notes{shared_.processes.board().take_notes()};
    while (!notes.at_end()) {
      const std::string name{notes.text()};
      rank_.name_call(name);
      record(name, notes.get<std::uint64_t>(), 0);
      calls_.execute_note(wire::Reader{notes.list<std::byte>()});
    }
  }

  void initialize() {
    phase_ = Phase::running;
    shared_.some_rank_initialized = true;
    require_all_initialize();
  }

  /// A program that has nothing to do with MPI may run too.
  void require_all_initialize() const {
    if (!shared_.some_rank_initialized || !shared_.left_without_init) return;
    throw ProgramFailure{fmt::format("rank {} exited without calling MPI_Init, which others called",
                                     *shared_.left_without_init),
                         1};
  }

  /// One call of the program's may be several commands.
  void record(const std::string& name, std::uint64_t number, Cycles cycles) {
    Profile::Time& time = shared_.profile.times[name];
    if (std::exchange(calls_seen_, number) != number) {
      ++time.calls;
      cycles_in_call_ = 0;
    }
    cycles_in_call_ += cycles;
    time.total += cycles;
    time.longest = std::max(time.longest, cycles_in_call_);
  }

  void run_operator(wire::RequestId id, std::span<const std::byte> left,
                    std::span<std::byte> right) {
    wire::Writer question{wire::Reply::combine, id};
    question.append(left.data(), left.size());
    question.append(right.data(), right.size());
    auto answer = resume(question);
    // The operator may be built on MPI_Reduce_local.
    while (answer && read_command(*answer) == Command::combine) {
      answer = resume(calls_.execute(Command::combine, std::move(*answer)));
    }
    if (!answer) throw early_exit();
    std::ranges::copy(answer->rest(), right.begin());
  }

  [[nodiscard]] ProgramFailure failure(std::string_view what, int status) const {
    return {fmt::format("in cycle {}, rank {} {}", rank_.now(), rank_.id(), what), status};
  }

  [[nodiscard]] ProgramFailure early_exit() const {
    const int status = shared_.processes.wait_status(rank_.id());
    const std::string where =
        seat_.calls_made == 0 ? "before any MPI call"
                              : fmt::format("{} {}", seat_.in_call ? "in" : "after", call_name());
    if (WIFSIGNALED(status)) {
      const int signal = WTERMSIG(status);
      return failure(
          fmt::format("was ended by signal {} ({}) {}", signal, strsignal(signal), where),
          kSignalStatusBase + signal);
    }
    const char* omission = phase_ == Phase::running ? ", without calling MPI_Finalize" : "";
    return failure(fmt::format("exited with status {} {}{}", WEXITSTATUS(status), where, omission),
                   std::max(WEXITSTATUS(status), 1));
  }

  void judge_exit() {
    const bool failed = shared_.processes.wait_status(rank_.id()) != 0;
    if (phase_ == Phase::finalized) {
      if (failed && !shared_.late_failure) shared_.late_failure = early_exit();
      return;
    }
    if (failed || phase_ == Phase::running) throw early_exit();
    shared_.left_without_init = rank_.id();
    require_all_initialize();
  }

  Shared& shared_;
  Rank& rank_;
  wire::Seat& seat_;
  Calls calls_;
  Phase phase_ = Phase::before_init;
  std::uint64_t calls_seen_ = 0;
  Cycles cycles_in_call_ = 0;
};

/// Reasons end in estimates, which differ with every size.
std::string_view gist_of(std::string_view reason) {
  return reason.substr(0, reason.find_first_of("0123456789"));
}

}  // namespace

void Profile::add_path(const std::string& call, const Path& path) {
  auto& uses = paths[call];
  auto same = std::ranges::find_if(uses, [&](const Use& use) {
    return use.path.algorithm == path.algorithm && gist_of(use.path.reason) == gist_of(path.reason);
  });
  if (same == uses.end()) same = uses.insert(same, {path});
  ++same->collectives;
}

Job::Job(JobConfig config) : shared_{std::make_unique<Shared>(std::move(config))} {
  shared_->processes.board().cycles_per_second = shared_->config.cycles_per_second;
}

Job::~Job() = default;

void Job::serve(Rank& rank) {
  Session{*shared_, rank}.run();
}

void Job::flush_output() {
  shared_->processes.flush_output();
}

const Profile& Job::profile() const {
  return shared_->profile;
}

const std::optional<ProgramFailure>& Job::late_failure() const {
  return shared_->late_failure;
}

}  // namespace wormfold::mpi
