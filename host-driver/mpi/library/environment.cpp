// Starting and ending, inquiries and memory (MPI 4.0, chapters 9 and 11), and info objects
// (chapter 10).
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "link.hpp"
#include "operation.hpp"

namespace wormfold::mpi {
namespace {

int thread_level = MPI_THREAD_SINGLE;

void initialize(int required_level) {
  if (phase != Phase::before_init) fail(MPI_ERR_OTHER, "MPI may be initialized only once");
  link::adopt_this_thread();
  thread_level = required_level > MPI_THREAD_SINGLE ? MPI_THREAD_FUNNELED : MPI_THREAD_SINGLE;
  ask(wire::Writer{wire::Command::init});
  create_predefined_communicators();
  phase = Phase::running;
}

struct Hint {
  std::string key;
  std::string value;
};
using Info = std::vector<Hint>;

Handles<Info, MPI_Info> infos = [] {
  Handles<Info, MPI_Info> table{"info object", MPI_ERR_INFO};
  table.add({});  // MPI_INFO_ENV
  return table;
}();

Hint* find_hint(MPI_Info info, const char* key) {
  const std::size_t length = text_of(key).size();
  if (length == 0 || length > MPI_MAX_INFO_KEY) {
    fail(MPI_ERR_INFO_KEY, "a key has %zu characters; it needs 1 to %d", length, MPI_MAX_INFO_KEY);
  }
  for (Hint& hint : infos[info]) {
    if (hint.key == key) return &hint;
  }
  return nullptr;
}

/// Sets `flag` to whether there is one.
const std::string* find_value(MPI_Info info, const char* key, int* flag) {
  const Hint* hint = find_hint(info, key);
  out(flag) = hint != nullptr;
  return hint != nullptr ? &hint->value : nullptr;
}

}  // namespace
}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_Init(int* /*argc*/, char*** /*argv*/) {
  return guarded_in_any_phase(__func__, [&] { initialize(MPI_THREAD_SINGLE); });
}

int MPI_Init_thread(int* /*argc*/, char*** /*argv*/, int required, int* provided) {
  return guarded_in_any_phase(__func__, [&] {
    initialize(required);
    out(provided) = thread_level;
  });
}

int MPI_Finalize() {
  return guarded(__func__, [&] {
    delete_attributes(communicators[MPI_COMM_SELF]);
    release_persistent_contexts();
    ask(wire::Writer{wire::Command::finalize});
    phase = Phase::finalized;
  });
}

int MPI_Abort(MPI_Comm /*comm*/, int errorcode) {
  char text[64];
  std::snprintf(text, sizeof text, "called MPI_Abort with code %d", errorcode);
  // An exit status has 8 bits, and a job that failed must not seem to have passed.
  const int status = errorcode & 0xff;
  link::abort_job(status == 0 && errorcode != 0 ? 1 : status, text);
}

int MPI_Initialized(int* flag) {
  return guarded_in_any_phase(__func__, [&] { out(flag) = phase != Phase::before_init; });
}

int MPI_Finalized(int* flag) {
  return guarded_in_any_phase(__func__, [&] { out(flag) = phase == Phase::finalized; });
}

int MPI_Query_thread(int* provided) {
  return guarded(__func__, [&] { out(provided) = thread_level; });
}

int MPI_Is_thread_main(int* flag) {
  return guarded(__func__, [&] { out(flag) = link::on_main_thread(); });
}

int MPI_Get_version(int* version, int* subversion) {
  return guarded_in_any_phase(__func__, [&] {
    out(version) = MPI_VERSION;
    out(subversion) = MPI_SUBVERSION;
  });
}

int MPI_Get_library_version(char* version, int* resultlen) {
  return guarded_in_any_phase(__func__, [&] {
    out(resultlen) =
        copy_text("Wormfold " WORMFOLD_VERSION, version, MPI_MAX_LIBRARY_VERSION_STRING);
  });
}

