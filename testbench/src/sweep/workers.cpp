#include "sweep/workers.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <sstream>
#include <tuple>

#include "wormfold/errors.hpp"

namespace wormfold::sweep {
namespace {

int checked(int result, std::string_view what) {
  if (result < 0) throw Error{fmt::format("cannot {}: {}", what, std::strerror(errno))};
  return result;
}

cli::Value ending_without_json(std::string_view status, std::string_view error) {
  return cli::Fields{{"status", status}, {"error", error}};
}

cli::Value execute(const cli::Commands& commands, std::vector<std::string> arguments) {
  constexpr int kBadInput = 2;
  constexpr std::string_view kLead = "wormfold: ";
  arguments.insert(arguments.begin() + 1, "--json");
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(commands, arguments, out, err);
  if (!out.view().empty()) return cli::Value::from_json(out.view());
  std::string_view message = err.view();
  if (message.starts_with(kLead)) message.remove_prefix(kLead.size());
  if (message.ends_with('\n')) message.remove_suffix(1);
  return ending_without_json(status == kBadInput ? "refused" : "crashed", message);
}

}  // namespace

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? CPU_COUNT(&cores)
             : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

Workers::Workers(Store& store, const cli::CommandMaker& make_commands)
    : store_{store}, make_commands_{make_commands} {
  // If the signal were ignored, as it may be by inheritance, exit statuses would be lost.
  std::signal(SIGCHLD, SIG_DFL);
}

Workers::~Workers() {
  for (const auto& entry : running_) kill(entry.first, SIGKILL);
  for (const auto& entry : running_) waitpid(entry.first, nullptr, 0);
}

void Workers::start(Run run) {
  const pid_t parent = getpid();
  std::fflush(nullptr);
  if (const pid_t child = checked(fork(), "start a run"); child > 0) {
    running_[child] = std::move(run);
    return;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    if (getppid() == parent) work(run);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    _exit(1);
  }
  _exit(0);
}

void Workers::work(const Run& run) {
  const std::filesystem::path log_path = store_.log_of(run);
  const int log = checked(open(log_path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0666),
                          "write " + log_path.string());
  // Another sweep may be at the same run. A file system without locks can only repeat it.
  std::ignore = lockf(log, F_LOCK, 0);
  Record record = store_.blank_record(run);
  if (const auto stored = store_.load(run); !stored || !stored->stands_for(record)) {
    checked(ftruncate(log, 0), "write " + log_path.string());
    dup2(checked(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null"), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    record.result = execute(make_commands_(), run.arguments);
    store_.save(run, record);
    std::fflush(nullptr);
  }
  if (lseek(log, 0, SEEK_END) == 0) unlink(log_path.c_str());
}

Record Workers::wait() {
  int status = 0;
  pid_t child = 0;
  while (!running_.contains(child)) child = checked(::wait(&status), "wait for a run");
  const Run run = std::move(running_.extract(child).mapped());

  Record crash = store_.blank_record(run);
  const auto stored = store_.load(run);
  if (stored && (status == 0 || stored->stands_for(crash))) return *stored;
  crash.result = ending_without_json(
      "crashed", WIFSIGNALED(status)
                     ? fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                     : fmt::format("it left no result; see {}", store_.log_of(run).string()));
  store_.save(run, crash);
  return crash;
}

}  // namespace wormfold::sweep
