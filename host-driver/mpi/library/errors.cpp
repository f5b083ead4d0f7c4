// Error handlers, classes and strings (MPI 4.0, sections 9.3 to 9.5).
#include "errors.hpp"

#include <cstdarg>
#include <cstdio>
#include <new>

#include "communicator.hpp"
#include "link.hpp"

namespace wormfold::mpi {

Phase phase = Phase::before_init;
int last_used_code = MPI_ERR_LASTCODE;

namespace {

/// In the order of their values.
constexpr const char* kClasses[] = {
    "MPI_SUCCESS: no error",
    "MPI_ERR_BUFFER: invalid buffer",
    "MPI_ERR_COUNT: invalid count",
    "MPI_ERR_TYPE: invalid datatype",
    "MPI_ERR_TAG: invalid tag",
    "MPI_ERR_COMM: invalid communicator",
    "MPI_ERR_RANK: invalid rank",
    "MPI_ERR_REQUEST: invalid request",
    "MPI_ERR_ROOT: invalid root",
    "MPI_ERR_GROUP: invalid group",
    "MPI_ERR_OP: invalid operator",
    "MPI_ERR_TOPOLOGY: invalid topology",
    "MPI_ERR_DIMS: invalid dimensions",
    "MPI_ERR_ARG: invalid argument",
    "MPI_ERR_UNKNOWN: unknown error",
    "MPI_ERR_TRUNCATE: message truncated",
    "MPI_ERR_OTHER: error of no other class",
    "MPI_ERR_INTERN: internal error",
    "MPI_ERR_PENDING: request still pending",
    "MPI_ERR_IN_STATUS: error code is in a status",
    "MPI_ERR_KEYVAL: invalid attribute key",
    "MPI_ERR_NO_MEM: out of memory",
    "MPI_ERR_INFO: invalid info object",
    "MPI_ERR_INFO_KEY: invalid info key",
    "MPI_ERR_INFO_VALUE: invalid info value",
    "MPI_ERR_INFO_NOKEY: no such info key",
    "MPI_ERR_NOT_SAME: collective calls do not match",
    "MPI_ERR_UNSUPPORTED_OPERATION: unsupported operation",
    "MPI_ERR_VALUE_TOO_LARGE: value too large for its result",
    "MPI_ERR_PROC_ABORTED: a peer has aborted",
    "MPI_ERR_BASE: invalid base address",
    "MPI_ERR_SIZE: invalid size",
    "MPI_ERR_DISP: invalid displacement",
    "MPI_ERR_ASSERT: invalid assertion",
    "MPI_ERR_LOCKTYPE: invalid lock type",
    "MPI_ERR_WIN: invalid window",
    "MPI_ERR_RMA_ATTACH: memory cannot be attached",
    "MPI_ERR_RMA_CONFLICT: conflicting accesses to a window",
    "MPI_ERR_RMA_FLAVOR: wrong kind of window",
    "MPI_ERR_RMA_RANGE: access outside the window",
    "MPI_ERR_RMA_SHARED: memory cannot be shared",
    "MPI_ERR_RMA_SYNC: wrong synchronization of a window",
    "MPI_ERR_FILE: invalid file handle",
    "MPI_ERR_ACCESS: permission denied",
    "MPI_ERR_AMODE: invalid access mode",
    "MPI_ERR_BAD_FILE: invalid file name",
    "MPI_ERR_CONVERSION: data conversion failed",
    "MPI_ERR_DUP_DATAREP: data representation already defined",
    "MPI_ERR_UNSUPPORTED_DATAREP: unsupported data representation",
    "MPI_ERR_FILE_EXISTS: file exists",
    "MPI_ERR_FILE_IN_USE: file in use",
    "MPI_ERR_NO_SUCH_FILE: no such file",
    "MPI_ERR_NO_SPACE: out of space",
    "MPI_ERR_QUOTA: quota exceeded",
    "MPI_ERR_READ_ONLY: file is read-only",
    "MPI_ERR_IO: input or output failed",
    "MPI_ERR_NAME: unknown service name",
    "MPI_ERR_PORT: invalid port",
    "MPI_ERR_SERVICE: service was not published",
    "MPI_ERR_SPAWN: processes could not be spawned",
    "MPI_ERR_SESSION: invalid session",
    "MPI_ERR_LASTCODE: last predefined error code",
};
static_assert(std::size(kClasses) == MPI_ERR_LASTCODE + 1);

struct AddedCode {
  int error_class;
  std::string text;
};
std::vector<AddedCode> added_codes;

AddedCode& added_code(int code) {
  if (code <= MPI_ERR_LASTCODE || code > last_used_code) {
    fail(MPI_ERR_ARG, "%d is not an error code that the program added", code);
  }
  return added_codes[code - MPI_ERR_LASTCODE - 1];
}

bool is_predefined(int code) {
  return code >= 0 && code <= MPI_ERR_LASTCODE;
}

int add_code(int error_class) {
  added_codes.push_back({error_class, {}});
  return ++last_used_code;
}

struct ErrorHandler {
  MPI_Comm_errhandler_function* function;
};

/// None is ever removed, since communicators go on using those that the program has freed.
Handles<ErrorHandler, MPI_Errhandler> handlers = [] {
  Handles<ErrorHandler, MPI_Errhandler> table{"error handler", MPI_ERR_ARG};
  while (table.add({nullptr}) != MPI_ERRORS_ABORT) continue;
  return table;
}();

int raise(const char* name, MPI_Comm comm, Failure failure) {
  if (failure.handler == MPI_ERRHANDLER_NULL) {
    failure.communicator = communicators.has(comm) ? comm : MPI_COMM_SELF;
    failure.handler = phase == Phase::running ? communicators[failure.communicator].error_handler
                                              : MPI_ERRORS_ARE_FATAL;
  }
  const int code = failure.code;
  if (auto* function = handlers[failure.handler].function) {
    function(&failure.communicator, &failure.code);
  } else if (failure.handler != MPI_ERRORS_RETURN) {
    const std::string_view about = is_predefined(code) ? kClasses[code] : "an added error class";
    std::string text = "failed in ";
    text.append(name).append(" with ").append(about.substr(0, about.find(':')));
    link::abort_job(1, text.append(": ").append(failure.text));
  }
  return code;
}

int attempt(const char* name, MPI_Comm comm, Body body) {
  Failure failure{};
  try {
    const link::CallScope scope{name};
    body();
    return MPI_SUCCESS;
  } catch (Failure& thrown) {
    failure = std::move(thrown);
  } catch (const std::bad_alloc&) {
    failure = {MPI_ERR_NO_MEM, "out of memory"};
  }
  return raise(name, comm, std::move(failure));
}

}  // namespace

void fail(int code, const char* format, ...) {
  char text[MPI_MAX_ERROR_STRING];
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  throw Failure{code, text};
}

void require_count(long long count, const char* what) {
  if (count < 0) fail(MPI_ERR_COUNT, "the %s is %lld; it must be 0 or more", what, count);
}

void require_array(const void* array, long long length, const char* what) {
  if (length < 0) fail(MPI_ERR_ARG, "the number of %s is %lld; it must be 0 or more", what, length);
  if (length > 0 && array == nullptr) fail(MPI_ERR_ARG, "the array of %s is null", what);
}

std::string_view text_of(const char* text) {
  if (text == nullptr) fail(MPI_ERR_ARG, "a string is null");
  return text;
}

int copy_text(std::string_view text, char* target, std::size_t capacity) {
  const std::size_t length = text.copy(&out(target), capacity - 1);
  target[length] = '\0';
  return static_cast<int>(length);
}

int guarded(const char* name, MPI_Comm comm, Body body) {
  if (phase == Phase::running) return attempt(name, comm, body);
  const char* when =
      phase == Phase::finalized ? "MPI_Finalize has been called" : "MPI_Init has not been called";
  return raise(name, comm, {MPI_ERR_OTHER, when});
}

int guarded(const char* name, Body body) {
  return guarded(name, MPI_COMM_SELF, body);
}

int guarded_in_any_phase(const char* name, Body body) {
  return attempt(name, MPI_COMM_SELF, body);
}

}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Comm_create_errhandler(MPI_Comm_errhandler_function* function, MPI_Errhandler* errhandler) {
  return guarded(__func__, [&] {
    if (function == nullptr) fail(MPI_ERR_ARG, "the handler's function is null");
    out(errhandler) = handlers.add({function});
  });
}

