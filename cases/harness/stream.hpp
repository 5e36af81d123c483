#pragma once

#include <cuda_runtime_api.h>

#include "harness/cuda_check.hpp"

namespace harness {

// Owns a stream that the default stream does not wait for, as frameworks create theirs.
class Stream {
 public:
  Stream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "making a stream"); }
  ~Stream() {
    if (!device_lost) cudaStreamDestroy(stream_);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

}  // namespace harness
