// The network inside a design of your own: your sc_main, your clock, and on each node your
// processor and your memory. Only TLM-2.0 sockets and an interrupt line join them to the network.
// With --no-dmi, the memories grant no direct pointers.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <numeric>
#include <vector>

#include "wormfold/cluster.hpp"
#include "wormfold/device.hpp"
#include "wormfold/rank.hpp"
#include "wormfold/tlm_network.hpp"

namespace {

namespace dma = wormfold::dma;
using sc_core::sc_module_name;
using sc_core::sc_time;

class Memory : public sc_core::sc_module {
 public:
  static constexpr std::uint64_t kBase = 0x8000'0000;
  static constexpr std::uint64_t kBytes = 1 << 20;

  tlm_utils::simple_target_socket<Memory> socket{"socket"};

  Memory(const sc_module_name& name, bool grants_pointers) : sc_module{name} {
    socket.register_b_transport(this, &Memory::transport);
    if (grants_pointers) socket.register_get_direct_mem_ptr(this, &Memory::grant);
  }

  std::span<std::byte> at(dma::Buffer buffer) {
    return std::span{bytes_}.subspan(buffer.address - kBase, buffer.bytes);
  }

 private:
  void transport(tlm::tlm_generic_payload& access, sc_time& delay) {
    const dma::Buffer range{access.get_address(), access.get_data_length()};
    if (range.bytes > kBytes || range.address - kBase > kBytes - range.bytes) {
      return access.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    if (access.is_read()) std::memcpy(access.get_data_ptr(), at(range).data(), range.bytes);
    if (access.is_write()) std::memcpy(at(range).data(), access.get_data_ptr(), range.bytes);
    delay += sc_time{20, sc_core::SC_NS};
    access.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  bool grant(tlm::tlm_generic_payload& /*request*/, tlm::tlm_dmi& pointer) {
    pointer.set_dmi_ptr(reinterpret_cast<unsigned char*>(bytes_.data()));
    pointer.set_start_address(kBase);
    pointer.set_end_address(kBase + kBytes - 1);
    pointer.allow_read_write();
    return true;
  }

  std::vector<std::byte> bytes_ = std::vector<std::byte>(kBytes);
};

/// Runs Wormfold's driver, as a board support package would: it implements wormfold::Device with
/// bus accesses, and keeps a copy of each buffer in the memory that the DMA can reach.
class Processor : public sc_core::sc_module, public wormfold::Device {
 public:
  tlm_utils::simple_initiator_socket<Processor> bus{"bus"};
  sc_core::sc_in<bool> interrupt{"interrupt"};

  Processor(const sc_module_name& name, const sc_core::sc_clock& clock, Memory& memory,
            wormfold::Cluster& cluster, int id, std::function<void(wormfold::Rank&)> program)
      : sc_module{name},
        clock_{clock},
        memory_{memory},
        rank_{cluster, *this, id},
        program_{std::move(program)} {
    SC_THREAD(run);
    set_stack_size(1 << 20);
  }

  std::uint32_t read(wormfold::hw::Register offset) override {
    return access(tlm::TLM_READ_COMMAND, static_cast<std::uint64_t>(offset), std::uint32_t{});
  }

  void write(wormfold::hw::Register offset, std::uint32_t value) override {
    access(tlm::TLM_WRITE_COMMAND, static_cast<std::uint64_t>(offset), value);
  }

  void post(Ticket ticket, const Send& send) override {
    start({.kind = send.configure ? Kind::configure : Kind::send,
           .ticket = ticket,
           .peer = send.address,
           .key = send.key},
          send.data, {});
  }

  void post(Ticket ticket, const Receive& receive) override {
    start({.kind = Kind::receive,
           .ticket = ticket,
           .peer = wormfold::index(receive.source),
           .key = receive.key},
          {}, receive.data);
  }

  void post(Ticket ticket, const Collective& collective) override {
    start({.kind = Kind::collective,
           .ticket = ticket,
           .channel = collective.channel,
           .header = collective.header.pack(),
           .result_rule = collective.result_rule.pack(),
           .stream_bytes = collective.stream_bytes,
           .operand_offset = collective.operand_offset,
           .result_offset = collective.result_offset},
          collective.operand, collective.result);
  }

  std::optional<Event> poll() override {
    const auto event = access(tlm::TLM_READ_COMMAND, dma::kEvent, dma::Event{});
    if (event.kind == dma::Event::Kind::none) return std::nullopt;
    if (event.kind == dma::Event::Kind::arrived) {
      const auto buffer = access(tlm::TLM_WRITE_COMMAND, dma::kCollect, allocate(event.bytes));
      const auto data = memory_.at(buffer);
      return Arrived{wormfold::node_at(event.source),
                     static_cast<unsigned>(event.key),
                     {data.begin(), data.end()}};
    }
    const auto [buffer, home] = under_way_.extract(event.ticket).mapped();
    std::ranges::copy(memory_.at(buffer), home.begin());
    if (under_way_.empty()) used_ = 0;
    return Completed{event.ticket, wormfold::hw::Disagreement::unpack(event.disagreement)};
  }

  void wait() override {
    // The line shows the events at the last edge, which may have been read since.
    do {
      sc_module::wait(clock_.negedge_event());
    } while (!interrupt);
  }

  void spend(wormfold::Cycles cycles) override {
    sc_module::wait(clock_.period() * static_cast<double>(cycles));
  }

  [[nodiscard]] wormfold::Cycles now() const override {
    return sc_core::sc_time_stamp().value() / clock_.period().value();
  }

 private:
  SC_HAS_PROCESS(Processor);
  using Kind = dma::Descriptor::Kind;

  void run() { program_(rank_); }

  template <typename T>
  T access(tlm::tlm_command command, std::uint64_t address, T value) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    payload.set_data_length(sizeof value);
    payload.set_streaming_width(sizeof value);
    sc_time delay;
    bus->b_transport(payload, delay);
    if (!payload.is_response_ok()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
    return value;
  }

  dma::Buffer allocate(std::size_t bytes) {
    if (bytes > Memory::kBytes - used_) SC_REPORT_ERROR(name(), "out of memory for the DMA");
    return {Memory::kBase + std::exchange(used_, used_ + bytes), bytes};
  }

  dma::Buffer copy_to_memory(std::span<const std::byte> data) {
    const dma::Buffer buffer = allocate(data.size());
    std::ranges::copy(data, memory_.at(buffer).begin());
    return buffer;
  }

  void start(dma::Descriptor descriptor, std::span<const std::byte> from, std::span<std::byte> to) {
    descriptor.from = copy_to_memory(from);
    // The DMA need not overwrite all of it.
    descriptor.to = copy_to_memory(to);
    under_way_[descriptor.ticket] = {descriptor.to, to};
    access(tlm::TLM_WRITE_COMMAND, dma::kPost, descriptor);
  }

  const sc_core::sc_clock& clock_;
  Memory& memory_;
  wormfold::Rank rank_;
  std::function<void(wormfold::Rank&)> program_;
  std::uint64_t used_ = 0;
  std::map<Ticket, std::pair<dma::Buffer, std::span<std::byte>>> under_way_;
};

/// Sums a vector in the routers, then passes a long message round the ranks.
void program(wormfold::Rank& rank) {
  constexpr int kCount = 1000;
  const int ranks = rank.size();
  std::vector<int> own(kCount);
  std::iota(own.begin(), own.end(), rank.id());

  std::vector<int> sum(kCount);
  rank.world().allreduce(own, sum, wormfold::Op::sum, {"offload"});
  if (rank.id() == 0) fmt::print("allreduce done at {}\n", sc_core::sc_time_stamp().to_string());

  std::vector<int> passed(kCount);
  const int left = (rank.id() + ranks - 1) % ranks;
  rank.world().send_receive(own, (rank.id() + 1) % ranks, passed, left);

  for (int i = 0; i < kCount; ++i) {
    if (sum[i] != ranks * i + ranks * (ranks - 1) / 2) throw wormfold::Mismatch{"wrong sum"};
    if (passed[i] != left + i) throw wormfold::Mismatch{"wrong message"};
  }
  rank.finish();
}

}  // namespace

int sc_main(int argc, char* argv[]) {
  const bool uses_dmi = argc < 2 || std::string_view{argv[1]} != "--no-dmi";
  const wormfold::NetworkConfig config{.topology = wormfold::Topology::mesh({3, 3})};
  const int nodes = static_cast<int>(config.topology.size());

  sc_core::sc_clock clock{"clock", sc_time{2, sc_core::SC_NS}};
  wormfold::TlmNetwork network{"network", config};
  network.clock(clock);

  int finished = 0;
  const auto run_and_count = [&](wormfold::Rank& rank) {
    program(rank);
    if (++finished == nodes) sc_core::sc_pause();
  };

  wormfold::Cluster cluster{config, {}, {}};
  std::deque<Memory> memories;
  std::deque<Processor> processors;
  sc_core::sc_vector<sc_core::sc_signal<bool>> interrupts{"interrupts", config.topology.size()};
  for (int node = 0; node < nodes; ++node) {
    auto& memory = memories.emplace_back(sc_core::sc_gen_unique_name("memory"), uses_dmi);
    auto& processor = processors.emplace_back(sc_core::sc_gen_unique_name("processor"), clock,
                                              memory, cluster, node, run_and_count);
    processor.bus.bind(network.registers[node]);
    network.memory[node].bind(memory.socket);
    network.interrupt[node](interrupts[node]);
    processor.interrupt(interrupts[node]);
  }

  sc_core::sc_start(100, sc_core::SC_US);
  fmt::print("{} of {} processors had the right answers\n", finished, nodes);
  return finished == nodes ? 0 : 1;
}
