// Every communication is described once, as an Operation. Blocking, nonblocking and persistent
// calls differ only in when they start it and wait for it.
#pragma once

#include <optional>

#include "communicator.hpp"
#include "link.hpp"
#include "operators.hpp"

namespace wormfold::mpi {

/// Either one collective of the driver, or a set of messages.
struct Operation {
  explicit Operation(std::shared_ptr<Communicator> communicator);
  Operation(Operation&& other) noexcept;
  ~Operation();

  /// These check the peer and the tag, and add nothing for MPI_PROC_NULL.
  void send(const Buffer& data, int destination, int tag, bool synchronous = false);
  void receive(const Buffer& data, int source, int tag);

  std::shared_ptr<Communicator> comm;
  bool is_collective = false;
  /// Packed one after another.
  std::vector<Buffer> inputs;
  std::vector<Buffer> outputs;
  /// Bytes of the result that come before this rank's outputs.
  std::size_t skipped_bytes = 0;
  Reducer reducer;

  std::optional<wire::CollectiveCall> call;
  std::vector<std::size_t> counts;
  std::vector<std::size_t> receive_counts;

  std::vector<wire::Message> sends;
  std::vector<wire::Message> receives;
  bool receives_from_nobody = false;
};

struct Request {
  enum class State { inactive, running, ended };

  Operation operation;
  bool persistent = false;
  /// Of a persistent collective: ranks may start those in different orders.
  int private_context = kNoContext;
  /// The function that made it, which is the one that the profile names.
  std::string call = link::seat().call;

  State state = State::inactive;
  wire::RequestId id = 0;
  wire::Envelope envelope{};
  int error = MPI_SUCCESS;
  std::string error_text{};
};

extern Handles<Request, MPI_Request> requests;

/// Sends a command and gives its own part of the reply. On the way it runs the program's operators,
/// and delivers the results of all requests that have ended.
wire::Reader ask(const wire::Writer& command);

void start(const std::shared_ptr<Request>& request, bool blocking = false);
/// `how` is wait_all or wait_any.
void wait_for(wire::Command how, const std::vector<wire::RequestId>& ids);
/// Makes a request inactive, fills in its status, and gives its error if it had one.
std::optional<Failure> conclude(Request& request, MPI_Status* status);

void run(Operation operation, MPI_Status* status = MPI_STATUS_IGNORE);
void start_nonblocking(Operation operation, MPI_Request* request);
void make_persistent(Operation operation, MPI_Request* request);

void release_context_of(Request& request);
/// Of the persistent collectives that the program never freed.
void release_persistent_contexts();

inline constexpr wire::Envelope kEmptyEnvelope{MPI_ANY_SOURCE, MPI_ANY_TAG, 0};
inline constexpr wire::Envelope kEnvelopeOfNobody{MPI_PROC_NULL, MPI_ANY_TAG, 0};

void fill_status(MPI_Status* status, const wire::Envelope& envelope);
/// A receive's or a probe's source, checked together with its tag, as a rank of the context.
int source_in_context(const Communicator& comm, int source, int tag);

}  // namespace wormfold::mpi
