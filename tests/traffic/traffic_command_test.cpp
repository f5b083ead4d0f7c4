#include <fmt/core.h>

#include "support/catch.hpp"
#include "testbench/command_fixture.hpp"

namespace wormfold::testing {
namespace {

Printed traffic(const std::string& arguments) {
  return run_command("traffic --json " + arguments);
}

double real(const Printed& printed, const std::string& pointer) {
  return std::stod(printed.json(pointer));
}

}  // namespace

TEST_CASE("below saturation the accepted load is the offered load") {
  const auto printed = traffic("--load 0.3");
  CHECK(printed.status == 0);
  CHECK(printed.json("/status") == "ok");
  CHECK(real(printed, "/offered_load") == 0.3);
  CHECK(real(printed, "/accepted_load") == Approx(0.3).epsilon(0.03));
  CHECK(real(printed, "/accepted_load") == Approx(real(printed, "/created_load")).epsilon(0.002));
  CHECK(real(printed, "/packets") * 4 == Approx(real(printed, "/created_load") * 16 * 10'000));
  CHECK(real(printed, "/hops") == Approx(2.5).epsilon(0.02));
  CHECK(real(printed, "/link_flits") ==
        Approx(real(printed, "/packets") * 4 * real(printed, "/hops")).epsilon(0.002));
  CHECK(real(printed, "/latency/mean") ==
        Approx(real(printed, "/source_queueing/mean") + real(printed, "/network_latency/mean")));
  CHECK(printed.number("/latency/p50") < printed.number("/latency/p99"));
  CHECK(printed.number("/latency/p99") < printed.number("/latency/max"));
}

TEST_CASE("source queueing is that of a discrete queue with fixed service") {
  // Each node sends only to itself, so nothing else delays a packet: rho (L - 1) / (2 (1 - rho)).
  const auto printed =
      traffic("--topology hypercube:4 --pattern tornado --load 0.6 --cycles 20000");
  CHECK(real(printed, "/source_queueing/mean") == Approx(2.25).epsilon(0.04));
  CHECK(real(printed, "/network_latency/mean") == 6);
  CHECK(printed.number("/link_flits") == 0);
}

TEST_CASE("the traffic table gives every figure its unit") {
  const auto text = run_command("traffic --load 0.25 --cycles 500 --counters").out;
  for (const auto* part : {"offered load    0.25 flits/node/cycle", "500 cycles",
                           "links on average", "in the source queue", "waiting for credit"}) {
    CHECK_THAT(text, ContainsSubstring(part));
  }
}

TEST_CASE("one seed gives one traffic result whether or not links are counted") {
  const std::string common = "--topology torus:4x4 --load 0.6 --cycles 1000";
  const auto plain = traffic(common);
  CHECK(traffic(common).out == plain.out);
  CHECK(traffic(common + " --seed 2").json("/latency") != plain.json("/latency"));

  const auto counted = traffic(common + " --counters");
  CHECK(counted.json("/latency") == plain.json("/latency"));
  CHECK(counted.json("/simulated_cycles") == plain.json("/simulated_cycles"));
  std::uint64_t of_links = 0;
  std::uint64_t of_vcs = 0;
  for (int link = 0; link < 64; ++link) {
    of_links += counted.number(fmt::format("/links/{}/busy", link));
    for (int vc = 0; vc < 4; ++vc) {
      of_vcs += counted.number(fmt::format("/links/{}/vcs/{}/busy", link, vc));
    }
  }
  CHECK(of_links == of_vcs);
  CHECK(static_cast<double>(of_links) == Approx(real(plain, "/link_flits")).epsilon(0.003));
}

TEST_CASE("overload ends promptly however long the run was to be") {
  // One load is past the channel-load bound, and the other only past what the routers carry.
  for (const std::string load : {"1", "0.9"}) {
    const auto printed = traffic("--cycles 1000000000 --load " + load);
    CHECK(printed.status == 0);
    CHECK(printed.json("/status") == "saturated");
    CHECK(printed.number("/simulated_cycles") < 12'000);
    CHECK(printed.json("/link_flits") == traffic("--load " + load).json("/link_flits"));
  }
}

TEST_CASE("a run is saturated when only a few of its sources are") {
  // Credits hold these long links to 16 flits in 42 cycles. That is too little only for the two
  // rows in which 7 sources share a link.
  const auto printed = traffic(
      "--topology mesh:8x8 --pattern transpose --link-latency 20 --load 0.06 --cycles 20000");
  CHECK(real(printed, "/accepted_load") > 0.95 * real(printed, "/created_load"));
  CHECK(real(printed, "/offered_load") < real(printed, "/channel_load_bound"));
  CHECK(printed.json("/status") == "saturated");
}

TEST_CASE("a stable run is not called saturated for being short or empty") {
  for (const auto* window : {"--warmup 0 --cycles 1", "--warmup 0 --cycles 30", "--cycles 300"}) {
    CHECK(traffic(fmt::format("--topology mesh:8x8 --load 0.3 {}", window)).json("/status") ==
          "ok");
  }
  const auto empty = traffic("--load 0");
  CHECK(empty.json("/status") == "ok");
  CHECK(empty.json("/latency/mean") == "null");
  CHECK(empty.json("/hops") == "null");
}

TEST_CASE("the search ends between a stable and a saturated load under the bound") {
  const std::string common = "--topology mesh:8 --cycles 5000 ";
  const auto found = traffic(common + "--find-saturation");
  const double load = real(found, "/saturation_load");
  CHECK(real(found, "/channel_load_bound") == 0.5);
  CHECK(load > 0.35);
  CHECK(load < 0.5);
  const auto again = traffic(common + fmt::format("--load {}", load));
  CHECK(again.json("/status") == "ok");
  CHECK(again.json("/latency") == found.json("/latency"));
  CHECK(traffic(common + fmt::format("--load {}", load + 0.5 / 128)).json("/status") ==
        "saturated");
}

TEST_CASE("traffic stops at the cycle limit") {
  const auto printed = traffic("--max-cycles 700");
  CHECK(printed.status == 3);
  CHECK(printed.json("/status") == "cycle-limit");
  CHECK(printed.number("/simulated_cycles") == 700);
}

TEST_CASE("a load that fails does not cost the runs before it") {
  const std::string common = "--warmup 0 --cycles 300 --max-cycles 350 ";
  const auto curve = traffic(common + "--loads 0.2,0.1,0.9");
  CHECK(curve.status == 3);
  CHECK(curve.json("/status") == "cycle-limit");
  CHECK(curve.json("/curve") == traffic(common + "--loads 0.1,0.2").json("/curve"));
  CHECK(real(curve, "/curve/1/offered_load") == 0.2);
  CHECK_THAT(run_command("traffic " + common + "--loads 0.2,0.9").out, ContainsSubstring("0.2000"));

  const auto search = traffic(common + "--find-saturation");
  CHECK(search.status == 3);
  CHECK(real(search, "/search/0/offered_load") == 0.5);
  CHECK(search.out.find("saturation_load") == std::string::npos);
}

TEST_CASE("traffic that cannot run is refused with the reason") {
  const auto [arguments, reason] = GENERATE(table<std::string, std::string>({
      {"--pattern transpose --topology mesh:4x8", "power of four nodes, but mesh:4x8 has 32"},
      {"--pattern bitrev --topology torus:6x6", "power of two nodes"},
      {"--pattern hotspot --hotspots 3,16", "--hotspots: the hot spot 16 is outside mesh:4x4"},
      {"--hotspots 3", "--hotspots has no effect"},
      {"--find-saturation --load 0.2", "--load has no effect"},
      {"--load 1.5", "--load"},
      {"--cycles 0", "--cycles"},
      {"--switching cut-through --packet-flits 5", "needs a packet to fit a buffer"},
      {"--topology torus:4 --vcs 1", "needs 2 VCs"},
  }));
  const auto printed = traffic(arguments);
  CHECK(printed.status == 2);
  CHECK(printed.out.empty());
  CHECK_THAT(printed.err, ContainsSubstring(reason));
}

TEST_CASE("background traffic slows a collective and leaves its result right") {
  for (const auto* algorithm : {"offload", "software"}) {
    const auto with = [&](const char* load) {
      return run_command(
          fmt::format("collective allreduce --json --count 200 --algorithm {} --background {}",
                      algorithm, load));
    };
    const auto quiet = with("0");
    for (const auto& busy : {with("0.3"), with("1")}) {
      CHECK(busy.json("/verified") == "true");
      CHECK(busy.number("/cycles") > quiet.number("/cycles"));
      CHECK(busy.number("/link_flits") > quiet.number("/link_flits"));
    }
  }
}

}  // namespace wormfold::testing
