#include "wormfold/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "observe/links.hpp"
#include "wormfold/cli/value.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/names.hpp"

namespace wormfold {
namespace {

constexpr int kRanksProcess = 1;
constexpr int kLinksProcess = 2;
/// Perfetto orders threads by number, and wants every number, of a process too, used once.
constexpr std::uint32_t kFirstRankThread = 10'000;
constexpr std::uint32_t kFirstLinkThread = 100'000;

/// Counts through the VCs and then the rules of each link.
std::uint32_t lane_number(Wiring::End to, const hw::FlitTag& tag) {
  constexpr unsigned kLanes = hw::kMaxVcs + (1U << hw::RuleId::bits);
  const auto lane = static_cast<unsigned>(tag.lane.pack()) + (tag.packet ? 0 : hw::kMaxVcs);
  return (to.node * hw::kMaxDims + to.port) * kLanes + lane;
}

std::string operation_name(const hw::Operation& header) {
  if (header.call == hw::kDatagramCall) return "datagram";
  if (header.bytes == 0) return "header";
  return fmt::format("{} of {}, {} B", name_of(header.op), name_of(header.data_type), header.bytes);
}

NodeId node_with_address(const Topology& topology, unsigned address) {
  NodeId node = node_at(0);
  for (int dim = 0; dim < topology.dims(); ++dim) {
    const unsigned lower = address & ((1U << topology.address_shift(dim + 1)) - 1);
    node =
        topology.with_coordinate(node, dim, static_cast<int>(lower >> topology.address_shift(dim)));
  }
  return node;
}

std::string naming_event(std::string_view what, int process, std::uint32_t thread,
                         std::string_view name) {
  return fmt::format(R"({{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                     what, process, thread, name);
}

}  // namespace

void Timeline::accept(const NetworkConfig& config) const {
  if (!follow_ || index(follow_->source) < config.topology.size()) return;
  throw BadInput{fmt::format("follow names node {}, but {} has nodes 0 to {}",
                             index(follow_->source), config.topology.name(),
                             config.topology.size() - 1)};
}

void Timeline::begin(const NetworkConfig& config, Fabric& /*fabric*/) {
  run_ = {.topology = config.topology, .takes_detours = config.routing == Routing::valiant};
  run_.packets_sent.resize(config.topology.size());
}

bool Timeline::has_room(const std::vector<Slice>& slices, Cycles now) {
  if (slices.size() < kMaxSlices) return true;
  run_.full_from = std::min(now, run_.full_from.value_or(now));
  return false;
}

void Timeline::called(int rank, Cycles begin, Cycles end, const std::string& what) {
  if (begin == end) return;
  if (end < window_.first || begin > window_.last || !has_room(run_.of_ranks, end)) return;
  run_.of_ranks.push_back({static_cast<std::uint32_t>(rank), begin, end, what});
}

void Timeline::sent(const Message& message, Cycles begin, Cycles end) {
  if (!window_.holds(begin) || !has_room(run_.of_ranks, begin)) return;
  run_.sends[{message.from, message.to, message.number}] = run_.of_ranks.size();
  run_.of_ranks.push_back({static_cast<std::uint32_t>(message.from), begin, end,
                           fmt::format("{} B to rank {}", message.bytes, message.to),
                           ++run_.arrows});
}

void Timeline::received(const Message& message, Cycles now) {
  const auto sent = run_.sends.extract({message.from, message.to, message.number});
  if (!sent) return;
  Slice& send = run_.of_ranks[sent.mapped()];
  send.arrow_out = true;
  run_.of_ranks.push_back({static_cast<std::uint32_t>(message.to), now, now,
                           fmt::format("{} B from rank {}", message.bytes, message.from),
                           send.arrow, true});
}

std::optional<Timeline::Slice> Timeline::first_hop(Cycles cycle, const hw::PacketHead& head) {
  const std::uint64_t number = run_.packets_sent[head.source]++;
  const bool wanted = !follow_ || (index(follow_->source) == head.source &&
                                   follow_->number.value_or(number) == number);
  if (!wanted || !window_.holds(cycle) || !has_room(run_.of_links, cycle)) return std::nullopt;
  return Slice{
      .name = fmt::format("{} {}:{} to node {}", head.configure ? "rules" : "packet", head.source,
                          number, index(node_with_address(run_.topology, head.destination))),
      .arrow = ++run_.arrows};
}

// A packet is known by its head, which no router changes.
std::optional<Timeline::Slice> Timeline::packet_hop(Cycles cycle, const Hop& place,
                                                    std::uint64_t head) {
  const auto fields = hw::PacketHead::unpack(head);
  std::optional<Slice> hop;
  if (const auto [oldest, end] = run_.packets.equal_range({head, place.from}); oldest != end) {
    if (oldest->second) {
      Slice& before = run_.of_links[*oldest->second];
      before.arrow_out = true;
      hop = Slice{.name = before.name, .arrow = before.arrow, .arrow_in = true};
    }
    run_.packets.erase(oldest);
  } else if (index(place.from) == fields.source) {
    hop = first_hop(cycle, fields);
  } else {
    return std::nullopt;
  }
  // Only Valiant routing passes through a destination, and goes on.
  const bool arrives = run_.topology.address(place.to) == fields.destination;
  if (arrives) run_.packets.erase({head, place.to});
  if (!arrives || run_.takes_detours) {
    run_.packets.emplace(std::pair{head, place.to},
                         hop ? std::optional{run_.of_links.size()} : std::nullopt);
  }
  return hop;
}

void Timeline::flit(Cycles cycle, Wiring::End to, const hw::FlitTag& tag, std::uint64_t word) {
  const std::uint32_t track = lane_number(to, tag);
  const auto [entry, is_new] = run_.lanes.try_emplace(track);
  Lane& lane = entry->second;
  if (is_new) lane.place = {sender_of(run_.topology, to), node_at(to.node), lane_name(tag)};

  if (!lane.in_use) {
    std::optional<Slice> hop;
    if (tag.packet) {
      hop = packet_hop(cycle, lane.place, word);
    } else if (!follow_ && window_.holds(cycle) && has_room(run_.of_links, cycle)) {
      hop = Slice{.name = operation_name(hw::Operation::unpack(word))};
    }
    if (hop) {
      hop->track = track;
      hop->begin = cycle;
      lane.slice = run_.of_links.size();
      run_.of_links.push_back(std::move(*hop));
    }
  }
  lane.in_use = !tag.last;
  if (tag.last && lane.slice) run_.of_links[*std::exchange(lane.slice, {})].end = cycle + 1;
}

void Timeline::end(Cycles last_edge) {
  for (const auto& [track, lane] : run_.lanes) {
    if (!lane.slice) continue;
    run_.of_links[*lane.slice].end = last_edge + 1;
    run_.of_links[*lane.slice].name += " (unfinished)";
  }
  // A slice must come before those that lie within it.
  std::ranges::stable_sort(run_.of_ranks, [](const Slice& a, const Slice& b) {
    return std::tie(a.begin, b.end) < std::tie(b.begin, a.end);
  });
}

std::vector<Timeline::Hop> Timeline::hops() const {
  std::vector<Hop> hops;
  for (const Slice& slice : run_.of_links) {
    Hop& hop = hops.emplace_back(run_.lanes.at(slice.track).place);
    hop.first = slice.begin;
    hop.last = slice.end - 1;
  }
  return hops;
}

std::string Timeline::json() const {
  std::string text =
      "{\"traceEvents\":[\n" + naming_event("process", kRanksProcess, kRanksProcess, "ranks");
  const auto add = [&](const std::string& event) { text.append(",\n").append(event); };
  const auto add_slice = [&](const Slice& slice, int process, std::uint32_t thread) {
    const bool has_arrow = slice.arrow_in || slice.arrow_out;
    add(fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"name":{}{}{}{}}})", process,
                    thread, slice.begin, slice.end - slice.begin, cli::Value(slice.name).json(),
                    has_arrow ? fmt::format(R"(,"bind_id":"{:#x}")", slice.arrow) : "",
                    slice.arrow_in ? R"(,"flow_in":true)" : "",
                    slice.arrow_out ? R"(,"flow_out":true)" : ""));
  };
  add(naming_event("process", kLinksProcess, kLinksProcess, "links"));

  std::set<std::uint32_t> named_ranks;
  for (const Slice& slice : run_.of_ranks) {
    const std::uint32_t thread = kFirstRankThread + slice.track;
    if (named_ranks.insert(slice.track).second) {
      add(naming_event("thread", kRanksProcess, thread, fmt::format("rank {}", slice.track)));
    }
    add_slice(slice, kRanksProcess, thread);
  }

  // The links of a followed packet stand in the order of its way.
  std::map<std::uint32_t, std::uint32_t> threads;
  for (const Slice& slice : run_.of_links) {
    const auto number = follow_ ? static_cast<std::uint32_t>(threads.size()) : slice.track;
    const auto [thread, is_new] = threads.try_emplace(slice.track, kFirstLinkThread + number);
    if (is_new) {
      const Hop& place = run_.lanes.at(slice.track).place;
      add(naming_event(
          "thread", kLinksProcess, thread->second,
          fmt::format("node {} to node {}, {}", index(place.from), index(place.to), place.lane)));
    }
    add_slice(slice, kLinksProcess, thread->second);
  }
  return text + "\n]}\n";
}

}  // namespace wormfold
