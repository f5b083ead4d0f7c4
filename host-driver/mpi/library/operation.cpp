#include "operation.hpp"

#include <algorithm>
#include <utility>

namespace wormfold::mpi {

Handles<Request, MPI_Request> requests{"request", MPI_ERR_REQUEST};

namespace {

using wire::Command;

/// Those that the simulator has not reported yet, even if the program has freed them.
std::map<wire::RequestId, std::shared_ptr<Request>> running;
wire::RequestId last_id = 0;
std::vector<int> persistent_contexts;
bool in_operator = false;

void require_tag(int tag) {
  if (tag < 0) fail(MPI_ERR_TAG, "the tag is %d; it must be 0 or more", tag);
}

std::size_t total_bytes(const std::vector<Buffer>& buffers) {
  std::size_t bytes = 0;
  for (const Buffer& buffer : buffers) {
    bytes += buffer.bytes();
    if (bytes > wire::kMaxBytes) {
      fail(MPI_ERR_COUNT, "one call may move at most %zu bytes (1 GiB) at a rank", wire::kMaxBytes);
    }
  }
  return bytes;
}

void require_allowed(const wire::Writer& command) {
  if (!link::on_main_thread()) {
    fail(MPI_ERR_OTHER, "only the thread that initialized MPI may call it (MPI_THREAD_FUNNELED)");
  }
  if (in_operator && command.bytes().front() != static_cast<std::byte>(Command::combine)) {
    fail(MPI_ERR_OTHER, "a reduction's operator must not communicate");
  }
}

/// `ask`, for a command that has nothing to give back if it is `instant`: it takes no cycles, so no
/// other rank can tell whether it was sent now or with the next one.
void send_command(const wire::Writer& command, bool instant) {
  require_allowed(command);
  if (!instant || !link::leave_note(command)) ask(command);
}

wire::Reader run_operator(wire::Reader question) {
  const Reducer& reducer = running.at(question.get<wire::RequestId>())->operation.reducer;
  const auto operands = question.rest();
  const auto right = operands.last(operands.size() / 2);
  in_operator = true;
  reducer.combine(operands.first(right.size()), right);
  in_operator = false;
  wire::Writer answer{Command::combined};
  answer.append(right.data(), right.size());
  return link::exchange(answer);
}

void deliver(wire::Reader& reply) {
  const auto completion = reply.get<wire::Completion>();
  const auto request = std::move(running.extract(completion.id).mapped());
  const Operation& operation = request->operation;
  request->state = Request::State::ended;
  const std::string_view problem = reply.text();
  if (completion.error != MPI_SUCCESS) {
    request->error = completion.error;
    request->error_text = problem;
  }

  std::span<const std::byte> data = reply.bytes();
  data = data.subspan(std::min(operation.skipped_bytes, data.size()));
  for (const Buffer& output : operation.outputs) data = output.unpack(data);

  request->envelope = operation.receives_from_nobody ? kEnvelopeOfNobody : kEmptyEnvelope;
  if (!operation.is_collective && !operation.receives.empty()) {
    request->envelope = completion.envelope;
    request->envelope.source -= operation.comm->first_peer();
  }
}

int context_of(const Request& request) {
  const Operation& operation = request.operation;
  if (request.private_context != kNoContext) return request.private_context;
  const bool is_made_of_messages = operation.is_collective && !operation.call;
  return is_made_of_messages ? operation.comm->side_context : operation.comm->context();
}

wire::Writer command_for(const Request& request, bool blocking) {
  const Operation& operation = request.operation;
  const Communicator& comm = *operation.comm;
  const bool counted = operation.is_collective && comm.rank == 0 && comm.comes_first();
  const wire::Start header{request.id, context_of(request),
                           blocking,   operation.is_collective,
                           counted,    operation.reducer.reduction()};
  const std::size_t input_bytes = total_bytes(operation.inputs);
  if (operation.is_collective) total_bytes(operation.outputs);

  const std::string_view name = request.call;
  wire::Writer command =
      operation.call
          ? wire::Writer{Command::collective, header,           name,
                         *operation.call,     operation.counts, operation.receive_counts}
          : wire::Writer{Command::transfer, header, name, operation.sends, operation.receives};
  std::byte* packed = command.extend(input_bytes);
  for (const Buffer& input : operation.inputs) {
    input.pack(packed);
    packed += input.bytes();
  }
  return command;
}

/// MPI_Request_free is local, so it does not wait for the other members.
void release_in_background(int context) {
  std::erase(persistent_contexts, context);
  ask(wire::Writer{Command::release, wire::Release{.context = context, .blocking = false}});
}

}  // namespace

Operation::Operation(std::shared_ptr<Communicator> communicator) : comm{std::move(communicator)} {}
Operation::Operation(Operation&& other) noexcept = default;
Operation::~Operation() = default;

void Operation::send(const Buffer& data, int destination, int tag, bool synchronous) {
  require_tag(tag);
  if (destination == MPI_PROC_NULL) return;
  comm->require_peer(destination, "destination");
  sends.push_back({comm->first_peer() + destination, tag, data.bytes(), synchronous});
  inputs.push_back(data);
}

void Operation::receive(const Buffer& data, int source, int tag) {
  const int peer = source_in_context(*comm, source, tag);
  receives_from_nobody = peer == MPI_PROC_NULL;
  if (receives_from_nobody) return;
  receives.push_back({peer, tag, std::min(data.bytes(), wire::kMaxBytes)});
  outputs.push_back(data);
}

int source_in_context(const Communicator& comm, int source, int tag) {
  if (tag != MPI_ANY_TAG) require_tag(tag);
  if (source == MPI_ANY_SOURCE || source == MPI_PROC_NULL) return source;
  comm.require_peer(source, "source");
  return comm.first_peer() + source;
}

wire::Reader ask(const wire::Writer& command) {
  require_allowed(command);
  wire::Reader reply = link::exchange(command);
  auto kind = reply.get<wire::Reply>();
  for (; kind == wire::Reply::combine; kind = reply.get<wire::Reply>()) {
    reply = run_operator(std::move(reply));
  }
  if (kind == wire::Reply::refused) throw Failure{reply.get<int>(), std::string{reply.text()}};
  for (auto ended = reply.get<std::size_t>(); ended > 0; --ended) deliver(reply);
  return reply;
}

void start(const std::shared_ptr<Request>& request, bool blocking) {
  request->id = ++last_id;
  const wire::Writer command = command_for(*request, blocking);
  request->state = Request::State::running;
  running.emplace(request->id, request);
  try {
    const Operation& operation = request->operation;
    send_command(command, !blocking && !operation.call && operation.sends.empty());
  } catch (const Failure&) {
    request->state = Request::State::inactive;
    running.erase(request->id);
    throw;
  }
}

void wait_for(Command how, const std::vector<wire::RequestId>& ids) {
  send_command(wire::Writer{how, ids}, running.empty());
}

void fill_status(MPI_Status* status, const wire::Envelope& envelope) {
  if (status == MPI_STATUS_IGNORE) return;
  status->MPI_SOURCE = envelope.source;
  status->MPI_TAG = envelope.tag;
  status->wormfold_bytes = envelope.bytes;
}

std::optional<Failure> conclude(Request& request, MPI_Status* status) {
  request.state = Request::State::inactive;
  fill_status(status, request.envelope);
  const int error = std::exchange(request.error, MPI_SUCCESS);
  if (error == MPI_SUCCESS) return std::nullopt;
  const Communicator& comm = *request.operation.comm;
  return Failure{error, request.error_text, comm.handle, comm.error_handler};
}

void run(Operation operation, MPI_Status* status) {
  const auto request = std::make_shared<Request>(Request{std::move(operation)});
  start(request, true);
  if (auto failure = conclude(*request, status)) throw std::move(*failure);
}

void start_nonblocking(Operation operation, MPI_Request* request) {
  out(request) = MPI_REQUEST_NULL;
  auto started = std::make_shared<Request>(Request{std::move(operation)});
  start(started);
  *request = requests.add_shared(std::move(started));
}

void make_persistent(Operation operation, MPI_Request* request) {
  out(request) = MPI_REQUEST_NULL;
  const int context = operation.is_collective ? operation.comm->new_context() : kNoContext;
  if (context != kNoContext) persistent_contexts.push_back(context);
  *request = requests.add({std::move(operation), true, context});
}

void release_context_of(Request& request) {
  if (request.private_context != kNoContext) release_in_background(request.private_context);
}

void release_persistent_contexts() {
  while (!persistent_contexts.empty()) release_in_background(persistent_contexts.back());
}

}  // namespace wormfold::mpi
