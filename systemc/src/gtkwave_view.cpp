#include "gtkwave_view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model_cache.hpp"
#include "rtl_parameters.hpp"
#include "wormfold/resources.hpp"
#include "wormfold/waveform.hpp"

namespace wormfold {
namespace {

using Blanks = std::map<std::string, std::string, std::less<>>;

/// Replaces each `$name`, but none within what it puts in.
std::string fill_in(std::string_view text, const Blanks& blanks) {
  std::string filled;
  for (auto at = text.find('$'); at != std::string_view::npos; at = text.find('$')) {
    const auto end =
        std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at + 1), text.size());
    const auto blank = blanks.find(text.substr(at + 1, end - at - 1));
    filled += text.substr(0, blank == blanks.end() ? end : at);
    if (blank != blanks.end()) filled += blank->second;
    text.remove_prefix(end);
  }
  return filled.append(text);
}

/// Without its last line break, since its blank has a line of its own.
std::string read_view(std::string_view name) {
  std::string text = read_resource(find_resources().waveforms / "views" / name);
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string port_name(const Topology& topology, int port) {
  if (topology.kind() == Topology::Kind::hypercube) return fmt::format("dimension {}", port);
  return {"xyzw"[port / 2], "+-"[port % 2]};
}

/// By the port's number in wf_node_decoder.
std::map<int, std::string> port_titles(const Topology& topology, NodeId node) {
  const int links = node_dims(topology) * topology.ports() / topology.dims();
  std::map<int, std::string> titles{{links, "host packets"}, {links + 1, "host collectives"}};
  for (int port = 0; port < topology.ports(); ++port) {
    if (const auto far = topology.neighbor(node, port)) {
      titles[port] = fmt::format("{} (node {})", port_name(topology, port), index(*far));
    }
  }
  return titles;
}

void add_lines(std::string& text, const std::string& lines) {
  text.append(text.empty() ? "" : "\n").append(lines);
}

}  // namespace

std::string gtkwave_view(const NetworkConfig& config, std::span<const NodeId> nodes,
                         const std::filesystem::path& waveform, Cycles focus) {
  constexpr Cycles kCyclesBeforeFocus = 2;
  const std::string node_view = read_view("node.gtkw.in");
  const std::string port_view = read_view("port.gtkw.in");
  Blanks blanks{{"waveform", waveform},
                {"view", Waveform::view_file(waveform)},
                {"start", std::to_string(focus - std::min(focus, kCyclesBeforeFocus))},
                {"focus", std::to_string(focus)},
                {"top_bit", std::to_string(config.flit_bits - 1)}};
  for (const NodeId node : nodes) {
    const bool unfolded = node == nodes.front();
    blanks["node"] = std::to_string(index(node));
    blanks["begin_group"] = unfolded ? "800200" : "c00200";
    blanks["end_group"] = unfolded ? "1000200" : "1401200";
    blanks["ports"].clear();
    for (const auto& [port, title] : port_titles(config.topology, node)) {
      blanks["port"] = fmt::format("node{}.wf_node.decoded.port[{}]", index(node), port);
      blanks["title"] = title;
      add_lines(blanks["ports"], fill_in(port_view, blanks));
    }
    add_lines(blanks["nodes"], fill_in(node_view, blanks));
  }
  return fill_in(read_view("network.gtkw.in"), blanks) + '\n';
}

}  // namespace wormfold