int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler errhandler) {
  return guarded(__func__, comm, [&] {
    handlers.require(errhandler);
    communicators[comm].error_handler = errhandler;
  });
}

int MPI_Comm_get_errhandler(MPI_Comm comm, MPI_Errhandler* errhandler) {
  return guarded(__func__, comm, [&] { out(errhandler) = communicators[comm].error_handler; });
}

int MPI_Comm_call_errhandler(MPI_Comm comm, int errorcode) {
  const int problem = guarded(__func__, comm, [&] { communicators.require(comm); });
  if (problem == MPI_SUCCESS) raise(__func__, comm, {errorcode, "the program raised it"});
  return problem;
}

int MPI_Errhandler_free(MPI_Errhandler* errhandler) {
  return guarded_in_any_phase(__func__, [&] {
    handlers.require(out(errhandler));
    *errhandler = MPI_ERRHANDLER_NULL;
  });
}

int MPI_Error_class(int errorcode, int* errorclass) {
  return guarded_in_any_phase(__func__, [&] {
    out(errorclass) = is_predefined(errorcode) ? errorcode : added_code(errorcode).error_class;
  });
}

int MPI_Error_string(int errorcode, char* string, int* resultlen) {
  return guarded_in_any_phase(__func__, [&] {
    const char* text =
        is_predefined(errorcode) ? kClasses[errorcode] : added_code(errorcode).text.c_str();
    out(resultlen) = copy_text(text, string, MPI_MAX_ERROR_STRING);
  });
}

int MPI_Add_error_class(int* errorclass) {
  return guarded(__func__, [&] { out(errorclass) = add_code(last_used_code + 1); });
}

int MPI_Add_error_code(int errorclass, int* errorcode) {
  return guarded(__func__, [&] {
    if (!is_predefined(errorclass) && added_code(errorclass).error_class != errorclass) {
      fail(MPI_ERR_ARG, "%d is an error code, not a class", errorclass);
    }
    out(errorcode) = add_code(errorclass);
  });
}

int MPI_Add_error_string(int errorcode, const char* string) {
  return guarded(__func__, [&] { added_code(errorcode).text = text_of(string); });
}
