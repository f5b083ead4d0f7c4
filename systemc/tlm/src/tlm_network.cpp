#include "wormfold/tlm_network.hpp"

#include <deque>
#include <utility>

#include "tlm_node.hpp"
#include "wormfold/load_fabric.hpp"

namespace wormfold {

struct TlmNetwork::State {
  NetworkConfig config;
  std::unique_ptr<Fabric> fabric;
  std::deque<TlmNode> nodes;
  Cycles now = 0;
};

TlmNetwork::TlmNetwork(const sc_core::sc_module_name& name, NetworkConfig config)
    : sc_module{name},
      clock{"clock"},
      registers{"registers", config.topology.size()},
      memory{"memory", config.topology.size()},
      interrupt{"interrupt", config.topology.size()},
      state_{std::make_unique<State>()} {
  config.validate_for_hosts();
  state_->config = std::move(config);
  state_->fabric = load_fabric(state_->config);
  for (int node = 0; node < std::ssize(registers); ++node) {
    state_->nodes.emplace_back(state_->config, node_at(node), memory[node]);
    registers[node].register_b_transport(this, &TlmNetwork::transport, node);
    memory[node].register_invalidate_direct_mem_ptr(this, &TlmNetwork::invalidate, node);
  }
  SC_METHOD(on_edge);
  sensitive << clock.pos();
  dont_initialize();
}

TlmNetwork::~TlmNetwork() = default;

void TlmNetwork::on_edge() {
  Fabric& fabric = *state_->fabric;
  bool driven = false;
  for (std::size_t node = 0; node < state_->nodes.size(); ++node) {
    driven |= state_->nodes[node].cycle(fabric);
    interrupt[node] = state_->nodes[node].has_event();
  }
  if (driven || fabric.busy()) fabric.step(state_->now);
  ++state_->now;
}

void TlmNetwork::transport(int node, tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
  // The RTL cannot run ahead with a temporally decoupled initiator.
  if (delay != sc_core::SC_ZERO_TIME) wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  access.set_response_status(state_->nodes[node].transport(access));
}

void TlmNetwork::invalidate(int node, sc_dt::uint64 first, sc_dt::uint64 last) {
  if (state_->nodes[node].uses(first, last)) {
    SC_REPORT_ERROR("wormfold", "a memory withdrew its pointer to a buffer that the DMA is using");
  }
}

}  // namespace wormfold
