#include "wormfold/subprocess.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "wormfold/errors.hpp"

namespace wormfold {

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "wormfold-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error{fmt::format("cannot create {}: {}", name, std::strerror(errno))};
  }
  path_ = std::filesystem::absolute(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

pid_t spawn(Subprocess process) {
  std::vector<char*> argv;
  argv.reserve(process.command.size() + 1);
  for (auto& word : process.command) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, process.output.c_str(),
                                   O_CREAT | O_WRONLY | O_TRUNC, 0666);
  if (process.with_errors) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, process.folder.c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error{fmt::format("cannot start {}: {}", argv[0], std::strerror(error))};
  return child;
}

}  // namespace wormfold
