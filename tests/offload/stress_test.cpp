#include "wormfold/stress.hpp"

#include <iterator>
#include <sstream>

#include "support/catch.hpp"
#include "wormfold/cli/command.hpp"

using namespace wormfold;

namespace {

/// The exit status and standard error.
std::pair<int, std::string> run_command(const std::string& line) {
  std::istringstream words{line};
  std::ostringstream out;
  std::ostringstream err;
  const int status =
      cli::run(cli::all_commands(), {std::istream_iterator<std::string>{words}, {}}, out, err);
  return {status, err.str()};
}

}  // namespace

TEST_CASE("a slice of the stress runs passes and reaches the rare cases") {
  StressCounts counts;
  Totals totals;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    CAPTURE(seed);
    REQUIRE_NOTHROW(stress(random_setup({.seed = seed}), counts, totals));
  }
  CHECK(3 * counts.offloaded > counts.collectives);
  CHECK(counts.out_of_channels > 0);
  CHECK(counts.disagreements > 0);
  CHECK(counts.protocol.dropped > 0);
  CHECK(counts.protocol.lost_datagrams > 0);
  CHECK(counts.protocol.lost_acknowledgements > 0);
  CHECK(counts.link_errors > 0);
}

TEST_CASE("a failed stress run prints the command that repeats it") {
  const auto failure = run_command("stress --seed 5 --max-cycles 9000 --no-host-full-duplex");
  REQUIRE(failure.first == 3);
  const auto rest = failure.second.substr(failure.second.find("stress --runs 1 --seed"));
  CHECK(run_command(rest.substr(0, rest.find('\n'))) == failure);
}
