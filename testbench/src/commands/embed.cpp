#include <fmt/core.h>

#include "text.hpp"
#include "wormfold/cli/command.hpp"
#include "wormfold/cli/table.hpp"
#include "wormfold/embedding.hpp"
#include "wormfold/network_config.hpp"

namespace wormfold::cli {
namespace {

/// "101" on a hypercube, "(2, 3)" on a grid.
std::string position_of(const Topology& host, NodeId node) {
  if (host.kind() == Topology::Kind::hypercube) {
    return fmt::format("{:0{}b}", index(node), host.dims());
  }
  std::string text;
  for (int dim = 0; dim < host.dims(); ++dim) {
    text += fmt::format("{}{}", dim == 0 ? "(" : ", ", host.coordinate(node, dim));
  }
  return text + ")";
}

class EmbedCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"embed",
            "Lay a line, ring, mesh, torus or tree onto a network, and measure how well it fits",
            {"wormfold embed ring:8 --topology hypercube:3",
             "wormfold embed ring:8 --topology hypercube:3 --mapping identity",
             "wormfold embed tree:2 --topology mesh:2x2 --mapping 0,0,3,0,1,2,3"}};
  }

  void declare(Options& options) override {
    options.heading("Embedding");
    options.add("guest", guest_, "line:8, ring:16, mesh:4x8, torus:4x4, hypercube:3 or tree:3")
        .form = Option::Form::positional;
    options.add("topology", host_, "the host, such as mesh:8x8, torus:4x4x4 or hypercube:6");
    options.add("mapping", mapping_, "your own: identity, or the node of each guest node")
        .placeholder = "LIST";
  }

  void run(Options& options, Result& result) override {
    const GuestGraph guest = GuestGraph::parse(guest_);
    Embedding embedding;
    EmbeddingMetrics metrics;
    const auto lay = [&] {
      embedding = mapping_ ? own_embedding(guest) : embed(guest, host_);
      metrics = measure_embedding(guest, host_, embedding.nodes);
    };
    mapping_ ? options.blame("mapping", lay) : lay();

    result.line("guest", guest.name, "into " + host_.name());
    result.figure("method", "method", embedding.method);
    result.figure("dilation", "dilation", metrics.dilation, "(most links under one guest edge)");
    result.figure("congestion", "congestion", metrics.congestion, "(most guest edges on one link)");
    result.line("expansion", fmt::format("{:.4g}", metrics.expansion),
                "(host nodes per guest node)");
    result.fields.push_back({"expansion", metrics.expansion});
    result.figure("load", "load", metrics.load, "(most guest nodes on one host node)");
    result.fields.push_back({"mapping", Codec<std::vector<NodeId>>::show(embedding.nodes)});

    Table table{{"guest node", "host node", "position"}};
    for (std::size_t i = 0; i < embedding.nodes.size(); ++i) {
      const NodeId node = embedding.nodes[i];
      table.add_row({std::to_string(i), std::to_string(index(node)), position_of(host_, node)});
    }
    result.text += "\n" + table.text();
  }

 private:
  [[nodiscard]] Embedding own_embedding(const GuestGraph& guest) const {
    const std::string mapping = lower_case(mapping_.value_or(""));
    if (mapping != "identity") return {"as given", Codec<std::vector<NodeId>>::parse(mapping)};
    Embedding identity{"identity"};
    for (std::size_t node = 0; node < guest.nodes; ++node) identity.nodes.push_back(node_at(node));
    return identity;
  }

  std::string guest_;
  Topology host_ = NetworkConfig{}.topology;
  std::optional<std::string> mapping_;
};

}  // namespace

std::unique_ptr<Command> make_embed_command() {
  return std::make_unique<EmbedCommand>();
}

}  // namespace wormfold::cli
