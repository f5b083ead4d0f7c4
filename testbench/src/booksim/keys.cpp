#include "booksim/keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "wormfold/errors.hpp"
#include "wormfold/suggestion.hpp"

namespace wormfold::booksim {
namespace {

struct Default {
  std::string_view key;
  std::string_view value;
};

constexpr auto kDefaults = std::to_array<Default>({{"topology", "torus"},
                                                   {"k", "8"},
                                                   {"n", "2"},
                                                   {"routing_function", "none"},
                                                   {"use_noc_latency", "1"},
                                                   {"num_vcs", "16"},
                                                   {"vc_buf_size", "8"},
                                                   {"traffic", "uniform"},
                                                   {"packet_size", "1"},
                                                   {"injection_rate", "0.1"},
                                                   {"injection_rate_uses_flits", "0"},
                                                   {"warmup_periods", "3"},
                                                   {"sample_period", "1000"},
                                                   {"max_samples", "10"},
                                                   {"seed", "0"}});

/// A key that changes the experiment unless it has one of these values.
struct Fixed {
  std::string_view key;
  std::string_view values;
  std::string_view reason;
};

constexpr auto kFixed = std::to_array<Fixed>({
    {"c", "1", "each router has one node"},
    {"xr", "1", "each router has one node"},
    {"yr", "1", "each router has one node"},
    {"subnets", "1", "there is one network"},
    {"link_failures", "0", "no link is missing"},
    {"router", "iq", "the RTL is an input-queued router"},
    {"buffer_policy", "private", "each VC has a buffer of its own"},
    {"buf_size", "-1", "each VC has a buffer of its own, of vc_buf_size flits"},
    {"classes", "1", "there is one class of traffic"},
    {"priority", "none", "packets have no priorities"},
    {"injection_process", "bernoulli", "sources create packets independently in each cycle"},
    {"use_read_write", "0", "packets get no replies"},
    {"sim_type", "latency throughput", "sources are open-loop"},
    {"sim_count", "1", "a run is one simulation (repeat it with --seed)"},
    {"include_queuing", "1", "latency includes source queueing (network_latency leaves it out)"},
    {"measure_stats", "1", "all traffic is measured"},
    {"sim_power", "0", "there is no power model"},
});

constexpr std::string_view kReplaced =
    "alloc_iters arb_type credit_delay hold_switch_for_packet input_speedup internal_speedup noq "
    "output_buffer_size output_delay output_speedup routing_delay spec_check_cred spec_check_elig "
    "spec_mask_by_reqs spec_sw_allocator speculative st_final_delay st_prepare_delay "
    "sw_alloc_delay sw_allocator vc_alloc_delay vc_allocator vc_busy_when_full "
    "vc_prioritize_empty vc_priority_donation vc_shuffle_requests wait_for_tail_credit";

constexpr std::string_view kUnused =
    // Stopping rules.
    "acc_stopping_thres acc_warmup_thres deadlock_warn_timeout latency_thres stopping_thres "
    "warmup_thres "
    // Output.
    "active_packets_out ejected_flits_out free_credits_out injected_flits_out max_credits_out "
    "outstanding_credits_out pair_stats print_activity print_csv_results received_flits_out "
    "sent_flits_out sent_packets_out stats_out stored_flits_out used_credits_out viewer_trace "
    "watch_file watch_flits watch_out watch_packets watch_transactions "
    // Other topologies, routers and buffers.
    "channel_file fail_seed feedback_aging_scale feedback_offset in_ports max_held_slots "
    "network_file out_ports private_buf_end_vc private_buf_size private_buf_start_vc private_bufs "
    "vct x y "
    // Other kinds of traffic.
    "batch_count batch_size burst_alpha burst_beta burst_r1 class_priority "
    "max_outstanding_requests packet_size_rate perm_seed read_reply_begin_vc read_reply_end_vc "
    "read_reply_size read_reply_subnet read_request_begin_vc read_request_end_vc "
    "read_request_size read_request_subnet write_fraction write_reply_begin_vc write_reply_end_vc "
    "write_reply_size write_reply_subnet write_request_begin_vc write_request_end_vc "
    "write_request_size write_request_subnet "
    // The power model.
    "Cd Cd_pwr Cg Cg_pwr Cgdl Cw_cpl Cw_gnd H_DFQD1 H_INVD2 H_ND2D1 H_SRAM IoffN IoffP IoffSRAM "
    "LAMBDA MetalPitch R Rw Vdd W_DFQD1 W_INVD2 W_ND2D1 W_SRAM channel_sweep channel_width "
    "power_output_file tech_file wire_length";

bool has_word(std::string_view words, std::string_view word) {
  return fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != std::string::npos;
}

std::vector<std::string_view> all_keys() {
  std::vector<std::string_view> keys;
  keys.reserve(kDefaults.size() + kFixed.size());
  for (const Default& one : kDefaults) keys.push_back(one.key);
  for (const Fixed& one : kFixed) keys.push_back(one.key);
  for (std::string_view words : {kReplaced, kUnused}) {
    while (!words.empty()) {
      keys.push_back(words.substr(0, words.find(' ')));
      words.remove_prefix(std::min(keys.back().size() + 1, words.size()));
    }
  }
  return keys;
}

}  // namespace

Role role_of(const Assignment& assignment) {
  if (default_of(assignment.key)) return Role::honoured;
  if (has_word(kReplaced, assignment.key)) return Role::replaced;
  if (has_word(kUnused, assignment.key)) return Role::unused;
  const auto* fixed = std::ranges::find(kFixed, assignment.key, &Fixed::key);
  if (fixed == kFixed.end()) {
    throw BadInput{fmt::format("{}: BookSim 2 has no such key{}", assignment.origin,
                               did_you_mean(assignment.key, all_keys()))};
  }
  if (has_word(fixed->values, items_of(assignment.value).front())) return Role::honoured;
  throw BadInput{fmt::format("{}: {} cannot be honoured, since {}; it may be {}", assignment.origin,
                             assignment.value, fixed->reason,
                             fixed->values.substr(0, fixed->values.find(' ')))};
}

std::optional<std::string_view> default_of(std::string_view key) {
  const auto* found = std::ranges::find(kDefaults, key, &Default::key);
  if (found == kDefaults.end()) return std::nullopt;
  return found->value;
}

}  // namespace wormfold::booksim
