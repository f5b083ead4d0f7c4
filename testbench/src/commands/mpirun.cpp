#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "wormfold/cli/command.hpp"
#include "wormfold/cli/common_options.hpp"
#include "wormfold/cli/table.hpp"
#include "wormfold/mpi_job.hpp"

namespace wormfold::cli {
namespace {

constexpr std::uint64_t kHertzPerMegahertz = 1'000'000;

/// The squarest mesh that holds this many ranks.
Topology mesh_for(int ranks) {
  auto columns = static_cast<int>(std::ceil(std::sqrt(ranks)));
  while (columns * ceil_div(ranks, columns) > Topology::kMaxNodes) ++columns;
  return Topology::mesh({columns, static_cast<int>(ceil_div(ranks, columns))});
}

std::string tables_of(const mpi::Profile& profile) {
  Table times{{"call", "calls", "mean cycles", "most cycles"}};
  for (const auto& [name, time] : profile.times) {
    if (time.total == 0) continue;
    times.add_row({name, std::to_string(time.calls),
                   std::to_string((time.total + time.calls / 2) / time.calls),
                   std::to_string(time.longest)});
  }
  Table paths{{"collective", "times", "algorithm", "why"}};
  for (const auto& [name, uses] : profile.paths) {
    for (const auto& use : uses) {
      paths.add_row({name, std::to_string(use.collectives), use.path.algorithm, use.path.reason});
    }
  }
  return times.text() + (profile.paths.empty() ? "" : "\n" + paths.text());
}

Fields fields_of(const mpi::Profile& profile) {
  Value::List calls;
  for (const auto& [name, time] : profile.times) {
    calls.emplace_back(Fields{{"call", name},
                              {"calls", time.calls},
                              {"cycles", time.total},
                              {"most_cycles", time.longest}});
  }
  Value::List collectives;
  for (const auto& [name, uses] : profile.paths) {
    for (const auto& use : uses) {
      collectives.emplace_back(Fields{{"call", name},
                                      {"times", use.collectives},
                                      {"algorithm", use.path.algorithm},
                                      {"offloaded", use.path.offloaded},
                                      {"reason", use.path.reason}});
    }
  }
  return {{"calls", std::move(calls)}, {"collectives", std::move(collectives)}};
}

class MpirunCommand : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"mpirun",
            "Run an MPI program with each rank on a node of the RTL network",
            {"wormfold mpirun -n 64 --topology mesh:8x8 build/bin/mpi-integrate",
             "wormfold mpirun -n 16 --algorithm software build/bin/mpi-conjugate-gradients"}};
  }

  [[nodiscard]] bool observable() const override { return true; }

  void declare(Options& options) override {
    options.heading("MPI");
    Option& ranks = options.add("ranks", ranks_, "how many; by default, one on each node", 1,
                                static_cast<int>(Topology::kMaxNodes));
    ranks.letter = 'n';
    ranks.parse = [parse = ranks.parse](std::string_view text) {
      if (text == "p") throw BadInput{"write -n in place of -np"};
      parse(text);
    };
    declare_nodes(options, run_);
    declare_algorithm(options, job_.driver);
    options.add("clock-mhz", megahertz_, "the network's clock, which the program's clocks follow",
                std::uint64_t{1}, std::uint64_t{1'000'000});
    options.add_output("profile", profile_, "FILE.json",
                       "write the profile here, and not to standard error");
    options.add("quiet", quiet_, "print no profile");
    options.exclusive({"profile", "quiet"});
    options.add({.name = "program",
                 .help = "built with wormfold-mpicc or wormfold-mpicxx",
                 .placeholder = "PROGRAM [ARGS]",
                 .form = Option::Form::trailing,
                 .parse = [this](std::string_view word) { job_.command.emplace_back(word); },
                 .show = [this] { return job_.command; }});

    declare_network(options, job_.network);
    declare_hosts(options, job_.driver);
    declare_limits(options, run_);
  }

  void run(Options& options, Result& result) override {
    run_.observer = result.observer;
    place_ranks(options);
    result.json_file = profile_;
    job_.cycles_per_second = megahertz_ * kHertzPerMegahertz;
    job_.output = result.prints_json ? STDERR_FILENO : STDOUT_FILENO;

    Simulation simulation{job_.network, job_.driver, run_};
    mpi::Job job{job_};
    std::optional<mpi::ProgramFailure> failure;
    std::exception_ptr other_error;
    try {
      simulation.run([&](Rank& rank) { job.serve(rank); });
      failure = job.late_failure();
    } catch (const mpi::ProgramFailure& thrown) {
      failure = thrown;
    } catch (const Disagreement& thrown) {
      failure.emplace(thrown.what(), 1);
    } catch (const Error&) {
      other_error = std::current_exception();
    }
    job.flush_output();

    const Report report = simulation.so_far();
    result.totals = {report.cycles, report.link_flits};
    result.fields = fields_of(job.profile());
    if (other_error) std::rethrow_exception(other_error);
    if (failure) {
      result.failure = failure->what();
      result.exit_status = failure->exit_status;
    } else if (!quiet_ && !profile_ && !result.prints_json) {
      fmt::print(stderr, "\nwormfold: {} {} on {} took {} cycles\n\n{}", job_.ranks,
                 job_.ranks == 1 ? "rank" : "ranks", job_.network.topology.name(), report.cycles,
                 tables_of(job.profile()));
    }
  }

 private:
  void place_ranks(Options& options) {
    Topology& topology = job_.network.topology;
    if (ranks_ && !options.given("topology") &&
        static_cast<std::size_t>(*ranks_) > topology.size()) {
      topology = mesh_for(*ranks_);
    }
    check_nodes(options, job_.network, run_);
    if (run_.nodes.empty()) {
      for (std::size_t node = 0; node < topology.size(); ++node)
        run_.nodes.push_back(node_at(node));
    }
    const int places = static_cast<int>(run_.nodes.size());
    job_.ranks = ranks_.emplace(ranks_.value_or(places));
    if (options.given("nodes") && job_.ranks != places) {
      options.refuse("ranks", fmt::format("--nodes names {} nodes, not {}", places, job_.ranks));
    }
    if (job_.ranks > places) {
      options.refuse("ranks", fmt::format("each rank needs a node, and there are only {} on {}",
                                          places, topology.name()));
    }
    run_.nodes.resize(job_.ranks);
  }

  mpi::JobConfig job_;
  RunOptions run_;
  std::optional<int> ranks_;
  std::uint64_t megahertz_ = job_.cycles_per_second / kHertzPerMegahertz;
  std::optional<std::filesystem::path> profile_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> make_mpirun_command() {
  return std::make_unique<MpirunCommand>();
}

}  // namespace wormfold::cli
