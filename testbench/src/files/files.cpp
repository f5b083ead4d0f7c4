#include "wormfold/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <optional>

#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const fs::path& path, std::string_view reason) {
  throw BadInput{fmt::format("cannot {} '{}': {}", verb, path.string(), reason)};
}

/// After a system call that sets errno.
void require(bool succeeded, std::string_view verb, const fs::path& path) {
  if (!succeeded) fail(verb, path, std::strerror(errno));
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_{number} {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// A new file beside `target`, which goes away unless it takes the target's place.
class Replacement {
 public:
  explicit Replacement(const fs::path& target)
      : target_{target},
        name_{target.parent_path() / ".wormfold-XXXXXX"},
        file_{::mkstemp(name_.data())} {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (file_.get() >= 0) ::unlink(name_.c_str());
  }

  [[nodiscard]] int descriptor() const { return file_.get(); }
  bool commit(mode_t mode) {
    return ::fchmod(file_.get(), mode) == 0 && ::fsync(file_.get()) == 0 &&
           ::rename(name_.c_str(), target_.c_str()) == 0;
  }

 private:
  fs::path target_;
  std::string name_;
  Descriptor file_;
};

using FileStatus = struct stat;

/// Empty if there is no such file yet.
std::optional<FileStatus> status_for_writing(const fs::path& path) {
  FileStatus status{};
  if (::stat(path.c_str(), &status) != 0) {
    require(errno == ENOENT, "write", path);
    return std::nullopt;
  }
  if (S_ISDIR(status.st_mode)) fail("write", path, "it is a directory");
  return status;
}

/// The descriptor by which this process already writes to the file, as after `>> log` or `3> log`.
std::optional<int> open_stream(const FileStatus& file) {
  constexpr int kLastShellDescriptor = 9;
  for (int stream = STDOUT_FILENO; stream <= kLastShellDescriptor; ++stream) {
    FileStatus status{};
    if (::fstat(stream, &status) == 0 && status.st_dev == file.st_dev &&
        status.st_ino == file.st_ino && (::fcntl(stream, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return stream;
    }
  }
  return std::nullopt;
}

/// Unlike fs::canonical, it also follows a link to a file that does not exist yet.
fs::path behind_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

mode_t new_file_mode() {
  const mode_t mask = ::umask(0);
  ::umask(mask);
  return 0666 & ~mask;
}

void write_all(int descriptor, std::string_view text, const fs::path& path) {
  require(descriptor >= 0, "write", path);
  while (!text.empty()) {
    const auto written = ::write(descriptor, text.data(), text.size());
    require(written >= 0, "write", path);
    text.remove_prefix(written);
  }
}

}  // namespace

std::string read_text_file(const fs::path& path) {
  const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  FileStatus status{};
  require(file.get() >= 0 && ::fstat(file.get(), &status) == 0, "read", path);
  const auto require_size = [&](std::size_t bytes) {
    if (bytes <= kMaxTextFileBytes) return;
    fail("read", path, fmt::format("it is past the limit of {} GiB", kMaxTextFileBytes >> 30));
  };
  require_size(status.st_size);

  std::string text;
  text.reserve(status.st_size);
  std::array<char, 1 << 16> chunk;
  while (const auto bytes = ::read(file.get(), chunk.data(), chunk.size())) {
    require(bytes > 0, "read", path);
    if (std::memchr(chunk.data(), 0, bytes) != nullptr) {
      fail("read", path, "it is UTF-16 or binary, such as a workbook; save it as UTF-8 text");
    }
    text.append(chunk.data(), bytes);
    require_size(text.size());
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

bool are_one_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (fs::is_other(a, ignored)) return false;
  return fs::equivalent(a, b, ignored) || fs::weakly_canonical(fs::absolute(a), ignored) ==
                                              fs::weakly_canonical(fs::absolute(b), ignored);
}

void require_writable(const fs::path& path) {
  if (const auto status = status_for_writing(path)) {
    if (open_stream(*status)) return;
    require(::access(path.c_str(), W_OK) == 0, "write", path);
    if (!S_ISREG(status->st_mode)) return;
  }
  const Replacement trial{behind_links(path)};
  require(trial.descriptor() >= 0, "write", path);
}

void write_file(const fs::path& path, std::string_view text) {
  const auto status = status_for_writing(path);
  if (const auto stream = status ? open_stream(*status) : std::nullopt) {
    write_all(*stream, text, path);
  } else if (status && !S_ISREG(status->st_mode)) {
    const Descriptor device{::open(path.c_str(), O_WRONLY | O_CLOEXEC)};
    write_all(device.get(), text, path);
  } else {
    Replacement file{behind_links(path)};
    write_all(file.descriptor(), text, path);
    require(file.commit(status ? status->st_mode & 0777 : new_file_mode()), "write", path);
  }
}

}  // namespace wormfold
