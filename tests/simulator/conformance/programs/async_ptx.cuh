#pragma once

// cp.async and mbarrier as single instructions.
#include <cstdint>

#define INSTRUCTION static __device__ __forceinline__

INSTRUCTION unsigned in_shared(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

template <int size>
INSTRUCTION void copy_async(void* to, const void* from, unsigned source_size = size) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(in_shared(to)), "l"(from),
               "n"(size), "r"(source_size)
               : "memory");
}

INSTRUCTION void commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

template <int pending>
INSTRUCTION void wait_group() {
  asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
}

INSTRUCTION void wait_all() { asm volatile("cp.async.wait_all;" ::: "memory"); }

INSTRUCTION void initialise(uint64_t* barrier, unsigned count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(in_shared(barrier)), "r"(count)
               : "memory");
}

INSTRUCTION uint64_t arrive(uint64_t* barrier) {
  uint64_t token;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];"
               : "=l"(token)
               : "r"(in_shared(barrier))
               : "memory");
  return token;
}

INSTRUCTION uint64_t arrive_early(uint64_t* barrier, unsigned count) {
  uint64_t token;
  asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], %2;"
               : "=l"(token)
               : "r"(in_shared(barrier)), "r"(count)
               : "memory");
  return token;
}

INSTRUCTION void arrive_after_copies(uint64_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(in_shared(barrier))
               : "memory");
}

INSTRUCTION bool has_ended(uint64_t* barrier, unsigned parity) {
  unsigned ended;
  asm volatile(
      "{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
      : "=r"(ended)
      : "r"(in_shared(barrier)), "r"(parity)
      : "memory");
  return ended != 0;
}

INSTRUCTION void await_phase(uint64_t* barrier, unsigned parity) {
  while (!has_ended(barrier, parity)) {
  }
}
