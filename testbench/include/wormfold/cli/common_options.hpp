// The groups of options that commands share. Each starts its own section of --help, and takes its
// defaults from the variable that it is given.
#pragma once

#include "wormfold/call.hpp"
#include "wormfold/cli/options.hpp"
#include "wormfold/driver_config.hpp"
#include "wormfold/network_config.hpp"
#include "wormfold/simulation.hpp"

namespace wormfold::cli {

/// --topology and the rest of NetworkConfig, --seed included.
void declare_network(Options& options, NetworkConfig& network);
/// --host-startup, --host-combine, --bytes-to-push and --pushed-buffer-bytes.
void declare_hosts(Options& options, DriverConfig& driver);
/// --max-cycles and --stall-rate.
void declare_limits(Options& options, RunOptions& run);

// These join the present section.

/// --nodes and --placement.
void declare_nodes(Options& options, RunOptions& run);
/// --algorithm and --reproducible.
void declare_algorithm(Options& options, DriverConfig& driver);
/// --drop-rate and --datagram-bytes.
void declare_protocols(Options& options, DriverConfig& driver);
/// The collective's name, which is positional, and --dtype, --op, --root and --shift.
void declare_call(Options& options, Call& call);

/// Turns a placement into nodes, and refuses nodes that repeat or lie outside the network.
void check_nodes(const Options& options, const NetworkConfig& network, RunOptions& run);
/// Refuses the options of `declare_protocols` unless a broadcast protocol will run.
void check_protocols(Options& options, bool any_runs);
/// The call's count for this size. Throws BadInput unless it is whole.
std::size_t elements_in(Bytes size, const Call& call);
/// Refuses those options of `declare_call` that the collective has no use for, or that do not fit a
/// group of `ranks`.
void check_call(Options& options, Call& call, int ranks);

}  // namespace wormfold::cli
