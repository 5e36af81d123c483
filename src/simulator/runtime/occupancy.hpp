#pragma once

#include <algorithm>
#include <cstdint>

#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/registry.hpp"

namespace casebook::simulator {

/// How many such blocks a multiprocessor holds. Registers are no limit, since PTX allots none.
inline int resident_blocks(const Kernel& kernel, int threads, std::uint64_t dynamic_shared_bytes) {
  if (threads > kernel.max_threads() || dynamic_shared_bytes > kernel.max_dynamic_shared_bytes) {
    return 0;
  }
  constexpr int lanes = warp_size;
  constexpr int reserved = device_model::reserved_shared_bytes;
  const int warps = (threads + lanes - 1) / lanes;
  const auto shared_bytes = static_cast<int>(kernel.static_shared_bytes + dynamic_shared_bytes);
  return std::min({device_model::resident_blocks_per_multiprocessor,
                   device_model::max_threads_per_multiprocessor / lanes / warps,
                   (kernel.max_shared_bytes() + reserved) / (shared_bytes + reserved)});
}

}  // namespace casebook::simulator
