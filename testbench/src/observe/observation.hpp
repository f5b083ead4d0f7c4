#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "observe/link_census.hpp"
#include "wormfold/cli/command.hpp"
#include "wormfold/timeline.hpp"
#include "wormfold/waveform.hpp"

namespace wormfold::cli {

/// `--wave`, `--trace` and `--report`: their options, their observers and their files.
class Observation : public Observer {
 public:
  static constexpr auto kHeading = "Observing";

  void declare(Options& options);
  /// Checks the options, and makes the observers that they ask for. Throws BadInput.
  void prepare(Options& options);
  /// After a failure, the command that records the last cycles, unless they are recorded already.
  [[nodiscard]] std::optional<std::string> capture(const Result& result, Options& options,
                                                   std::string_view error) const;
  /// `outcome` is the command's JSON object.
  void write_files(const std::vector<std::string>& arguments, const Options& options,
                   const Fields& outcome) const;
  /// Lines that say what is in the files.
  [[nodiscard]] std::string notes() const;

  [[nodiscard]] Interest interest() const override;
  void announce(const std::string& name) override;
  void accept(const NetworkConfig& config) const override;
  void begin(const NetworkConfig& config, Fabric& fabric) override;
  void measure(Cycles first, Cycles end) override;
  void called(int rank, Cycles begin, Cycles end, const std::string& what) override;
  void sent(const Message& message, Cycles begin, Cycles end) override;
  void received(const Message& message, Cycles now) override;
  void flit(Cycles cycle, Wiring::End to, const hw::FlitTag& tag, std::uint64_t word) override;
  void settled(Cycles cycle) override;
  void end(Cycles last_edge) override;

 private:
  [[nodiscard]] std::string wave_note() const;
  [[nodiscard]] std::string trace_note() const;
  /// " (the last run: NAME)", if there were several.
  [[nodiscard]] std::string which_run() const;

  std::optional<std::filesystem::path> wave_file_;
  std::optional<std::filesystem::path> trace_file_;
  std::optional<std::filesystem::path> report_file_;
  std::vector<NodeId> wave_nodes_;
  std::optional<CycleWindow> window_;
  std::optional<Timeline::Packets> follow_;

  std::optional<Waveform> waveform_;
  std::optional<Timeline> timeline_;
  LinkCensus census_;
  std::vector<Observer*> observers_;

  std::string run_name_;
  std::size_t nodes_ = 0;
  std::optional<Cycles> last_edge_;
};

}  // namespace wormfold::cli
