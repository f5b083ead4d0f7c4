#include "wormfold/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "command_fixture.hpp"
#include "support/catch.hpp"

namespace wormfold::testing {
namespace {

namespace fs = std::filesystem;

TEST_CASE("checking an output path changes nothing") {
  const ScratchFolder folder;
  require_writable(folder.path("new.csv"));
  require_writable(folder.write("old.csv", "old"));
  CHECK(folder.entries() == 1);
  CHECK(folder.read("old.csv") == "old");
  CHECK_THROWS_WITH(require_writable(folder.path("no/such.csv")), ContainsSubstring("No such"));
  CHECK_THROWS_WITH(require_writable(folder.path("")), ContainsSubstring("it is a directory"));
}

TEST_CASE("a replaced file keeps its permissions and the links to it") {
  const ScratchFolder folder;
  const auto file = folder.write("file", "a longer old text");
  fs::permissions(file, fs::perms{0640});
  fs::create_symlink("file", folder.path("link"));
  write_file(folder.path("link"), "new");
  CHECK(fs::is_symlink(folder.path("link")));
  CHECK(folder.read("file") == "new");
  CHECK(fs::status(file).permissions() == fs::perms{0640});
  CHECK(folder.entries() == 2);
}

TEST_CASE("a link to a missing file makes that file") {
  const ScratchFolder folder;
  fs::create_symlink("file", folder.path("link"));
  write_file(folder.path("link"), "new");
  CHECK(fs::is_symlink(folder.path("link")));
  CHECK(folder.read("file") == "new");
}

TEST_CASE("a pipe is written to and not replaced") {
  const ScratchFolder folder;
  const auto pipe = folder.path("pipe");
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  const int reader = open(pipe.c_str(), O_RDONLY | O_NONBLOCK);
  require_writable(pipe);
  write_file(pipe, "1,2\n");
  std::string received(4, ' ');
  CHECK(read(reader, received.data(), 4) == 4);
  close(reader);
  CHECK(received == "1,2\n");
  CHECK(fs::is_fifo(pipe));
}

TEST_CASE("a log that a stream appends to keeps its contents") {
  const ScratchFolder folder;
  const int log = open(folder.write("log", "before\n").c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(log), "after\n");
  close(log);
  CHECK(folder.read("log") == "before\nafter\n");
}

TEST_CASE("a file that is not text is refused with the cause") {
  const ScratchFolder folder;
  const auto wide = folder.write("wide.csv", {"\xFF\xFE\x31\0", 4});
  CHECK_THROWS_WITH(read_text_file(wide), ContainsSubstring("UTF-16"));
  CHECK_THROWS_WITH(read_text_file(folder.path("")), ContainsSubstring("Is a directory"));
  fs::resize_file(wide, kMaxTextFileBytes + 1);
  CHECK_THROWS_WITH(read_text_file(wide), ContainsSubstring("limit of 2 GiB"));
}

}  // namespace
}  // namespace wormfold::testing
