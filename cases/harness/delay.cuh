#pragma once

#include <cstdint>

namespace harness {

__device__ inline std::uint64_t nanoseconds_now() {
  std::uint64_t now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// Stands for slow work. It sleeps rather than spins, so it costs the simulator next to nothing.
__device__ inline void delay(int milliseconds) {
  constexpr unsigned kMillisecond = 1'000'000;
  const std::uint64_t end = nanoseconds_now() + std::uint64_t{kMillisecond} * milliseconds;
  while (nanoseconds_now() < end) __nanosleep(kMillisecond);
}

}  // namespace harness
