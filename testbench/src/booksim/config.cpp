#include "booksim/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "booksim/keys.hpp"
#include "booksim/syntax.hpp"
#include "wormfold/errors.hpp"
#include "wormfold/files.hpp"

namespace wormfold::booksim {
namespace {

constexpr std::int64_t kLargestInteger = std::numeric_limits<int>::max();

std::string routing_named(std::string_view name) {
  if (name == "dor" || name == "dim_order" || name == "dim_order_bal") return "dor";
  if (name == "xy_yx") return "o1turn";
  if (name == "valiant") return "valiant";
  if (name == "min_adapt") return "adaptive";
  throw BadInput{
      fmt::format("the RTL has dor, dim_order, xy_yx, valiant and min_adapt, but not {}", name)};
}

std::string one_packet_size(std::string_view value) {
  const auto sizes = items_of(value);
  if (std::ranges::adjacent_find(sizes, std::not_equal_to{}) != sizes.end()) {
    throw BadInput{"all packets of a run have one size"};
  }
  return std::string{sizes.front()};
}

std::string pattern_named(std::string_view value) {
  return std::string{value.starts_with("hotspot(") ? "hotspot" : value};
}

/// From "hotspot(3)" or "hotspot({{3,7},{1,2}})": nodes, and then their weights.
std::string hot_nodes(std::string_view value) {
  constexpr std::int64_t kHeaviest = 1000;
  const auto open = value.find('(');
  if (open == std::string_view::npos || value.find('-') != std::string_view::npos) {
    throw BadInput{"BookSim would choose a hot spot at random; name one, as in hotspot(3)"};
  }
  const auto arguments = items_of(value.substr(open + 1, value.size() - open - 2));
  const auto nodes = items_of(arguments.front());
  const auto weights = items_of(arguments.size() > 1 ? arguments[1] : "1");
  std::vector<std::string_view> repeated;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto weight = cli::parse_signed(weights[std::min(i, weights.size() - 1)], 0, kHeaviest);
    repeated.insert(repeated.end(), weight, nodes[i]);
  }
  return fmt::format("{}", fmt::join(repeated, ","));
}

class Translation {
 public:
  Translation(const std::filesystem::path& file, cli::Options& options,
              const TrafficExperiment& experiment)
      : file_{file.string()},
        assignments_{parse(read_text_file(file), file_)},
        options_{options},
        experiment_{experiment},
        network_{experiment.network} {}

  LeftOut apply() {
    // A file for another topology is best refused for that.
    set("topology", [&] { return topology(); });
    LeftOut left_out;
    for (const auto& assignment : assignments_) {
      const Role role = role_of(assignment);
      if (role == Role::replaced) left_out.replaced.push_back(assignment.key);
      if (role == Role::unused) left_out.unused.push_back(assignment.key);
    }
    set_routers();
    set_traffic();
    set_run();
    return left_out;
  }

 private:
  /// The value for the first class of traffic. An error is blamed on the key that was read last.
  std::string_view read(std::string_view key) {
    const auto found = std::ranges::find(assignments_, key, &Assignment::key);
    if (found != assignments_.end()) {
      origin_ = found->origin;
      return items_of(found->value).front();
    }
    const auto value = default_of(key).value();
    origin_ = fmt::format("{}: {} (BookSim's default is {})", file_, key, value);
    return value;
  }

  std::int64_t integer(std::string_view key, std::int64_t least,
                       std::int64_t most = kLargestInteger) {
    return cli::parse_signed(read(key), least, most);
  }

  /// Gives an option the text that `translate` returns, unless the user has given it another.
  void set(std::string_view name, const auto& translate, const std::function<void()>& check = {}) {
    cli::Option& option = options_.at(name);
    if (options_.given(name) || !option.applies) return;
    try {
      option.parse(fmt::to_string(translate()));
      if (check) check();
    } catch (const BadInput& error) {
      throw BadInput{fmt::format("{}: {}. Change the file, or give --{}, which wins over it",
                                 origin_, error.what(), name)};
    }
    option.origin = origin_;
  }

  std::string topology() {
    const auto kind = read("topology");
    if (kind != "mesh" && kind != "torus") {
      throw BadInput{fmt::format("the RTL builds a mesh or a torus, but no {}", kind)};
    }
    const auto radix = integer("k", 1, Topology::kMaxNodes);
    const auto dims = integer("n", 1, hw::kMaxDims);
    if (kind == "mesh" && radix == 2) return fmt::format("hypercube:{}", dims);
    return fmt::format("{}:{}", kind, fmt::join(std::vector(dims, radix), "x"));
  }

  void set_routers() {
    set("routing", [&] { return routing_named(read("routing_function")); });
    set(
        "vcs", [&] { return read("num_vcs"); },
        [&] {
          NetworkConfig{
              .topology = network_.topology, .vcs = network_.vcs, .routing = network_.routing}
              .validate();
        });
    set(
        "vc-depth", [&] { return read("vc_buf_size"); },
        [&] { NetworkConfig{.vc_depth = network_.vc_depth}.validate(); });
    // BookSim folds a torus, which doubles the length of its links.
    const bool is_torus = network_.topology.kind() == Topology::Kind::torus;
    set("link-latency", [&] { return integer("use_noc_latency", 0, 1) == 1 && is_torus ? 1 : 0; });
  }

  void set_traffic() {
    set(
        "packet-flits", [&] { return one_packet_size(read("packet_size")); },
        [&] { NetworkConfig{.packet_flits = network_.packet_flits}.validate(); });
    set("load", [&] { return load(); });

    const bool user_chose_pattern = options_.given("pattern");
    set("pattern", [&] { return pattern_named(read("traffic")); });
    if (user_chose_pattern || experiment_.pattern != Pattern::hotspot) return;
    set("hotspot-fraction", [] { return 1; });
    set("hotspots", [&] { return hot_nodes(read("traffic")); });
  }

  double load() {
    const int flits =
        integer("injection_rate_uses_flits", 0, 1) == 1 ? 1 : network_.longest_packet();
    // To 12 digits, so that 0.1 packets of 3 flits are 0.3 flits.
    constexpr double kDigits = 1e12;
    const double rate = cli::Codec<double>::parse(read("injection_rate"));
    const double load = std::round(rate * flits * kDigits) / kDigits;
    if (load <= 1) return load;
    throw BadInput{
        fmt::format("that is {} flits per node per cycle, but a node sends 1 at most", load)};
  }

  void set_run() {
    set("seed", [&] { return read("seed"); });
    // With 0, BookSim would choose the warm-up as it goes.
    set("warmup", [&] {
      const auto period = integer("sample_period", 1);
      return integer("warmup_periods", 1) * period;
    });
    // BookSim's longest run. It may stop sooner, once its figures settle.
    set("cycles", [&] {
      const auto period = integer("sample_period", 1);
      const auto warmup_periods = integer("warmup_periods", 0);
      return (integer("max_samples", warmup_periods + 1) - warmup_periods) * period;
    });
  }

  std::string file_;
  std::vector<Assignment> assignments_;
  cli::Options& options_;
  const TrafficExperiment& experiment_;
  const NetworkConfig& network_;
  std::string origin_;
};

}  // namespace

LeftOut apply_config(const std::filesystem::path& file, cli::Options& options,
                     const TrafficExperiment& experiment) {
  return Translation{file, options, experiment}.apply();
}

}  // namespace wormfold::booksim
