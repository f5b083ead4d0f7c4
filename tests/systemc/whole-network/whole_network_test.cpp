// Skipping idle nodes, clocks and cycles must be invisible. So the hosts' pins are recorded in the
// fast model, and played into wf_network as one SystemC model in which nothing is skipped.
#include <array>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <random>
#include <systemc>

#include "Vhypercube.h"
#include "Vmesh.h"
#include "Vnoisy_line.h"
#include "Vslow_ring.h"
#include "kernel.hpp"
#include "recording.hpp"
#include "support/catch.hpp"
#include "wormfold/link_faults.hpp"
#include "wormfold/simulation.hpp"

using namespace wormfold;
using namespace wormfold::testing;

namespace {

template <typename Model>
class WholeNetwork {
 public:
  WholeNetwork() {
    model_.clk_i(clock_);
    model_.rst_i(reset_);
    Model& m = model_;
    bind(m.awvalid_i, m.awready_o, m.awaddr_i, m.wvalid_i, m.wready_o, m.wdata_i, m.bvalid_o,
         m.bready_i, m.bresp_o, m.arvalid_i, m.arready_o, m.araddr_i, m.rvalid_o, m.rready_i,
         m.rdata_o, m.rresp_o, m.command_tvalid_i, m.command_tready_o, m.command_tdata_i,
         m.send_tvalid_i, m.send_tready_o, m.send_tdata_i, m.receive_tvalid_o, m.receive_tready_i,
         m.receive_tdata_o, m.receive_tuser_o, m.operand_room_o, m.operand_tvalid_i,
         m.operand_tready_o, m.operand_tdata_i, m.operand_tdest_i, m.operand_tlast_i,
         m.result_tvalid_o, m.result_tready_i, m.result_tdata_o, m.result_tid_o, m.result_tlast_o);
    reset_ = true;
    edge();
    reset_ = false;
  }

  [[nodiscard]] Seen seen(std::size_t n) const {
    const Model& m = model_;
    const std::uint64_t receive = m.receive_tdata_o[n].read();
    const std::uint64_t result = m.result_tdata_o[n].read();
    const auto bytes_if = [](bool valid, const std::uint64_t& flit) {
      return valid ? reinterpret_cast<const std::byte*>(&flit) : nullptr;
    };
    return Seen{{.receive = bytes_if(m.receive_tvalid_o[n], receive),
                 .result = bytes_if(m.result_tvalid_o[n], result),
                 .placement = m.receive_tuser_o[n],
                 .register_data = m.rdata_o[n],
                 .operand_room = static_cast<std::uint16_t>(m.operand_room_o[n]),
                 .result_rule = static_cast<std::uint8_t>(m.result_tid_o[n]),
                 .result_last = m.result_tlast_o[n],
                 .command_ready = m.command_tready_o[n],
                 .send_ready = m.send_tready_o[n],
                 .write_ready = m.awready_o[n],
                 .read_ready = m.arready_o[n],
                 .response_valid = m.bvalid_o[n] || m.rvalid_o[n]}};
  }

  void drive(std::size_t n, const Driven& driven) {
    Model& m = model_;
    const HostInputs& pins = driven.pins;
    set(pins.write_valid, m.awvalid_i[n], m.wvalid_i[n]);
    set(pins.read_valid, m.arvalid_i[n]);
    set(pins.register_offset, m.awaddr_i[n], m.araddr_i[n]);
    set(pins.register_data, m.wdata_i[n]);
    set(pins.response_ready, m.bready_i[n], m.rready_i[n]);
    set(pins.command_valid, m.command_tvalid_i[n]);
    set(pins.command, m.command_tdata_i[n]);
    set(driven.send.has_value(), m.send_tvalid_i[n]);
    set(driven.send.value_or(0), m.send_tdata_i[n]);
    set(pins.receive_ready, m.receive_tready_i[n]);
    set(driven.operand.has_value(), m.operand_tvalid_i[n]);
    set(driven.operand.value_or(0), m.operand_tdata_i[n]);
    set(pins.operand_channel, m.operand_tdest_i[n]);
    set(pins.operand_last, m.operand_tlast_i[n]);
    set(pins.result_ready, m.result_tready_i[n]);
  }

  void edge() {
    for (const bool level : {false, true}) {
      clock_ = level;
      sc_core::sc_start(Kernel::half_cycle());
    }
  }

 private:
  template <typename Port>
  using SignalOf = sc_core::sc_signal<typename Port::data_type>;

  template <typename Port>
  void attach(Port& port) {
    auto signal = std::make_unique<SignalOf<Port>>();
    port(*signal);
    signals_.push_back(std::move(signal));
  }

  template <typename... Ports>
  void bind(Ports&... arrays) {
    const auto attach_each = [this](auto& array) {
      for (auto& port : array) attach(port);
    };
    (attach_each(arrays), ...);
  }

  template <typename... Ports>
  static void set(std::uint64_t value, Ports&... ports) {
    (dynamic_cast<SignalOf<Ports>&>(*ports.get_interface()).write(value), ...);
  }

