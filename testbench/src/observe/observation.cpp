#include "observe/observation.hpp"

#include <fmt/core.h>

#include "observe/command_line.hpp"
#include "observe/report_page.hpp"
#include "wormfold/cli/table.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"

namespace wormfold::cli {

template <>
struct Codec<CycleWindow> {
  static constexpr std::string_view kPlaceholder = "FIRST-LAST";
  static CycleWindow parse(std::string_view text) {
    const auto dash = text.find('-');
    if (dash == std::string_view::npos || dash == 0 || dash + 1 == text.size()) {
      throw BadInput{fmt::format("'{}' is not a range of cycles, such as 1000-1200", text)};
    }
    const Cycles first = Codec<Cycles>::parse(text.substr(0, dash));
    const Cycles last = Codec<Cycles>::parse(text.substr(dash + 1));
    if (last < first) throw BadInput{fmt::format("{} ends before it begins", text)};
    return {first, last};
  }
  static Value show(CycleWindow window) { return fmt::format("{}-{}", window.first, window.last); }
};

template <>
struct Codec<Timeline::Packets> {
  static constexpr std::string_view kPlaceholder = "NODE[:N]";
  static Timeline::Packets parse(std::string_view text) {
    const auto colon = text.find(':');
    const NodeId source = Codec<NodeId>::parse(text.substr(0, colon));
    if (colon == std::string_view::npos) return {source};
    return {source, Codec<std::uint64_t>::parse(text.substr(colon + 1))};
  }
  static Value show(const Timeline::Packets& packets) {
    return std::to_string(index(packets.source)) +
           (packets.number ? fmt::format(":{}", *packets.number) : "");
  }
};

namespace {

std::string hop_table(const std::vector<Timeline::Hop>& hops) {
  Table table{{"from", "to", "on", "head's cycle", "tail's cycle"}};
  for (const auto& hop : hops) {
    table.add_row({std::to_string(index(hop.from)), std::to_string(index(hop.to)), hop.lane,
                   std::to_string(hop.first), std::to_string(hop.last)});
  }
  return table.text();
}

}  // namespace

std::string page_with(const Value& data) {
  // Without a `<`, no text of a user's can end the script element that holds it.
  std::string escaped;
  for (const char c : data.compact_json()) {
    if (c == '<') {
      escaped += "\\u003c";
    } else {
      escaped += c;
    }
  }
  constexpr std::string_view kBlank = "$data";
  std::string page{report_page()};
  return page.replace(page.find(kBlank), kBlank.size(), escaped);
}

void Observation::declare(Options& options) {
  options.heading(kHeading);
  options
      .add_output("wave", wave_file_, "FILE.fst",
                  "every signal of the RTL, with a GTKWave view beside it")
      .outputs = [this] {
    const auto file = wave_file_.value_or("");
    return std::vector{file, Waveform::view_file(file)};
  };
  options.add("wave-nodes", wave_nodes_, "the waveform's nodes, up to 64; by default, all");
  options.add_output("trace", trace_file_, "FILE.json",
                     "calls, messages and packets, for Perfetto");
  options.add("follow", follow_, "trace only this node's packets, or its Nth from 0");
  options.add("window", window_,
              "cycles to record; by default 0-9999 of a waveform, all of a trace");
  options.add_output("report", report_file_, "FILE.html",
                     "charts and the configuration, in one page");
}

void Observation::prepare(Options& options) {
  if (!wave_file_) options.unused("wave-nodes", "it is for --wave");
  if (!trace_file_) options.unused("follow", "it is for --trace");
  if (!wave_file_ && !trace_file_) options.unused("window", "it is for --wave and --trace");
  if (wave_file_) {
    const CycleWindow window = window_.value_or(Waveform::kUsualWindow);
    options.blame("wave", [&] { waveform_.emplace(*wave_file_, wave_nodes_, window); });
    observers_.push_back(&*waveform_);
  }
  if (trace_file_)
    observers_.push_back(&timeline_.emplace(window_.value_or(CycleWindow{}), follow_));
  if (report_file_) observers_.push_back(&census_);
}

std::optional<std::string> Observation::capture(const Result& result, Options& options,
                                                std::string_view error) const {
  if (!last_edge_) return std::nullopt;
  const auto recorded = waveform_ ? waveform_->recorded() : std::nullopt;
  if (recorded && recorded->holds(*last_edge_)) return std::nullopt;
  return capture_command(result.arguments, options, error, nodes_, *last_edge_);
}

std::string Observation::which_run() const {
  return run_name_.empty() ? "" : fmt::format(" of the last run ({})", run_name_);
}

std::string Observation::wave_note() const {
  const auto recorded = waveform_->recorded();
  const Cycles last_edge = last_edge_.value_or(0);
  if (!recorded) {
    return fmt::format("no waveform: nothing moved within the window, and nothing after cycle {}\n",
                       last_edge);
  }
  return fmt::format("{} has cycles {}-{}{}{}. To view it: gtkwave {}\n", wave_file_->string(),
                     recorded->first, recorded->last, which_run(),
                     recorded->last < last_edge ? fmt::format(", of 0-{}", last_edge) : "",
                     shell_word(Waveform::view_file(*wave_file_).string()));
}

std::string Observation::trace_note() const {
  std::string note = fmt::format("{} has the timeline{}. To view it: https://ui.perfetto.dev\n",
                                 trace_file_->string(), which_run());
  if (const auto full = timeline_->full_from()) {
    note += fmt::format("It is full from cycle {} on; choose with --window or --follow.\n", *full);
  }
  if (window_ && last_edge_ && window_->first > *last_edge_) {
    return note +
           fmt::format("Its window opens after cycle {}, the last in which the network moved.\n",
                       *last_edge_);
  }
  if (!follow_) return note;
  const auto hops = timeline_->hops();
  if (hops.empty()) return note + "No such packet crossed a link within the window.\n";
  return follow_->number ? note + hop_table(hops) : note;
}

std::string Observation::notes() const {
  return (waveform_ ? "wormfold: " + wave_note() : "") +
         (timeline_ ? "wormfold: " + trace_note() : "");
}

void Observation::write_files(const std::vector<std::string>& arguments, const Options& options,
                              const Fields& outcome) const {
  if (timeline_) write_file(*trace_file_, timeline_->json());
  if (!report_file_) return;
  // As text, since a script would round a seed of 64 bits.
  Fields config = options.resolved();
  for (Field& field : config) field.value = field.value.text();
  write_file(*report_file_, page_with(Fields{{"command", command_line(arguments)},
                                             {"result", outcome},
                                             {"config", std::move(config)},
                                             {"runs", census_.runs()}}));
}

Observer::Interest Observation::interest() const {
  return {.calls = timeline_.has_value(),
          .pins = !observers_.empty(),
          .signals = waveform_.has_value()};
}

void Observation::announce(const std::string& name) {
  run_name_ = name;
  for (Observer* observer : observers_) observer->announce(name);
}

void Observation::accept(const NetworkConfig& config) const {
  for (const Observer* observer : observers_) observer->accept(config);
}

void Observation::begin(const NetworkConfig& config, Fabric& fabric) {
  nodes_ = config.topology.size();
  for (Observer* observer : observers_) observer->begin(config, fabric);
}

void Observation::measure(Cycles first, Cycles end) {
  for (Observer* observer : observers_) observer->measure(first, end);
}

void Observation::called(int rank, Cycles begin, Cycles end, const std::string& what) {
  for (Observer* observer : observers_) observer->called(rank, begin, end, what);
}

void Observation::sent(const Message& message, Cycles begin, Cycles end) {
  for (Observer* observer : observers_) observer->sent(message, begin, end);
}

void Observation::received(const Message& message, Cycles now) {
  for (Observer* observer : observers_) observer->received(message, now);
}

void Observation::flit(Cycles cycle, Wiring::End to, const hw::FlitTag& tag, std::uint64_t word) {
  for (Observer* observer : observers_) observer->flit(cycle, to, tag, word);
}

void Observation::settled(Cycles cycle) {
  for (Observer* observer : observers_) observer->settled(cycle);
}

void Observation::end(Cycles last_edge) {
  last_edge_ = last_edge;
  for (Observer* observer : observers_) observer->end(last_edge);
}

}  // namespace wormfold::cli
