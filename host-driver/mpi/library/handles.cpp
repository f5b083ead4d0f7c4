#include "handles.hpp"

namespace wormfold::mpi {

bool HandleTable::has(const void* handle) const {
  return objects_.contains(handle);
}

void HandleTable::require(const void* handle) const {
  static_cast<void>(find(handle));
}

void* HandleTable::insert(std::shared_ptr<void> object) {
  void* handle = reinterpret_cast<void*>(++issued_);  // NOLINT(performance-no-int-to-ptr)
  objects_.emplace_hint(objects_.end(), handle, std::move(object));
  return handle;
}

const std::shared_ptr<void>& HandleTable::find(const void* handle) const {
  const auto found = objects_.find(handle);
  if (found != objects_.end()) return found->second;
  if (handle == nullptr) fail(error_, "the %s is the null handle", kind_);
  fail(error_, "the %s was freed, or never created", kind_);
}

void HandleTable::erase(const void* handle) {
  require(handle);
  objects_.erase(handle);
}

}  // namespace wormfold::mpi