  Kernel kernel_{std::nullopt};
  sc_core::sc_signal<bool> clock_;
  sc_core::sc_signal<bool> reset_;
  std::vector<std::unique_ptr<sc_core::sc_interface>> signals_;
  Model model_{"network"};
};

/// Messages and collectives of two groups at once, and datagrams, with late ranks and idle
/// stretches between.
void mixed_program(Rank& rank, std::uint64_t& dropped) {
  Communicator& world = rank.world();
  const int last = rank.size() - 1;
  std::optional<Communicator> ends;
  if (rank.id() == 0 || rank.id() == last) ends = world.create({last, 0});
  std::minstd_rand random(rank.id() + 1);

  for (int round = 1; round <= 3; ++round) {
    rank.compute(random() % 200);
    std::vector<double> reals(40 * round);
    std::vector<std::int16_t> shorts(70);
    std::vector<std::uint8_t> out(1100 * round);
    std::vector<std::uint8_t> in(out.size());
    for (double& real : reals) real = 1.0 / static_cast<double>(random());
    std::iota(shorts.begin(), shorts.end(), rank.id() * round);
    std::iota(out.begin(), out.end(), rank.id());

    std::vector<Request> requests;
    requests.push_back(world.ireceive(in, (rank.id() + rank.size() - round) % rank.size()));
    requests.push_back(world.isend(out, (rank.id() + round) % rank.size()));
    requests.push_back(world.nonblocking().allreduce(std::span{reals}, Op::sum));
    if (ends) requests.push_back(ends->nonblocking().allreduce(std::span{shorts}, Op::max));
    wait_all(requests);

    world.broadcast(std::span{shorts}, round);
    world.reduce(std::span{reals}, Op::sum, last - round);
    world.scan(std::span{reals}, Op::sum);
    rank.compute(random() % 300);
    world.broadcast(std::span{shorts}, round, {round == 3 ? "push-pull" : "simple-multicast"});
    rank.compute(150);
    world.barrier();
  }
  if (ends) ends->free();
  dropped += rank.broadcast_counters().dropped;
}

template <typename Model>
void compare_models(const NetworkConfig& config) {
  std::vector<Frame> frames;
  const auto record = [&](const NetworkConfig& network) {
    return std::make_unique<Recorder>(load_fabric(network), network.topology.size(), frames);
  };
  Simulation simulation{config,
                        {.costs = {.startup = 3}, .algorithm = "offload"},
                        {.stall_rate = 0.2, .make_fabric = record}};
  std::uint64_t dropped = 0;
  const Report report = simulation.run([&](Rank& rank) { mixed_program(rank, dropped); });
  CHECK(dropped > 0);
  CHECK((report.link_errors.repeated > 1000) == config.has_link_faults());
  REQUIRE(frames.size() + 100 < report.cycles);  // some cycles were skipped

  WholeNetwork<Model> whole;
  std::size_t messages = 0;
  std::size_t results = 0;
  std::uint64_t cycle = 0;
  for (const Frame& frame : frames) {
    // In a skipped cycle nothing is driven, and nothing may change.
    for (; cycle <= frame.cycle; ++cycle) {
      for (std::size_t node = 0; node < frame.seen.size(); ++node) {
        if (whole.seen(node) != frame.seen[node]) {
          FAIL("node " << node << " in cycle " << cycle << "\nwhole: " << whole.seen(node)
                       << "\nfast:  " << frame.seen[node]);
        }
        const Driven driven = cycle == frame.cycle ? frame.driven[node] : Driven{};
        whole.drive(node, driven);
        messages += driven.pins.receive_ready ? 1 : 0;
        results += driven.pins.result_ready ? 1 : 0;
      }
      whole.edge();
    }
  }
  CHECK(messages > 3000);
  CHECK(results > 2000);
}

NetworkConfig noisy_line() {
  return {.topology = Topology::mesh({4}), .link_latency = 1, .link_error_rate = 0.1};
}

}  // namespace

/// For noisy_link.sv, whose place in the hierarchy names the end that it leads to.
extern "C" long long flipped_bits(const char* link, long long cycle, int field) {
  static const LinkFaults faults{noisy_line()};
  Wiring::End to;
  std::sscanf(std::strstr(link, "g_node"), "g_node[%u].g_port[%u]", &to.node, &to.port);
  std::uint64_t data = 0;
  std::uint32_t tag = 0;
  std::uint32_t credit = 0;
  std::uint64_t frame = 0;
  faults(to, cycle, {std::as_writable_bytes(std::span{&data, 1}), tag, credit, frame});
  return static_cast<long long>(std::array<std::uint64_t, 4>{data, tag, credit, frame}[field]);
}

TEST_CASE("the fast model and the whole network agree in every cycle on links that retry") {
  compare_models<Vnoisy_line>(noisy_line());
}

TEST_CASE("the fast model and the whole network agree in every cycle on a mesh") {
  compare_models<Vmesh>({.topology = Topology::mesh({3, 2})});
}

TEST_CASE("the fast model and the whole network agree in every cycle on a ring of slow links") {
  compare_models<Vslow_ring>(
      {.topology = Topology::torus({5}), .link_latency = 1, .link_cycles_per_flit = 2});
}

TEST_CASE("the fast model and the whole network agree in every cycle on a hypercube") {
  compare_models<Vhypercube>({.topology = Topology::hypercube(2)});
}
