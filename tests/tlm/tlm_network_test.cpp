// The sockets as firmware of one's own would use them, without Wormfold's driver.
#include "wormfold/tlm_network.hpp"

#include <array>
#include <cstring>
#include <numeric>

#include "support/catch.hpp"

namespace wormfold {
namespace {

using Kind = dma::Descriptor::Kind;
constexpr auto kRead = tlm::TLM_READ_COMMAND;
constexpr auto kWrite = tlm::TLM_WRITE_COMMAND;
constexpr auto kOk = tlm::TLM_OK_RESPONSE;

/// Two nodes that share a memory, which grants no pointers.
class Board : public sc_core::sc_module {
 public:
  bool finished = false;

  explicit Board(const sc_core::sc_module_name& name) : sc_module{name} {
    network_.clock(clock_);
    for (int node = 0; node < 2; ++node) {
      buses_[node].bind(network_.registers[node]);
      network_.memory[node].bind(ports_[node]);
      ports_[node].register_b_transport(this, &Board::serve);
      network_.interrupt[node](interrupts_[node]);
    }
    SC_THREAD(run);
    set_stack_size(1 << 20);
  }

 private:
  SC_HAS_PROCESS(Board);

  void serve(tlm::tlm_generic_payload& access, sc_core::sc_time& /*delay*/) {
    const std::size_t bytes = access.get_data_length();
    if (access.get_address() + bytes > memory_.size()) {
      return access.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    unsigned char* const at = &memory_.at(access.get_address());
    unsigned char* const data = access.get_data_ptr();
    std::memcpy(access.is_read() ? data : at, access.is_read() ? at : data, bytes);
    access.set_response_status(kOk);
  }

  template <typename T>
  tlm::tlm_response_status access(int node, tlm::tlm_command command, std::uint64_t address,
                                  T&& value) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    sc_core::sc_time delay;
    buses_[node]->b_transport(payload, delay);
    return payload.get_response_status();
  }

  tlm::tlm_response_status post(int node, dma::Descriptor descriptor) {
    return access(node, kWrite, dma::kPost, descriptor);
  }

  dma::Event next_event(int node) {
    do {
      wait(clock_.negedge_event());
    } while (!interrupts_[node]);
    dma::Event event;
    CHECK(access(node, kRead, dma::kEvent, event) == kOk);
    return event;
  }

  void check_refusals() {
    std::uint32_t word = 0;
    CHECK(access(0, kRead, 0x104, word) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(access(0, kWrite, 0x28, word) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    const hw::RuleId absent{.channel = static_cast<unsigned>(NetworkConfig{}.channels)};
    CHECK(post(0, {.kind = Kind::collective, .ticket = 99, .result_rule = absent.pack()}) ==
          tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(access(0, kRead, 0, std::uint64_t{}) == tlm::TLM_BURST_ERROR_RESPONSE);
    CHECK(access(0, kWrite, dma::kEvent, dma::Event{}) == tlm::TLM_COMMAND_ERROR_RESPONSE);
    CHECK(access(0, kWrite, dma::kCollect, dma::Buffer{}) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(post(0, {.peer = 2}) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(post(0, {.kind = Kind{9}}) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(post(0, {.kind = Kind::collective, .channel = 99}) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(post(0, {.from = {250, 16}, .peer = 1}) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(post(0, {.from = {0, ~0ULL}, .peer = 1}) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }

  void check_transfers() {
    std::iota(memory_.begin(), memory_.end(), 0);
    CHECK(post(1, {.kind = Kind::receive, .ticket = 5, .to = {100, 24}, .key = 3}) == kOk);
    CHECK(post(1, {.kind = Kind::receive, .ticket = 5}) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(post(0, {.ticket = 6, .from = {0, 16}, .peer = 1, .key = 3}) == kOk);
    CHECK(next_event(0).ticket == 6);
    CHECK(next_event(1).ticket == 5);
    CHECK(std::memcmp(&memory_[100], memory_.data(), 16) == 0);
    CHECK(memory_[116] == 116);

    // A send leaves alone the `to` of a descriptor that served a receive before.
    CHECK(post(0, {.from = {32, 8}, .to = {150, 8}, .peer = 1, .key = 4}) == kOk);
    memory_[150] = 0;
    next_event(0);
    CHECK(memory_[150] == 0);
    const dma::Event arrival = next_event(1);
    CHECK(arrival.kind == dma::Event::Kind::arrived);
    CHECK(arrival.key == 4);
    CHECK(access(1, kWrite, dma::kCollect, dma::Buffer{200, arrival.bytes}) == kOk);
    CHECK(std::memcmp(&memory_[200], &memory_[32], 8) == 0);
    wait(clock_.period() * 2);
    CHECK(!interrupts_[1]);
  }

  void run() {
    for (const int node : {0, 1}) {
      std::uint32_t number = 99;
      CHECK(access(node, kRead, static_cast<std::uint64_t>(hw::Register::node), number) == kOk);
      CHECK(number == static_cast<unsigned>(node));
    }
    check_refusals();
    check_transfers();
    finished = true;
  }

  sc_core::sc_clock clock_{"clock", 1, sc_core::SC_NS};
  TlmNetwork network_{"network", {.topology = Topology::mesh({2})}};
  std::array<tlm_utils::simple_initiator_socket<Board>, 2> buses_;
  std::array<tlm_utils::simple_target_socket<Board>, 2> ports_;
  std::array<sc_core::sc_signal<bool>, 2> interrupts_;
  std::array<unsigned char, 256> memory_{};
};

TEST_CASE("the TLM sockets move data and refuse bad accesses") {
  const NetworkConfig heads_only{.topology = Topology::mesh({2}), .packet_flits = 1};
  CHECK_THROWS_WITH(TlmNetwork("refused", heads_only),
                    Catch::Matchers::StartsWith("packet-flits is 1"));
  Board board{"board"};
  sc_core::sc_start(1, sc_core::SC_US);
  CHECK(board.finished);
}

}  // namespace
}  // namespace wormfold
