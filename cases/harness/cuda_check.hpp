#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace harness {

// A test reports this as its one failure; a repro prints it and exits with 1.
class CudaError : public std::runtime_error {
 public:
  CudaError(cudaError_t status, const std::string& action)
      : std::runtime_error(action + ": " + cudaGetErrorString(status) + " (" +
                           cudaGetErrorName(status) + ")") {}
};

// Whether a kernel has faulted. Every later CUDA call of the process would repeat that error,
// so the harness makes none, and the log ends at the error that matters.
inline bool device_lost = false;

inline bool is_sticky(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
      return true;
    default:
      return false;
  }
}

// Throws unless the call succeeded. `action` says what was being done, and on which input.
inline void check(cudaError_t status, const std::string& action) {
  if (status == cudaSuccess) return;
  if (is_sticky(status)) {
    device_lost = true;
  } else {
    cudaGetLastError();  // Clears it, or the next test would be blamed too.
  }
  throw CudaError(status, action);
}

// Waits for the device, and throws if a kernel faulted or a launch was refused.
inline void finish(const std::string& action) {
  check(cudaDeviceSynchronize(), action);
  check(cudaGetLastError(), action);
}

}  // namespace harness
