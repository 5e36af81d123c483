#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

// A macro, so that the message has the caller's file, line and words.
#define CHECK(call) check_cuda((call), #call, __FILE__, __LINE__)

inline void check_cuda(cudaError_t status, const char* call, const char* file, int line) {
  if (status == cudaSuccess) return;
  std::fflush(stdout);
  std::fprintf(stderr, "%s:%d: %s\n  in %s\n", file, line, cudaGetErrorName(status), call);
  std::exit(EXIT_FAILURE);
}
