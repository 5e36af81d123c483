// The linker sends each call that wrapped.txt lists through here, on its way to the runtime.

#include "harness/usage.hpp"

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <map>
#include <mutex>

#include "harness/busy_queries.hpp"
#include "harness/cuda_check.hpp"
#include "harness/text.hpp"

namespace harness {
namespace {

enum Resource { kMemory, kStream, kEvent, kResourceCount };

struct Ledger {
  std::mutex mutex;
  std::map<const void*, std::int64_t> held[kResourceCount];  // Memory in bytes, the others as 1.
  Calls* calls = nullptr;
};

// Never destroyed, since the code under test may free things from its static destructors.
Ledger& ledger() {
  static Ledger* const instance = new Ledger;
  return *instance;
}

void note_call(const char* name) {
  const std::lock_guard lock(ledger().mutex);
  if (ledger().calls != nullptr) ledger().calls->names.emplace_back(name);
}

void note_launch(dim3 grid, dim3 block, cudaStream_t stream) {
  const std::lock_guard lock(ledger().mutex);
  if (ledger().calls != nullptr) ledger().calls->launches.push_back({grid, block, stream});
}

void note_taken(Resource resource, const void* handle, std::size_t amount = 1) {
  const std::lock_guard lock(ledger().mutex);
  ledger().held[resource][handle] = static_cast<std::int64_t>(amount);
}

void note_released(Resource resource, const void* handle) {
  const std::lock_guard lock(ledger().mutex);
  ledger().held[resource].erase(handle);
}

std::int64_t amount_held(int resource) {
  const std::lock_guard lock(ledger().mutex);
  std::int64_t amount = 0;
  for (const auto& entry : ledger().held[resource]) amount += entry.second;
  return amount;
}

}  // namespace

Calls calls_made_by(const std::function<void()>& call) {
  struct Recording {
    explicit Recording(Calls* calls) { ledger().calls = calls; }
    ~Recording() { ledger().calls = nullptr; }
  };
  Calls calls;
  {
    const Recording recording(&calls);
    call();
  }
  return calls;
}

void expect_no_growth(const std::string& input, const std::function<void()>& call) {
  constexpr int kFirstCalls = 2;
  constexpr int kFurtherCalls = 6;
  constexpr const char* kUnits[kResourceCount] = {"bytes of CUDA memory", "streams", "events"};
  const auto repeat = [&](int count) {
    for (int i = 0; i < count; ++i) {
      call();
      finish("repeating " + input);
    }
  };
  repeat(kFirstCalls);
  std::int64_t before[kResourceCount];
  for (int resource = 0; resource < kResourceCount; ++resource) {
    before[resource] = amount_held(resource);
  }
  repeat(kFurtherCalls);
  for (int resource = 0; resource < kResourceCount; ++resource) {
    if (amount_held(resource) <= before[resource]) continue;
    ADD_FAILURE() << text(input, ": the ", kUnits[resource],
                          " in use grow from call to call: ", before[resource], " after ",
                          kFirstCalls, " calls, and ", amount_held(resource), " after ",
                          kFirstCalls + kFurtherCalls);
  }
}

// The real function is weak, since not every version of the runtime has each of them.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists of parameters, and statements.
#define WRAP_SYMBOL(symbol, name, parameters, arguments, on_success) \
  extern "C" [[gnu::weak]] cudaError_t __real_##symbol parameters;   \
  extern "C" cudaError_t __wrap_##symbol parameters {                \
    note_call(name);                                                 \
    busy_queries::forget();                                          \
    const cudaError_t status = __real_##symbol arguments;            \
    if (status == cudaSuccess) on_success;                           \
    return status;                                                   \
  }
