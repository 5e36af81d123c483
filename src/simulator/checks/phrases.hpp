#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "simulator/machine/observer.hpp"

// The words that several checks and the trace share.
namespace casebook::simulator::phrases {

/// "__global__"
std::string space(evidence::Space space);
/// "reads", "writes" or "atomically updates"
std::string_view verb(evidence::Access access);
/// "thread (1,0,0) of block (35,0,0)"
std::string thread(const Index3& thread, const Index3& block);
/// "threads 0-31, 64-95", by their numbers in the block, from a mask for each warp.
std::string threads(std::span<const LaneMask> lanes_by_warp);
/// "an allocation of 64 bytes", or "the __device__ variable table (64 bytes)"
std::string allocation(const Allocation& allocation);
/// "the __shared__ variable tile (64 bytes)", for the one whose slot holds the address.
std::string shared_object(const Launch& launch, std::uint64_t address);
/// "byte 8 of " one of the above.
std::string allocation_byte(const Allocation& allocation, std::uint64_t offset);
std::string shared_byte(const Launch& launch, std::uint64_t address);
/// The name of the variable that starts at a shared or global address; empty if none does.
std::string variable_at(const Block& block, std::uint64_t address);
std::string capitalised(std::string text);

}  // namespace casebook::simulator::phrases
