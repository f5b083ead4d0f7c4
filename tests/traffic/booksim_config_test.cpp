#include "support/catch.hpp"
#include "testbench/command_fixture.hpp"

namespace wormfold::testing {
namespace {

/// `text` starts on line 2, after settings that keep to the prebuilt RTL.
Printed run_file(const std::string& text, const std::string& arguments = "") {
  const ScratchFolder folder;
  const auto file = folder.write(
      "b.cfg", "routing_function=dim_order; num_vcs=4; vc_buf_size=4; sample_period=20;\n" + text);
  return run_command("traffic --json --booksim-config " + file + arguments);
}

}  // namespace

TEST_CASE("a BookSim file keeps BookSim's defaults") {
  const auto printed = run_file("");
  CHECK(printed.json("/config/topology") == "torus:8x8");
  CHECK(printed.number("/config/link_latency") == 1);
  CHECK(printed.json("/config/pattern") == "uniform");
  CHECK(printed.number("/config/packet_flits") == 1);
  CHECK(printed.json("/offered_load") == "0.1");
  CHECK(printed.number("/config/warmup") == 60);
  CHECK(printed.number("/config/cycles") == 140);
  CHECK(printed.number("/config/seed") == 0);
}

TEST_CASE("a BookSim file keeps its meaning") {
  const auto [text, pointer, value] = GENERATE(table<std::string, std::string, std::string>({
      {"topology = mesh; k = 2; n = 5;", "/config/topology", "hypercube:5"},
      {"k = 2;", "/config/topology", "torus:2x2"},
      {"topology = mesh;", "/config/link_latency", "0"},
      {"use_noc_latency = 0;", "/config/link_latency", "0"},
      {"packet_size = 3;", "/offered_load", "0.3"},
      {"packet_size = 3; injection_rate_uses_flits = 1;", "/offered_load", "0.1"},
      {"injection_rate = 5e-2;", "/offered_load", "0.05"},
      {"injection_rate = {.2,.4};", "/offered_load", "0.2"},
      {"packet_size = {2,5};", "/config/packet_flits", "2"},
      {"packet_size = {{3,3}}; packet_size = 7;", "/config/packet_flits", "3"},
      {"k = 3; k = 5;", "/config/topology", "torus:5x5"},
      {"k\r\n=\t3// k = 9;\r\n; // n = 1;", "/config/topology", "torus:3x3"},
      {"traffic = hotspot(3);", "/config/hotspot_fraction", "1.0"},
      {"traffic = hotspot({{3,7},{1,2}});", "/config/hotspots", "[3,7,7]"},
      {"speculative = 0; sw_allocator = islip(2); speculative = 1;", "/booksim_keys/replaced",
       R"(["speculative","sw_allocator"])"},
      {"watch_out = -; classes = 1;", "/booksim_keys/unused", R"(["watch_out"])"},
  }));
  CAPTURE(text);
  const auto printed = run_file(text);
  REQUIRE(printed.err.empty());
  CHECK(printed.json(pointer) == value);
}

TEST_CASE("a BookSim file and the same options give the same figures") {
  const auto from_file =
      run_file("topology = mesh; k = 4; traffic = shuffle; packet_size = 2; seed = 9;");
  const auto from_options = run_command(
      "traffic --json --pattern shuffle --packet-flits 2 --load 0.2 --seed 9 --warmup 60 --cycles "
      "140");
  CHECK(from_file.json("/latency") == from_options.json("/latency"));
}

TEST_CASE("what a BookSim file cannot have is refused with its line and the reason") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"k = 4\nn = 2;", "b.cfg:2: expected ';' after 'k = 4'"},
      {"\n# comment", "b.cfg:3: expected a key"},
      {"k 4;", "b.cfg:2: expected '=' after 'k'"},
      {"topology = \"mesh\";", "b.cfg:2: expected a value for topology, without quotation marks"},
      {"packet_size = {1, 5};", "b.cfg:2: packet_size: the brackets of '{1,' do not match"},
      {"k =\u00a04;", "a character outside ASCII"},
      {"/* k = 4; */", "b.cfg:2: expected // in place of /*"},
      {"Num_VC = 4;", "no such key; did you mean 'num_vcs'?"},
      {"sw_alocator = islip;", "did you mean 'sw_allocator'?"},
      {"k = 4.0;", "b.cfg:2: k: "},
      {"limit = 0;", "b.cfg:2: limit: BookSim 2 has no such key"},
      {"limit = 0;\ntopology = cmesh;", "b.cfg:3: topology: the RTL builds a mesh or a torus"},
      {"k = 3;\nn = 5;", "b.cfg:3: n: torus:3x3x3x3x3 has 5 dimensions"},
      {"num_vcs = 16;", "b.cfg:2: num_vcs: vcs is 16; it must be 1 to 8"},
      {"num_vcs = 1;", "b.cfg:2: num_vcs: dor routing on torus:8x8 needs 2 VCs"},
      {"vc_buf_size = 256;", "b.cfg:2: vc_buf_size: vc-depth is 256"},
      {"routing_function = romm;", "b.cfg:2: routing_function: "},
      {"traffic = diagonal;", "b.cfg:2: traffic: "},
      {"traffic = hotspot;", "b.cfg:2: traffic: BookSim would choose a hot spot at random"},
      {"traffic = hotspot(64);", "b.cfg:2: traffic: the hot spot 64 is outside"},
      {"k = 3;\ntraffic = bitcomp;", "b.cfg:3: traffic: bitcomp works on the bits"},
      {"packet_size = {{1,5}};", "b.cfg:2: packet_size: all packets of a run have one size"},
      {"packet_size = 20;\ninjection_rate = 0.1;", "b.cfg:3: injection_rate: that is 2 flits"},
      {"use_read_write = 1;", "b.cfg:2: use_read_write: 1 cannot be honoured"},
      {"sim_type = batch;", "b.cfg:2: sim_type: batch cannot be honoured"},
      {"seed = time;", "b.cfg:2: seed: "},
      {"max_samples = 3;", "b.cfg:2: max_samples: "},
  }));
  const auto printed = run_file(text);
  CHECK(printed.status == 2);
  CHECK_THAT(printed.err, ContainsSubstring(message));
}

TEST_CASE("the command line wins over a BookSim file and its defaults") {
  const ScratchFolder folder;
  const std::string command =
      "traffic --json --booksim-config " +
      folder.write("b.cfg", "routing_function = dor; traffic = diagonal; injection_rate = 0.05;");
  CHECK_THAT(run_command(command).err,
             ContainsSubstring("b.cfg: num_vcs (BookSim's default is 16)") &&
                 ContainsSubstring("give --vcs"));

  const auto printed = run_command(
      command + " --vcs 4 --vc-depth 4 --pattern tornado --packet-flits 2 --warmup 9 --cycles 50");
  CHECK(printed.json("/config/pattern") == "tornado");
  CHECK(printed.json("/offered_load") == "0.1");
  CHECK(printed.number("/measured_cycles") == 50);
}

}  // namespace wormfold::testing
