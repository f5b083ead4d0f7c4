#include "wormfold/stress.hpp"

#include <fmt/core.h>

#include <iterator>
#include <sstream>

#include "wormfold/cli/command.hpp"
#include "wormfold/cli/common_options.hpp"

namespace wormfold::cli {
namespace {

class StressCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {
        "stress",
        "Run random groups, collectives and messages on random networks, all checked",
        {"wormfold stress --runs 50", "wormfold stress --runs 20 --topology torus:4x4 --seed 7"}};
  }

  [[nodiscard]] bool observable() const override { return true; }

  void declare(Options& options) override {
    options.add("runs", runs_, "each has the next seed", std::uint64_t{1}, std::uint64_t{1} << 32);
    declare_network(options, setup_.network);
    declare_hosts(options, setup_.driver);
    declare_protocols(options, setup_.driver);
    declare_limits(options, setup_.run);
    options.add("background", setup_.background_load, "flits per node per cycle of uniform traffic",
                0.0, 1.0);
    for (const char* name :
         {"topology", "dimension-order", "packet-flits", "link-latency", "link-cycles-per-flit",
          "host-full-duplex", "host-startup", "host-combine", "bytes-to-push", "stall-rate",
          "background", "link-error-rate", "link-retry", "drop-rate", "datagram-bytes"}) {
      Option& option = options.at(name);
      option.help += "; random unless given";
      option.show = [&option, show = option.show] {
        return option.origin.empty() ? Value() : show();
      };
    }
  }

  void run(Options& options, Result& result) override {
    for (const auto* name : {"dimension-order", "dead-link"}) {
      if (options.given(name) && !options.given("topology")) {
        options.refuse(name, "it needs --topology, which is otherwise random");
      }
    }
    const auto fixed = fixed_options(options);
    const auto topology =
        options.given("topology") ? std::optional{setup_.network.topology} : std::nullopt;
    NetworkConfig hardware = setup_.network;
    const std::uint64_t first_seed = hardware.seed;
    StressCounts counts;
    for (std::uint64_t run = 0; run < runs_; ++run, ++hardware.seed) {
      setup_ = random_setup(hardware, topology);
      for (const auto& [option, value] : fixed) option->parse(value);
      setup_.run.observer = result.observer;
      const StressSetup setup = setup_;
      setup_.network.seed = first_seed;
      try {
        stress(setup, counts, result.totals);
      } catch (const Mismatch& error) {
        fail(error, setup, fixed, result);
      } catch (const Deadlock& error) {
        fail(error, setup, fixed, result);
      } catch (const CycleLimit& error) {
        fail(error, setup, fixed, result);
      }
    }
    result.figure("runs", "runs passed", runs_);
    result.figure("groups", "groups", counts.groups);
    result.figure("collectives", "collectives", counts.collectives);
    result.figure("offloaded", "offloaded", counts.offloaded);
    result.figure("out_of_channels", "out of channels", counts.out_of_channels);
    result.figure("disagreements", "disagreements", counts.disagreements);
    result.figure("messages", "messages", counts.messages);
    result.figure("protocol_broadcasts", "by a protocol", counts.by_protocol);
    result.figure("dropped_datagrams", "datagrams dropped", counts.protocol.dropped);
    result.figure("lost_datagrams", "datagrams lost", counts.protocol.lost_datagrams);
    result.figure("repairs", "repairs", counts.protocol.repairs);
    result.figure("link_errors", "link errors", counts.link_errors);
  }

 private:
  /// The options that the user gave for every run, and their values.
  using Fixed = std::vector<std::pair<const Option*, std::string>>;

  static Fixed fixed_options(Options& options) {
    Fixed fixed;
    for (const Option& option : options.all()) {
      const bool of_the_command = option.name == "seed" ||
                                  option.heading == options.at("runs").heading ||
                                  option.heading == "Observing";
      if (option.origin.empty() || of_the_command) continue;
      const Value value = option.show();
      fixed.emplace_back(&option, option.form == Option::Form::flag ? value.json() : value.text());
    }
    return fixed;
  }

  template <typename Failure>
  [[noreturn]] static void fail(const Failure& error, const StressSetup& setup, const Fixed& fixed,
                                Result& result) {
    auto command = fmt::format("wormfold stress --runs 1 --seed {}", setup.network.seed);
    for (const auto& [option, value] : fixed) {
      command += option->form == Option::Form::flag
                     ? fmt::format(" --{}{}", parse_bool(value) ? "" : "no-", option->name)
                     : fmt::format(" --{} {}", option->name, value);
    }
    result.fields.push_back({"repeat", command});
    std::istringstream words{command.substr(command.find(' '))};
    result.arguments.assign(std::istream_iterator<std::string>{words}, {});
    throw Failure{fmt::format("{}\nThe network was {}. To repeat this run: {}", error.what(),
                              setup.network.topology.name(), command)};
  }

  StressSetup setup_;
  std::uint64_t runs_ = 100;
};

}  // namespace

std::unique_ptr<Command> make_stress_command() {
  return std::make_unique<StressCommand>();
}

}  // namespace wormfold::cli
