#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "errors.hpp"

namespace wormfold::mpi {

/// The part of Handles that does not depend on its types, so that it is compiled once.
class HandleTable {
 public:
  /// `kind` and `error` report a handle that is not in the table.
  HandleTable(const char* kind, int error) : kind_{kind}, error_{error} {}

  [[nodiscard]] bool has(const void* handle) const;
  void require(const void* handle) const;

 protected:
  void* insert(std::shared_ptr<void> object);
  [[nodiscard]] const std::shared_ptr<void>& find(const void* handle) const;
  void erase(const void* handle);

 private:
  const char* kind_;
  int error_;
  std::map<const void*, std::shared_ptr<void>> objects_;
  std::uintptr_t issued_ = 0;
};

/// The objects of one kind. Handles count from 1, so predefined objects are added first, in the
/// order of mpi.h. None is issued twice, so one that was freed is always caught.
template <typename Object, typename Handle>
class Handles : public HandleTable {
 public:
  using HandleTable::HandleTable;

  Handle add(Object object) { return add_shared(std::make_shared<Object>(std::move(object))); }
  Handle add_shared(std::shared_ptr<Object> object) {
    return static_cast<Handle>(insert(std::move(object)));
  }

  Object& operator[](Handle handle) const { return *static_cast<Object*>(find(handle).get()); }
  /// For whoever needs the object even after the program has freed it.
  [[nodiscard]] std::shared_ptr<Object> share(Handle handle) const {
    return std::static_pointer_cast<Object>(find(handle));
  }

  /// Sets the handle to null.
  void remove(Handle& handle) {
    erase(handle);
    handle = nullptr;
  }
};

}  // namespace wormfold::mpi
