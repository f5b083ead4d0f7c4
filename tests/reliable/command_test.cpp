#include "support/catch.hpp"
#include "testbench/command_fixture.hpp"

using wormfold::testing::run_command;

TEST_CASE("a collective reports what was lost and what was sent again") {
  const auto printed = run_command(
      "collective broadcast --bytes 8KiB --algorithm push-pull --drop-rate 0.2 "
      "--link-error-rate 0.01 --json");
  REQUIRE(printed.status == 0);
  CHECK(printed.json("/config/link_retry") == "true");
  CHECK(printed.number("/lost_datagrams") > 0);
  CHECK(printed.number("/link_errors") > 0);
  CHECK(printed.number("/retransmissions") ==
        printed.number("/repairs") + printed.number("/link_repeats"));
  CHECK(printed.number("/root_buffer_bytes") == 8192);
}

TEST_CASE("a comparison of broadcasts has the protocols beside offload") {
  const auto printed = run_command("compare broadcast --sizes 2KiB --drop-rate 0.1");
  REQUIRE(printed.status == 0);
  for (const char* text : {"offload", "simple-multicast", "push-pull", "per-receiver",
                           "2 KiB in the root's buffers", "30 KiB in the root's buffers"}) {
    CHECK_THAT(printed.out, ContainsSubstring(text));
  }
}

TEST_CASE("a dead link ends any command with status 3") {
  const auto printed = run_command("traffic --load 0.1 --cycles 20000 --dead-link 1,2");
  CHECK(printed.status == 3);
  CHECK_THAT(printed.err, ContainsSubstring("is dead"));
}

TEST_CASE("faults that cannot happen, or cannot be survived, are bad input") {
  const auto [arguments, reason] = GENERATE(table<std::string, std::string>({
      {"collective broadcast --drop-rate 0.1", "no effect"},
      {"collective broadcast --algorithm push-pull --drop-rate 1.5", "--drop-rate"},
      {"collective broadcast --algorithm push-pull --datagram-bytes 0", "at least 1"},
      {"collective allreduce --algorithm push-pull", "a protocol for broadcast"},
      {"compare broadcast --algorithms push-pul", "did you mean 'push-pull'"},
      {"compare allreduce --drop-rate 0.1", "no effect"},
      {"collective barrier --link-error-rate 2", "--link-error-rate"},
      {"collective barrier --link-error-rate 0.1 --no-link-retry", "link-retry is off"},
      {"collective barrier --dead-link 0,5", "neighbors on mesh:4x4"},
      {"collective barrier --dead-link 15,16", "neighbors on mesh:4x4"},
      {"collective barrier --dead-link 3", "two nodes"},
      {"stress --dead-link 0,1", "needs --topology"},
  }));
  const auto printed = run_command(arguments);
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring(reason));
}
