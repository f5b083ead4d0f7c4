#include "descendants.hpp"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <string_view>

#include "descriptor.hpp"

namespace wormfold::mpi {
namespace {

const Descendants* watched_descendants = nullptr;

pid_t process_id_in(std::string_view text) {
  pid_t process = 0;
  std::from_chars(text.begin(), text.end(), process);
  return process;
}

/// `name` is that of a process's folder in /proc.
pid_t parent_of(const Descriptor& proc, const char* name) {
  const Descriptor folder{openat(proc.get(), name, O_RDONLY)};
  const Descriptor file{openat(folder.get(), "stat", O_RDONLY)};
  char bytes[256] = {};
  if (read(file.get(), bytes, sizeof bytes - 1) <= 0) return 0;
  // The process's name is in parentheses, and may hold anything. Its state and parent follow.
  const std::string_view line{bytes};
  return process_id_in(line.substr(line.rfind(')') + std::string_view{") S "}.size()));
}

/// Allocates nothing, unlike opendir.
void for_each_child(const auto& visit) {
  siginfo_t any;
  if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) return;
  const Descriptor proc{open("/proc", O_RDONLY)};
  alignas(dirent64) char entries[4096];
  for (ssize_t length = 0; (length = getdents64(proc.get(), entries, sizeof entries)) > 0;) {
    for (ssize_t at = 0; at < length;) {
      const auto& entry = *reinterpret_cast<const dirent64*>(entries + at);
      const pid_t process = process_id_in(entry.d_name);
      if (process > 0 && parent_of(proc, entry.d_name) == getpid()) visit(process);
      at += entry.d_reclen;
    }
  }
}

void end_with_descendants(int signal) {
  watched_descendants->end_all();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Descendants::Descendants() : adopts_orphans_{prctl(PR_SET_CHILD_SUBREAPER, 1) == 0} {
  for_each_child([&](pid_t child) { earlier_children_.push_back(child); });
  watched_descendants = this;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) {
    struct sigaction former {};
    sigaction(signal, nullptr, &former);
    if (former.sa_handler != SIG_DFL) continue;
    std::signal(signal, end_with_descendants);
    caught_signals_.push_back(signal);
  }
}

Descendants::~Descendants() {
  for (const int signal : caught_signals_) std::signal(signal, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

/// Orphans become this process's children, so each round ends a generation.
void Descendants::end_all() const {
  for (bool found = true; found;) {
    found = false;
    for_each_child([&](pid_t child) {
      if (std::ranges::count(earlier_children_, child) > 0) return;
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
      found = true;
    });
  }
}

}  // namespace wormfold::mpi
