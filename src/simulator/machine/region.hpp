#pragma once

#include <cstddef>
#include <cstdint>

#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

/// The object that an address points into or, if none, the nearest one.
struct Region {
  evidence::Space space = evidence::Space::global;
  std::uint64_t window = 0;  ///< the instruction's address less the one within the space
  std::uint64_t base = 0;    ///< within the space
  std::uint64_t size = 0;
  std::byte* storage = nullptr;      ///< null if the object is gone
  std::uint64_t storage_offset = 0;  ///< of the object's first byte
  std::size_t lane_stride = 0;       ///< each lane has its own local memory
  const Allocation* allocation = nullptr;
  const Allocation* block = nullptr;  ///< the object, if the allocation is a declared pool
  bool is_dead_frame = false;
  const DeadFrame* dead_frame = nullptr;
};

/// `address` is in `space`, as an instruction of the running strand has it.
Region locate(const Warp& warp, ptx::StateSpace space, std::uint64_t address);

inline Region region_of(const Allocation& allocation) {
  return {.space = allocation.is_read_only() ? evidence::Space::constant : evidence::Space::global,
          .base = allocation.base,
          .size = allocation.size,
          .storage = allocation.bytes,
          .allocation = &allocation};
}

}  // namespace casebook::simulator
