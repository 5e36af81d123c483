// What nvcc's generated code calls before main and around <<< >>>. The toolkit declares these only
// for its own compiler.
#include <vector>

#include "simulator/runtime/api_call.hpp"

using namespace casebook::simulator;

namespace {

struct CallConfiguration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  cudaStream_t stream;
};

/// A stack, since a launch's arguments can launch too. It is never destroyed, as static destructors
/// run after those of thread-local objects.
std::vector<CallConfiguration>& call_configurations() {
  thread_local auto* const stack = new std::vector<CallConfiguration>;
  return *stack;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void* __cudaRegisterFatBinary(const void* wrapper) {
  Binary* binary = nullptr;
  host_call([&](Runtime& runtime) { binary = &runtime.registry.add_binary(wrapper); });
  return binary;
}

void __cudaRegisterFatBinaryEnd(void*) {}

// It stays registered: static destructors that run after this may still launch its kernels.
void __cudaUnregisterFatBinary(void*) {}

void __cudaRegisterFunction(void* binary, const void* host_function, char*, const char* name) {
  host_call([&](Runtime& runtime) {
    runtime.registry.add_kernel(*static_cast<Binary*>(binary), host_function, name);
  });
}

void __cudaRegisterVar(void* binary, const void* host_variable, char*, const char* name) {
  host_call([&](Runtime& runtime) {
    runtime.registry.add_variable(*static_cast<Binary*>(binary), host_variable, name);
  });
}

void __cudaRegisterManagedVar(void* binary, void** host_pointer, char*, const char* name) {
  static_cast<Binary*>(binary)->managed_variables.push_back({host_pointer, name});
}

char __cudaInitModule(void* binary) {
  host_call([&](Runtime& runtime) { runtime.registry.load(*static_cast<Binary*>(binary)); });
  return 1;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  call_configurations().push_back({grid, block, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  std::vector<CallConfiguration>& stack = call_configurations();
  if (stack.empty()) {
    return host_call([](Runtime&) { throw ApiFailure{cudaErrorMissingConfiguration}; });
  }
  *grid = stack.back().grid;
  *block = stack.back().block;
  *shared_bytes = stack.back().shared_bytes;
  *stream = stack.back().stream;
  stack.pop_back();
  return cudaSuccess;
}

// A kernel's handle is its host function. CUDA 12.0 has no type for it.
cudaError_t __cudaGetKernel(void** kernel, void* host_function) {
  *kernel = host_function;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaProfilerStart() { return cudaSuccess; }

cudaError_t cudaProfilerStop() { return cudaSuccess; }
}
#pragma GCC visibility pop
