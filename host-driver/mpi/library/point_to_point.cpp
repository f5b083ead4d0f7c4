// Sends, receives and probes (MPI 4.0, chapter 3). The driver does the matching.
#include "operation.hpp"

namespace wormfold::mpi {
namespace {

constexpr bool kSynchronous = true;

Operation send(const Buffer& data, int dest, int tag, MPI_Comm comm, bool synchronous = false) {
  Operation operation{communicators.share(comm)};
  operation.send(data, dest, tag, synchronous);
  return operation;
}

Operation receive(const Buffer& data, int source, int tag, MPI_Comm comm) {
  Operation operation{communicators.share(comm)};
  operation.receive(data, source, tag);
  return operation;
}

/// The buffers may be the same, since what is sent is packed before anything arrives.
Operation send_receive(const Buffer& in, int dest, int sendtag, const Buffer& out, int source,
                       int recvtag, MPI_Comm comm) {
  Operation operation = send(in, dest, sendtag, comm);
  operation.receive(out, source, recvtag);
  return operation;
}

/// What a probe finds, with its source as a rank of the context.
std::optional<wire::Message> probe(int source, int tag, MPI_Comm comm, MPI_Status* status,
                                   bool blocking, bool reserves = false) {
  Communicator& communicator = communicators[comm];
  const int peer = source_in_context(communicator, source, tag);
  if (peer == MPI_PROC_NULL) {
    fill_status(status, kEnvelopeOfNobody);
    return wire::Message{peer};
  }
  const wire::Probe asked{communicator.context(), peer, tag, blocking, reserves};
  const auto found =
      ask(wire::Writer{wire::Command::probe, asked}).get<std::optional<wire::Message>>();
  if (found)
    fill_status(status, {found->peer - communicator.first_peer(), found->tag, found->bytes});
  return found;
}

struct Matched {
  std::shared_ptr<Communicator> comm;
  wire::Message message;
};

Handles<Matched, MPI_Message> matched_messages = [] {
  Handles<Matched, MPI_Message> table{"message", MPI_ERR_REQUEST};
  table.add({});  // MPI_MESSAGE_NO_PROC
  return table;
}();

bool matched_probe(int source, int tag, MPI_Comm comm, MPI_Message& message, MPI_Status* status,
                   bool blocking) {
  const auto found = probe(source, tag, comm, status, blocking, true);
  if (!found) return false;
  message = source == MPI_PROC_NULL ? MPI_MESSAGE_NO_PROC
                                    : matched_messages.add({communicators.share(comm), *found});
  return true;
}

Operation receive_matched(const Buffer& data, MPI_Message& handle) {
  if (handle == MPI_MESSAGE_NO_PROC) {
    handle = MPI_MESSAGE_NULL;
    return receive(data, MPI_PROC_NULL, 0, MPI_COMM_SELF);
  }
  const auto [comm, message] = matched_messages[handle];
  matched_messages.remove(handle);
  Operation operation{comm};
  operation.receive(data, message.peer - comm->first_peer(), message.tag);
  operation.receives.front().reservation = message.reservation;
  return operation;
}

}  // namespace
}  // namespace wormfold::mpi

using namespace wormfold::mpi;

/// The blocking, nonblocking and persistent calls of one send mode.
#define WORMFOLD_SEND(Blocking, Nonblocking, synchronous)                                     \
  int Blocking(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,          \
               MPI_Comm comm) {                                                               \
    return guarded(__func__, comm, [&] {                                                      \
      run(send({buf, count, datatype}, dest, tag, comm, synchronous));                        \
    });                                                                                       \
  }                                                                                           \
  int Nonblocking(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,       \
                  MPI_Comm comm, MPI_Request* request) {                                      \
    return guarded(__func__, comm, [&] {                                                      \
      start_nonblocking(send({buf, count, datatype}, dest, tag, comm, synchronous), request); \
    });                                                                                       \
  }                                                                                           \
  int Blocking##_init(const void* buf, int count, MPI_Datatype datatype, int dest, int tag,   \
                      MPI_Comm comm, MPI_Request* request) {                                  \
    return guarded(__func__, comm, [&] {                                                      \
      make_persistent(send({buf, count, datatype}, dest, tag, comm, synchronous), request);   \
    });                                                                                       \
  }

WORMFOLD_SEND(MPI_Send, MPI_Isend, !kSynchronous)
WORMFOLD_SEND(MPI_Ssend, MPI_Issend, kSynchronous)
WORMFOLD_SEND(MPI_Rsend, MPI_Irsend, !kSynchronous)

int MPI_Recv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  return guarded(__func__, comm, [&] {
    run(receive({buf, count, datatype}, source, tag, comm), status);
  });
}

int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  return guarded(__func__, comm, [&] {
    start_nonblocking(receive({buf, count, datatype}, source, tag, comm), request);
  });
}

int MPI_Recv_init(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  return guarded(__func__, comm, [&] {
    make_persistent(receive({buf, count, datatype}, source, tag, comm), request);
  });
}

int MPI_Sendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                 MPI_Comm comm, MPI_Status* status) {
  return guarded(__func__, comm, [&] {
    run(send_receive({sendbuf, sendcount, sendtype}, dest, sendtag, {recvbuf, recvcount, recvtype},
                     source, recvtag, comm),
        status);
  });
}

int MPI_Isendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                  void* recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                  MPI_Comm comm, MPI_Request* request) {
  return guarded(__func__, comm, [&] {
    start_nonblocking(send_receive({sendbuf, sendcount, sendtype}, dest, sendtag,
                                   {recvbuf, recvcount, recvtype}, source, recvtag, comm),
                      request);
  });
}

int MPI_Sendrecv_replace(void* buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                         int source, int recvtag, MPI_Comm comm, MPI_Status* status) {
  return guarded(__func__, comm, [&] {
    const Buffer data{buf, count, datatype};
    run(send_receive(data, dest, sendtag, data, source, recvtag, comm), status);
  });
}

int MPI_Isendrecv_replace(void* buf, int count, MPI_Datatype datatype, int dest, int sendtag,
                          int source, int recvtag, MPI_Comm comm, MPI_Request* request) {
  return guarded(__func__, comm, [&] {
    const Buffer data{buf, count, datatype};
    start_nonblocking(send_receive(data, dest, sendtag, data, source, recvtag, comm), request);
  });
}

int MPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status* status) {
  return guarded(__func__, comm, [&] { probe(source, tag, comm, status, true); });
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  return guarded(__func__, comm,
                 [&] { out(flag) = probe(source, tag, comm, status, false).has_value(); });
}

int MPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  return guarded(__func__, comm,
                 [&] { matched_probe(source, tag, comm, out(message), status, true); });
}

int MPI_Improbe(int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                MPI_Status* status) {
  return guarded(__func__, comm, [&] {
    out(flag) = matched_probe(source, tag, comm, out(message), status, false);
  });
}

int MPI_Mrecv(void* buf, int count, MPI_Datatype datatype, MPI_Message* message,
              MPI_Status* status) {
  return guarded(__func__, [&] {
    run(receive_matched({buf, count, datatype}, out(message)), status);
  });
}

int MPI_Imrecv(void* buf, int count, MPI_Datatype datatype, MPI_Message* message,
               MPI_Request* request) {
  return guarded(__func__, [&] {
    start_nonblocking(receive_matched({buf, count, datatype}, out(message)), request);
  });
}
