#pragma once

// What the toolkit declares is what this library exports.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

#include <cstdint>
#include <string>
#include <vector>

namespace casebook::simulator {

/// Thrown to make the current API call return an error.
struct ApiFailure {
  struct Pointer {
    std::string role;
    std::uint64_t address = 0;
    std::uint64_t span = 0;
  };

  cudaError_t code;
  std::string reason;  ///< a sentence for the finding, if there is more to say than the code
  std::vector<Pointer> pointers;  ///< of a copy or a memset; the first is to blame
};

inline void require(bool holds, const char* reason, cudaError_t code = cudaErrorInvalidValue) {
  if (!holds) throw ApiFailure{code, reason};
}

inline void require_cache_config(cudaFuncCache config) {
  require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual,
          "There is no such cache configuration.");
}

/// Where a call puts its result.
template <typename T>
T& output(T* pointer) {
  require(pointer != nullptr, "The pointer for the result is null.");
  return *pointer;
}

}  // namespace casebook::simulator
