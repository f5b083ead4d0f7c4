#include "wormfold/waveform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "gtkwave_view.hpp"
#include "model_cache.hpp"
#include "signal_writer.hpp"
#include "wormfold/errors.hpp"

namespace wormfold {
namespace {

void write_or_throw(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file{path};
  if (!(file << text << std::flush)) {
    throw BadInput{fmt::format("cannot write '{}'", path.string())};
  }
}

}  // namespace

Waveform::Waveform(const std::filesystem::path& file, std::vector<NodeId> nodes, CycleWindow window)
    : file_{std::filesystem::absolute(file)}, chosen_{std::move(nodes)}, window_{window} {
  if (file_.extension() != ".fst") {
    throw BadInput{"a waveform's name must end in .fst, by which GTKWave knows its format"};
  }
  if (file_.native().find('\n') != std::string::npos) {
    throw BadInput{"a waveform's path cannot hold a line break, since its view names it"};
  }
  if (std::filesystem::is_other(file_)) {
    throw BadInput{"a waveform cannot go to a pipe or a device"};
  }
}

Waveform::~Waveform() = default;

void Waveform::accept(const NetworkConfig& config) const {
  const Topology& topology = config.topology;
  if (const auto count = chosen_.empty() ? topology.size() : chosen_.size(); count > kMaxNodes) {
    throw BadInput{fmt::format("a waveform holds up to {} nodes, not {}; choose some (wave-nodes)",
                               kMaxNodes, count)};
  }
  for (const NodeId node : chosen_) {
    if (index(node) >= topology.size()) {
      throw BadInput{fmt::format("wave-nodes has node {}, but {} has nodes 0 to {}", index(node),
                                 topology.name(), topology.size() - 1)};
    }
    if (std::ranges::count(chosen_, node) > 1) {
      throw BadInput{fmt::format("wave-nodes has node {} twice", index(node))};
    }
  }
}

void Waveform::begin(const NetworkConfig& config, Fabric& fabric) {
  if (std::exchange(recorded_, std::nullopt)) {
    std::filesystem::remove(file_);
    std::filesystem::remove(view_file(file_));
  }
  config_ = config;
  fabric_ = &fabric;
  nodes_ = chosen_;
  for (std::size_t n = 0; chosen_.empty() && n < config.topology.size(); ++n) {
    nodes_.push_back(node_at(n));
  }
  measured_from_ = 0;
  focus_.reset();
}

void Waveform::measure(Cycles first, Cycles /*end*/) {
  if (!window_.holds(first)) return;
  measured_from_ = first;
  focus_.reset();
}

void Waveform::flit(Cycles cycle, Wiring::End to, const hw::FlitTag& /*tag*/,
                    std::uint64_t /*word*/) {
  if (focus_ || cycle < measured_from_ || !window_.holds(cycle)) return;
  if (node_at(to.node) == nodes_.front()) focus_ = cycle;
}

void Waveform::open() {
  // Verilator would crash on a file that it cannot create.
  write_or_throw(file_, "");
  std::vector<VerilatedModel*> models;
  models.reserve(nodes_.size());
  for (const NodeId node : nodes_) models.push_back(&fabric_->model(index(node)));
  writer_.reset(model_function<decltype(wormfold_make_signal_writer)>(
      config_, ModelKind::traced, "wormfold_make_signal_writer")(models, file_.c_str()));
}

void Waveform::settled(Cycles cycle) {
  if (!writer_) {
    if (recorded_ || !window_.holds(cycle)) return;
    open();
    recorded_ = {cycle, cycle};
  } else if (cycle <= recorded_->last) {
    return;
  }
  // A cycle is as wide as the time until the next one, so the file ends one past the window.
  if (cycle > window_.last) {
    recorded_->last = window_.last;
    writer_->write(window_.last + 1);
    writer_.reset();
  } else {
    recorded_->last = cycle;
    writer_->write(cycle);
  }
}

void Waveform::end(Cycles last_edge) {
  settled(last_edge + 1);
  if (!recorded_) return;
  if (writer_) writer_->write(recorded_->last + 1);
  writer_.reset();
  write_or_throw(view_file(file_),
                 gtkwave_view(config_, nodes_, file_, focus_.value_or(recorded_->first)));
}

}  // namespace wormfold
