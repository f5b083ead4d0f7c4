#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "wormfold/observer.hpp"

namespace wormfold {

class SignalWriter;

/// Writes every signal of some nodes to an FST file, one nanosecond for each cycle, and a GTKWave
/// view beside it. Each run replaces the files.
class Waveform : public Observer {
 public:
  static constexpr std::size_t kMaxNodes = 64;
  static constexpr CycleWindow kUsualWindow{0, 9999};

  /// No `nodes` means all of them. Throws BadInput.
  explicit Waveform(const std::filesystem::path& file, std::vector<NodeId> nodes = {},
                    CycleWindow window = kUsualWindow);
  ~Waveform() override;

  [[nodiscard]] static std::filesystem::path view_file(std::filesystem::path file) {
    return file.replace_extension(".gtkw");
  }
  /// The cycles in the file. Empty, with no file, if nothing moved within the window.
  [[nodiscard]] std::optional<CycleWindow> recorded() const { return recorded_; }

  [[nodiscard]] Interest interest() const override { return {.pins = true, .signals = true}; }
  void accept(const NetworkConfig& config) const override;
  void begin(const NetworkConfig& config, Fabric& fabric) override;
  void measure(Cycles first, Cycles end) override;
  void flit(Cycles cycle, Wiring::End to, const hw::FlitTag& tag, std::uint64_t word) override;
  void settled(Cycles cycle) override;
  void end(Cycles last_edge) override;

 private:
  void open();

  std::filesystem::path file_;
  std::vector<NodeId> chosen_;
  CycleWindow window_;

  NetworkConfig config_;
  Fabric* fabric_ = nullptr;
  std::vector<NodeId> nodes_;
  std::unique_ptr<SignalWriter> writer_;
  std::optional<CycleWindow> recorded_;
  Cycles measured_from_ = 0;
  /// Where the view opens: the first measured flit into the first node.
  std::optional<Cycles> focus_;
};

}  // namespace wormfold