int MPI_Get_processor_name(char* name, int* resultlen) {
  return guarded(__func__, [&] {
    out(resultlen) = std::snprintf(&out(name), MPI_MAX_PROCESSOR_NAME, "node%u", link::seat().node);
  });
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info /*info*/, void* baseptr) {
  return guarded(__func__, [&] {
    if (size < 0) fail(MPI_ERR_ARG, "the size is %td; it must be 0 or more", size);
    void*& memory = out(static_cast<void**>(baseptr));
    memory = std::malloc(std::max<MPI_Aint>(size, 1));
    if (memory == nullptr) fail(MPI_ERR_NO_MEM, "there is no room for %td bytes", size);
  });
}

int MPI_Free_mem(void* base) {
  return guarded(__func__, [&] { std::free(base); });
}

int MPI_Info_create(MPI_Info* info) {
  return guarded_in_any_phase(__func__, [&] { out(info) = infos.add({}); });
}

int MPI_Info_dup(MPI_Info info, MPI_Info* newinfo) {
  return guarded_in_any_phase(__func__, [&] { out(newinfo) = infos.add(infos[info]); });
}

int MPI_Info_free(MPI_Info* info) {
  return guarded_in_any_phase(__func__, [&] {
    if (out(info) == MPI_INFO_ENV) fail(MPI_ERR_INFO, "MPI_INFO_ENV cannot be freed");
    infos.remove(*info);
  });
}

int MPI_Info_set(MPI_Info info, const char* key, const char* value) {
  return guarded_in_any_phase(__func__, [&] {
    if (text_of(value).size() > MPI_MAX_INFO_VAL) {
      fail(MPI_ERR_INFO_VALUE, "a value may have at most %d characters", MPI_MAX_INFO_VAL);
    }
    if (Hint* hint = find_hint(info, key)) {
      hint->value = value;
    } else {
      infos[info].push_back({key, value});
    }
  });
}

int MPI_Info_delete(MPI_Info info, const char* key) {
  return guarded_in_any_phase(__func__, [&] {
    const Hint* hint = find_hint(info, key);
    if (hint == nullptr) fail(MPI_ERR_INFO_NOKEY, "the key '%s' is not set", key);
    Info& hints = infos[info];
    hints.erase(hints.begin() + (hint - hints.data()));
  });
}

int MPI_Info_get(MPI_Info info, const char* key, int valuelen, char* value, int* flag) {
  return guarded_in_any_phase(__func__, [&] {
    require_array(value, valuelen, "characters");
    if (const auto* found = find_value(info, key, flag)) copy_text(*found, value, valuelen + 1UL);
  });
}

int MPI_Info_get_string(MPI_Info info, const char* key, int* buflen, char* value, int* flag) {
  return guarded_in_any_phase(__func__, [&] {
    require_array(value, out(buflen), "characters");
    const auto* found = find_value(info, key, flag);
    if (found == nullptr) return;
    if (*buflen > 0) copy_text(*found, value, *buflen);
    *buflen = static_cast<int>(found->size()) + 1;
  });
}

int MPI_Info_get_valuelen(MPI_Info info, const char* key, int* valuelen, int* flag) {
  return guarded_in_any_phase(__func__, [&] {
    if (const auto* found = find_value(info, key, flag)) out(valuelen) = std::ssize(*found);
  });
}

int MPI_Info_get_nkeys(MPI_Info info, int* nkeys) {
  return guarded_in_any_phase(__func__, [&] { out(nkeys) = std::ssize(infos[info]); });
}

int MPI_Info_get_nthkey(MPI_Info info, int n, char* key) {
  return guarded_in_any_phase(__func__, [&] {
    const Info& hints = infos[info];
    if (n < 0 || n >= std::ssize(hints)) {
      fail(MPI_ERR_ARG, "there is no key %d among %zu", n, hints.size());
    }
    copy_text(hints[n].key, key, MPI_MAX_INFO_KEY + 1);
  });
}