#define WRAP_QUERY(symbol, name, Handle)                         \
  extern "C" [[gnu::weak]] cudaError_t __real_##symbol(Handle);  \
  extern "C" cudaError_t __wrap_##symbol(Handle handle) {        \
    __builtin_unwind_init();                                     \
    if (busy_queries::refuses(handle)) return cudaErrorNotReady; \
    note_call(name);                                             \
    const cudaError_t status = __real_##symbol(handle);          \
    busy_queries::note_answer(handle, status);                   \
    return status;                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define WRAP(function, ...) WRAP_SYMBOL(function, #function, __VA_ARGS__)
// Code that is built for a default stream of its own calls the second.
#define WRAP_BOTH(function, ...)                \
  WRAP_SYMBOL(function, #function, __VA_ARGS__) \
  WRAP_SYMBOL(function##_ptsz, #function, __VA_ARGS__)

// clang-format off
WRAP(cudaMalloc, (void** p, size_t n), (p, n), note_taken(kMemory, *p, n))
WRAP(cudaMallocHost, (void** p, size_t n), (p, n), note_taken(kMemory, *p, n))
WRAP(cudaHostAlloc, (void** p, size_t n, unsigned f), (p, n, f), note_taken(kMemory, *p, n))
WRAP(cudaMallocManaged, (void** p, size_t n, unsigned f), (p, n, f), note_taken(kMemory, *p, n))
WRAP(cudaMallocPitch, (void** p, size_t* pitch, size_t w, size_t h), (p, pitch, w, h), note_taken(kMemory, *p, *pitch * h))
WRAP(cudaMalloc3D, (cudaPitchedPtr* p, cudaExtent e), (p, e), note_taken(kMemory, p->ptr, p->pitch * e.height * e.depth))
WRAP_BOTH(cudaMallocAsync, (void** p, size_t n, cudaStream_t s), (p, n, s), note_taken(kMemory, *p, n))
WRAP_BOTH(cudaMallocFromPoolAsync, (void** p, size_t n, cudaMemPool_t pool, cudaStream_t s), (p, n, pool, s), note_taken(kMemory, *p, n))
WRAP(cudaFree, (void* p), (p), note_released(kMemory, p))
WRAP(cudaFreeHost, (void* p), (p), note_released(kMemory, p))
WRAP_BOTH(cudaFreeAsync, (void* p, cudaStream_t s), (p, s), note_released(kMemory, p))

WRAP(cudaStreamCreate, (cudaStream_t* s), (s), note_taken(kStream, *s))
WRAP(cudaStreamCreateWithFlags, (cudaStream_t* s, unsigned f), (s, f), note_taken(kStream, *s))
WRAP(cudaStreamCreateWithPriority, (cudaStream_t* s, unsigned f, int p), (s, f, p), note_taken(kStream, *s))
WRAP(cudaStreamDestroy, (cudaStream_t s), (s), note_released(kStream, s))
WRAP(cudaEventCreate, (cudaEvent_t* e), (e), note_taken(kEvent, *e))
WRAP(cudaEventCreateWithFlags, (cudaEvent_t* e, unsigned f), (e, f), note_taken(kEvent, *e))
WRAP(cudaEventDestroy, (cudaEvent_t e), (e), note_released(kEvent, e))

WRAP(cudaDeviceSynchronize, (), (), {})
WRAP(cudaEventSynchronize, (cudaEvent_t e), (e), {})
WRAP_BOTH(cudaStreamSynchronize, (cudaStream_t s), (s), {})
WRAP_QUERY(cudaEventQuery, "cudaEventQuery", cudaEvent_t)
WRAP_QUERY(cudaStreamQuery, "cudaStreamQuery", cudaStream_t)
WRAP_QUERY(cudaStreamQuery_ptsz, "cudaStreamQuery", cudaStream_t)
WRAP(cudaMemcpy, (void* to, const void* from, size_t n, cudaMemcpyKind k), (to, from, n, k), {})

// CUDA 13 makes <<< >>> a call of the second.
WRAP_BOTH(cudaLaunchKernel, (const void* k, dim3 g, dim3 b, void** a, size_t n, cudaStream_t s), (k, g, b, a, n, s), note_launch(g, b, s))
WRAP_BOTH(__cudaLaunchKernel, (void* k, dim3 g, dim3 b, void** a, size_t n, cudaStream_t s), (k, g, b, a, n, s), note_launch(g, b, s))
WRAP_BOTH(cudaLaunchCooperativeKernel, (const void* k, dim3 g, dim3 b, void** a, size_t n, cudaStream_t s), (k, g, b, a, n, s), note_launch(g, b, s))
WRAP_BOTH(cudaLaunchKernelExC, (const cudaLaunchConfig_t* c, const void* k, void** a), (c, k, a), note_launch(c->gridDim, c->blockDim, c->stream))
// clang-format on

}  // namespace harness
