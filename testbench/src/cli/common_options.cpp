#include "wormfold/cli/common_options.hpp"

#include <fmt/core.h>

#include <memory>
#include <tuple>

#include "text.hpp"
#include "wormfold/embedding.hpp"
#include "wormfold/group.hpp"

namespace wormfold::cli {
namespace {

Routing parse_routing(std::string_view text) {
  const auto name = lower_case(text);
  if (name == "xy" || name == "ecube" || name == "e-cube") return Routing::dor;
  return parse_name<Routing>("routing", text);
}

void add_size(Options& options, std::string name, std::size_t& bytes, std::string help) {
  options.add(std::move(name), bytes, std::move(help), parse_bytes).placeholder = "SIZE";
}

}  // namespace

void declare_network(Options& options, NetworkConfig& network) {
  options.heading("Network");
  options.add("topology", network.topology, "such as mesh:8x8, torus:4x4x4 or hypercube:6");
  options.add("vcs", network.vcs, "virtual channels on each link");
  options.add("vc-depth", network.vc_depth, "flits in each virtual channel's buffer");
  options.add("flit-bits", network.flit_bits, "64, 128, 256 or 512");
  options.add("routing", network.routing, names_of<Routing>() + "; xy and ecube mean dor",
              parse_routing);
  options.add("dimension-order", network.dimension_order, "in which routing corrects dimensions")
      .show = [&network] { return network.dimensions_in_order(); };
  options.add("switching", network.switching, names_of<Switching>());
  options.add("packet-flits", network.packet_flits, "the longest packet, head included").show =
      [&network] { return network.longest_packet(); };
  options.add("link-latency", network.link_latency, "extra cycles on each link");
  options.add("link-cycles-per-flit", network.link_cycles_per_flit, "phits per flit on each link");
  options.add("link-error-rate", network.link_error_rate,
              "chance that a flit is damaged on a link; it builds link retry", 0.0, 1.0);
  options.add("dead-link", network.dead_link, "two neighbors whose link is cut, such as 5,6");
  Option& retry = options.add("link-retry", network.link_retry, "CRC and retry on every link");
  retry.form = Option::Form::flag;
  retry.show = [&network] { return network.has_link_retry(); };
  options.add("channels", network.channels, "groups that can share a router");
  options.add("channel-depth", network.channel_depth, "flits in each collective queue");
  options.add("floating-point", network.floating_point, "routers have floating-point units");
  options.add("multipliers", network.multipliers, "routers have multipliers");
  options.add("host-full-duplex", network.host_full_duplex, "hosts send and receive at once");
  options.add("seed", network.seed, "of everything random");
  options.add("threads", network.threads, "that simulate a busy network; results are the same");
}

void declare_hosts(Options& options, DriverConfig& driver) {
  options.heading("Hosts");
  options.add("host-startup", driver.costs.startup,
              "t_s: cycles per message sent and per offloaded call");
  options.add("host-combine", driver.costs.combine, "t_c: cycles per flit combined in software");
  add_size(options, "bytes-to-push", driver.bytes_to_push,
           "what a message sends before its receiver asks");
  add_size(options, "pushed-buffer-bytes", driver.pushed_buffer_bytes,
           "what a rank holds unclaimed for one sender");
}

void declare_limits(Options& options, RunOptions& run) {
  options.heading("Run");
  options.add("max-cycles", run.max_cycles, "stop with status 3 at this cycle", Cycles{1},
              std::numeric_limits<Cycles>::max());
  options.add("stall-rate", run.stall_rate, "chance that a host's DMA stalls in a cycle", 0.0,
              0.99);
}

void declare_nodes(Options& options, RunOptions& run) {
  using List = Codec<std::vector<NodeId>>;
  const auto parse = [](std::string_view text) {
    return text == "all" ? std::vector<NodeId>{} : List::parse(text);
  };
  options.add("nodes", run.nodes, "the group's nodes in rank order, such as 5,0,9", parse).show =
      [&run] { return run.nodes.empty() ? Value("all") : List::show(run.nodes); };
  // `check_nodes` reads it back, once the topology is known.
  const auto placement = std::make_shared<std::string>("identity");
  options.add(
      {.name = "placement",
       .help = "ranks on nodes by an embedding: identity, ring, or a guest such as mesh:4x8",
       .placeholder = "NAME",
       .parse = [placement](std::string_view text) { *placement = lower_case(text); },
       .show = [placement] { return *placement; }});
  options.exclusive({"nodes", "placement"});
}

void declare_algorithm(Options& options, DriverConfig& driver) {
  options.add("algorithm", driver.algorithm,
              "auto, offload, prefer-offload, software or an algorithm's name", lower_case);
  options.add("reproducible", driver.reproducible, "sums whose bits depend on the values alone");
}

void declare_protocols(Options& options, DriverConfig& driver) {
  options.add("drop-rate", driver.drop_rate,
              "chance that a receiver loses a datagram, or the root a report", 0.0, 1.0);
  add_size(options, "datagram-bytes", driver.datagram_bytes,
           "the payload of a broadcast protocol's packets");
}

void check_protocols(Options& options, bool any_runs) {
  if (any_runs) return;
  for (const auto* name : {"drop-rate", "datagram-bytes"}) {
    options.unused(name,
                   "it is for these algorithms of broadcast: " + names_of<BroadcastProtocol>());
  }
}

void declare_call(Options& options, Call& call) {
  options.add("collective", call.collective, names_of<Collective>()).form =
      Option::Form::positional;
  options.add("dtype", call.type, names_of<DataType>());
  options.add("op", call.op, names_of<Op>());
  options.add("root", call.root, "of broadcast, reduce, scatter and gather");
  options.add("shift", call.shift, "rank r sends to rank r + N, which may be negative",
              std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
}

void check_nodes(const Options& options, const NetworkConfig& network, RunOptions& run) {
  if (const auto placement = options.at("placement").show().text(); placement != "identity") {
    options.blame("placement", [&] { run.nodes = place_ranks(placement, network.topology); });
  }
  if (run.nodes.empty()) return;
  options.blame("nodes", [&] { std::ignore = Group{{network}, run.nodes}; });
}

std::size_t elements_in(Bytes size, const Call& call) {
  if (size.count % call.element_size() != 0) {
    throw BadInput{fmt::format("{} is not a whole number of {}-byte elements", size.count,
                               call.element_size())};
  }
  return size.count / call.element_size();
}

void check_call(Options& options, Call& call, int ranks) {
  const auto name = name_of(call.collective);
  if (call.collective == Collective::barrier) options.unused("dtype", "a barrier carries no data");
  if (!call.reduces()) options.unused("op", fmt::format("{} combines nothing", name));
  if (!call.has_root()) options.unused("root", fmt::format("{} has no root", name));
  if (call.collective == Collective::shift) {
    call.shift = (call.shift % ranks + ranks) % ranks;
  } else {
    options.unused("shift", "it is for the collective 'shift'");
  }

  const auto check = [ranks](const Call& part) { part.validate(ranks); };
  options.blame("root", [&] { check({.collective = call.collective, .root = call.root}); });
  options.blame("op",
                [&] { check({.collective = call.collective, .type = call.type, .op = call.op}); });
}

}  // namespace wormfold::cli
