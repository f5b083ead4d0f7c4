#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "protocol.hpp"
#include "shared.hpp"

namespace wormfold::mpi {

/// One rank's commands, turned into calls of the driver.
class Calls {
 public:
  /// Runs the program's own operator for a request, in the rank's process.
  using RunOperator =
      std::function<void(wire::RequestId, std::span<const std::byte>, std::span<std::byte>)>;

  Calls(Shared& shared, Rank& rank, RunOperator run_operator);

  /// Carries out a command, and gives the reply.
  wire::Writer execute(wire::Command command, wire::Reader arguments);
  /// The same for one that has no reply.
  void execute_note(wire::Reader note);

 private:
  /// One MPI request, with the buffers that the driver works on.
  struct Pending {
    /// The first of `requests` that has not ended, or null.
    const Request* unfinished();

    std::string name;
    wire::Start header;
    /// The command, which ends with the input.
    wire::Reader arguments;
    Call call{};
    /// Why it was never offered to the routers, or not run as asked.
    std::string reason{};

    std::vector<wire::Message> receives{};
    std::unique_ptr<std::byte[]> memory{};
    std::span<std::byte> output{};
    bool output_wanted = true;

    /// One collective, or the receives and then the sends.
    std::vector<Request> requests{};
    std::size_t requests_ended = 0;
    bool is_transfer = false;
  };

  /// Whether requests may have ended meanwhile.
  bool dispatch(wire::Command command, wire::Reader arguments, wire::Writer& result);
  bool start(wire::Command command, wire::Reader arguments);
  void start_transfer(Pending& pending);
  void start_collective(Pending& pending);
  std::string algorithm_for(Pending& pending);

  void wait(Pending& pending);
  void wait_any(const std::vector<wire::RequestId>& ids);
  void finalize();
  std::optional<wire::Message> probe(const wire::Probe& asked);
  void split(wire::Reader& arguments, wire::Writer& result);
  void release(const wire::Release& release);

  void report_ended(wire::Writer& reply);
  void report(Pending& pending, wire::Writer& reply);
  void fold(Pending& pending);

  Shared& shared_;
  Rank& rank_;
  RunOperator run_operator_;
  std::map<int, Communicator> contexts_;
  std::map<wire::RequestId, Pending> pending_;
  /// Those that may have ended since the last report.
  std::set<wire::RequestId> advanced_;
  std::vector<Request> retirements_;
};

}  // namespace wormfold::mpi
