// Attributes of communicators (MPI 4.0, sections 7.7 and 9.1.2).
#include <climits>

#include "communicator.hpp"

namespace wormfold::mpi {
namespace {

constexpr int kFirstOwnKey = MPI_UNIVERSE_SIZE + 1;

struct Key {
  MPI_Comm_copy_attr_function* copy;
  MPI_Comm_delete_attr_function* erase;
  void* extra_state;
};

/// None is ever removed, since attributes outlive the keys that the program has freed.
std::vector<Key> keys;

Key key_at(int key) {
  if (key < kFirstOwnKey || key - kFirstOwnKey >= std::ssize(keys)) {
    fail(MPI_ERR_KEYVAL, "key %d did not come from MPI_Comm_create_keyval", key);
  }
  return keys[key - kFirstOwnKey];
}

/// Null for those that are not set.
int* predefined_value(int key) {
  static int largest_tag = INT_MAX;
  static int host = MPI_PROC_NULL;
  static int io = MPI_ANY_SOURCE;
  static int clocks_agree = 1;
  switch (key) {
    case MPI_TAG_UB:
      return &largest_tag;
    case MPI_HOST:
      return &host;
    case MPI_IO:
      return &io;
    case MPI_WTIME_IS_GLOBAL:
      return &clocks_agree;
    case MPI_LASTUSEDCODE:
      return &last_used_code;
    default:
      return nullptr;
  }
}

const Attribute* find_attribute(const Communicator& comm, int key) {
  key_at(key);
  for (const Attribute& attribute : comm.attributes) {
    if (attribute.key == key) return &attribute;
  }
  return nullptr;
}

void delete_attribute(Communicator& comm, int key) {
  const Attribute* attribute = find_attribute(comm, key);
  if (attribute == nullptr) return;
  if (const Key callbacks = key_at(key); callbacks.erase != nullptr) {
    const int error = callbacks.erase(comm.handle, key, attribute->value, callbacks.extra_state);
    if (error != MPI_SUCCESS) fail(error, "the delete function of key %d failed", key);
  }
  // The program's function may have changed the list.
  std::erase_if(comm.attributes, [&](const Attribute& one) { return one.key == key; });
}

}  // namespace

void copy_attributes(const Communicator& from, Communicator& to) {
  for (const Attribute& attribute : std::vector{from.attributes}) {
    const Key callbacks = key_at(attribute.key);
    if (callbacks.copy == nullptr) continue;
    void* value = nullptr;
    int keep = 0;
    const int error = callbacks.copy(from.handle, attribute.key, callbacks.extra_state,
                                     attribute.value, &value, &keep);
    if (error != MPI_SUCCESS) fail(error, "the copy function of key %d failed", attribute.key);
    if (keep != 0) to.attributes.push_back({attribute.key, value});
  }
}

void delete_attributes(Communicator& comm) {
  while (!comm.attributes.empty()) delete_attribute(comm, comm.attributes.back().key);
}

}  // namespace wormfold::mpi

using namespace wormfold::mpi;

int MPI_COMM_NULL_COPY_FN(MPI_Comm /*oldcomm*/, int /*keyval*/, void* /*extra_state*/,
                          void* /*value_in*/, void* /*value_out*/, int* flag) {
  *flag = 0;
  return MPI_SUCCESS;
}

int MPI_COMM_DUP_FN(MPI_Comm /*oldcomm*/, int /*keyval*/, void* /*extra_state*/, void* value_in,
                    void* value_out, int* flag) {
  *static_cast<void**>(value_out) = value_in;
  *flag = 1;
  return MPI_SUCCESS;
}

int MPI_COMM_NULL_DELETE_FN(MPI_Comm /*comm*/, int /*keyval*/, void* /*value*/,
                            void* /*extra_state*/) {
  return MPI_SUCCESS;
}

int MPI_Comm_create_keyval(MPI_Comm_copy_attr_function* copy_fn,
                           MPI_Comm_delete_attr_function* delete_fn, int* keyval,
                           void* extra_state) {
  return guarded(__func__, [&] {
    out(keyval) = kFirstOwnKey + static_cast<int>(keys.size());
    keys.push_back({copy_fn, delete_fn, extra_state});
  });
}

int MPI_Comm_free_keyval(int* keyval) {
  return guarded(__func__, [&] {
    key_at(out(keyval));
    *keyval = MPI_KEYVAL_INVALID;
  });
}

int MPI_Comm_set_attr(MPI_Comm comm, int keyval, void* value) {
  return guarded(__func__, comm, [&] {
    delete_attribute(communicators[comm], keyval);
    communicators[comm].attributes.push_back({keyval, value});
  });
}

int MPI_Comm_get_attr(MPI_Comm comm, int keyval, void* value, int* flag) {
  return guarded(__func__, comm, [&] {
    const Communicator& holder = communicators[comm];
    const Attribute predefined{keyval, predefined_value(keyval)};
    const Attribute* found = predefined.value != nullptr ? &predefined : nullptr;
    if (keyval < MPI_TAG_UB || keyval >= kFirstOwnKey) found = find_attribute(holder, keyval);
    out(flag) = found != nullptr;
    if (found != nullptr) out(static_cast<void**>(value)) = found->value;
  });
}

int MPI_Comm_delete_attr(MPI_Comm comm, int keyval) {
  return guarded(__func__, comm, [&] { delete_attribute(communicators[comm], keyval); });
}
