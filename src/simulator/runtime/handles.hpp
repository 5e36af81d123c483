#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "simulator/runtime/cuda_api.hpp"

namespace casebook::simulator {

/// The objects behind one kind of opaque handle. No handle is used twice, so a stale one is an
/// error and never a crash.
template <typename Handle, typename Object>
class Handles {
 public:
  /// `base` keeps the kinds apart; `complaint` is the reason given for a bad handle.
  Handles(std::uintptr_t base, const char* complaint,
          cudaError_t code = cudaErrorInvalidResourceHandle)
      : next_(base), complaint_(complaint), code_(code) {}

  Handle add(Object object) {
    const auto handle = reinterpret_cast<Handle>(next_ += alignof(std::max_align_t));
    objects_.emplace(handle, std::move(object));
    return handle;
  }
  bool contains(Handle handle) const { return objects_.contains(handle); }
  Object& at(Handle handle) {
    require(contains(handle), complaint_, code_);
    return objects_.at(handle);
  }
  Object take(Handle handle) {
    Object object = std::move(at(handle));
    objects_.erase(handle);
    return object;
  }
  std::map<Handle, Object> take_all() { return std::exchange(objects_, {}); }

 private:
  std::map<Handle, Object> objects_;
  std::uintptr_t next_;
  const char* complaint_;
  cudaError_t code_;
};

}  // namespace casebook::simulator
