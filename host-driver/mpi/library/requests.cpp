// Starting, completing and freeing requests (MPI 4.0, sections 3.7 and 3.9).
#include "operation.hpp"

namespace wormfold::mpi {
namespace {

using State = Request::State;
using wire::Command;

/// The requests of one wait or test.
class Batch {
 public:
  Batch(int count, MPI_Request* handles) : count_{count}, handles_{handles} {
    require_array(handles, count, "requests");
    for (int at = 0; at < count; ++at) static_cast<void>(state(at));
  }

  [[nodiscard]] int first(State wanted) const {
    for (int at = 0; at < count_; ++at) {
      if (state(at) == wanted) return at;
    }
    return MPI_UNDEFINED;
  }
  [[nodiscard]] bool has(State wanted) const { return first(wanted) != MPI_UNDEFINED; }
  [[nodiscard]] bool is_idle() const { return !has(State::running) && !has(State::ended); }

  Batch& poll() {
    ask(wire::Writer{Command::poll});
    return *this;
  }

  Batch& wait(Command how) {
    std::vector<wire::RequestId> ids;
    if (how == Command::wait_all || !has(State::ended)) {
      for (int at = 0; at < count_; ++at) {
        if (state(at) == State::running) ids.push_back(requests[handles_[at]].id);
      }
    }
    wait_for(how, ids);
    return *this;
  }

  /// Gives the position of the first that has ended, or MPI_UNDEFINED.
  void finish_one(int& index, MPI_Status* status) {
    index = first(State::ended);
    if (index == MPI_UNDEFINED) return empty(status);
    if (auto failure = finish(index, status)) throw std::move(*failure);
  }

  void finish_all(MPI_Status* statuses) {
    std::vector<int> all(count_);
    for (int at = 0; at < count_; ++at) all[at] = at;
    finish_each(all, statuses);
  }

  void finish_some(int& count, int* indices, MPI_Status* statuses) {
    require_array(indices, count_, "indices");
    std::vector<int> ended;
    for (int at = 0; at < count_; ++at) {
      if (state(at) != State::ended) continue;
      indices[ended.size()] = at;
      ended.push_back(at);
    }
    count = is_idle() ? MPI_UNDEFINED : static_cast<int>(ended.size());
    finish_each(ended, statuses);
  }

  static void empty(MPI_Status* status) {
    fill_status(status, kEmptyEnvelope);
    if (status != MPI_STATUS_IGNORE) status->MPI_ERROR = MPI_SUCCESS;
  }

 private:
  [[nodiscard]] State state(int at) const {
    return handles_[at] == MPI_REQUEST_NULL ? State::inactive : requests[handles_[at]].state;
  }

  std::optional<Failure> finish(int at, MPI_Status* status) {
    if (state(at) == State::inactive) {
      empty(status);
      return std::nullopt;
    }
    Request& request = requests[handles_[at]];
    auto failure = conclude(request, status);
    if (!request.persistent) requests.remove(handles_[at]);
    return failure;
  }

  /// The statuses get error codes only if some request has failed.
  void finish_each(const std::vector<int>& positions, MPI_Status* statuses) {
    std::optional<Failure> first_failure;
    std::vector<int> errors;
    for (const int at : positions) {
      auto failure =
          finish(at, statuses == MPI_STATUSES_IGNORE ? nullptr : statuses + errors.size());
      errors.push_back(failure ? failure->code : MPI_SUCCESS);
      if (!first_failure) first_failure = std::move(failure);
    }
    if (!first_failure) return;
    if (statuses != MPI_STATUSES_IGNORE) {
      for (const int error : errors) (statuses++)->MPI_ERROR = error;
    }
    first_failure->code = MPI_ERR_IN_STATUS;
    throw std::move(*first_failure);
  }

  int count_;
  MPI_Request* handles_;
};

void test_any(Batch batch, int& index, int& flag, MPI_Status* status) {
  index = MPI_UNDEFINED;
  flag = batch.poll().has(State::ended) || batch.is_idle();
  if (flag != 0) batch.finish_one(index, status);
}

void restart(MPI_Request handle) {
  const auto request = requests.share(handle);
  if (!request->persistent) fail(MPI_ERR_REQUEST, "the request is not persistent");
  if (request->state != State::inactive) fail(MPI_ERR_REQUEST, "the request is already active");
  start(request);
}

}  // namespace
}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return guarded(__func__, [&] {
    int index = 0;
    Batch{1, request}.wait(Command::wait_all).finish_one(index, status);
  });
}

int MPI_Waitany(int count, MPI_Request array_of_requests[], int* index, MPI_Status* status) {
  return guarded(__func__, [&] {
    Batch{count, array_of_requests}.wait(Command::wait_any).finish_one(out(index), status);
  });
}

int MPI_Waitall(int count, MPI_Request array_of_requests[], MPI_Status* statuses) {
  return guarded(__func__, [&] {
    Batch{count, array_of_requests}.wait(Command::wait_all).finish_all(statuses);
  });
}

int MPI_Waitsome(int incount, MPI_Request array_of_requests[], int* outcount, int indices[],
                 MPI_Status* statuses) {
  return guarded(__func__, [&] {
    Batch{incount, array_of_requests}
        .wait(Command::wait_any)
        .finish_some(out(outcount), indices, statuses);
  });
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  return guarded(__func__, [&] {
    int index = 0;
    test_any({1, request}, index, out(flag), status);
  });
}

int MPI_Testany(int count, MPI_Request array_of_requests[], int* index, int* flag,
                MPI_Status* status) {
  return guarded(__func__, [&] {
    test_any({count, array_of_requests}, out(index), out(flag), status);
  });
}

int MPI_Testall(int count, MPI_Request array_of_requests[], int* flag, MPI_Status* statuses) {
  return guarded(__func__, [&] {
    Batch batch{count, array_of_requests};
    out(flag) = !batch.poll().has(State::running);
    if (*flag != 0) batch.finish_all(statuses);
  });
}

int MPI_Testsome(int incount, MPI_Request array_of_requests[], int* outcount, int indices[],
                 MPI_Status* statuses) {
  return guarded(__func__, [&] {
    Batch{incount, array_of_requests}.poll().finish_some(out(outcount), indices, statuses);
  });
}

int MPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  return guarded(__func__, [&] {
    Batch batch{1, &request};
    out(flag) = !batch.poll().has(State::running);
    if (batch.is_idle()) Batch::empty(status);
    if (batch.has(State::ended)) fill_status(status, requests[request].envelope);
  });
}

int MPI_Start(MPI_Request* request) {
  return guarded(__func__, [&] { restart(out(request)); });
}

int MPI_Startall(int count, MPI_Request array_of_requests[]) {
  return guarded(__func__, [&] {
    require_array(array_of_requests, count, "requests");
    for (int at = 0; at < count; ++at) restart(array_of_requests[at]);
  });
}

int MPI_Request_free(MPI_Request* request) {
  return guarded(__func__, [&] {
    Request& freed = requests[out(request)];
    if (freed.operation.is_collective && freed.state != State::inactive) {
      fail(MPI_ERR_REQUEST, "a collective's request cannot be freed while it is active");
    }
    release_context_of(freed);
    requests.remove(*request);
  });
}
