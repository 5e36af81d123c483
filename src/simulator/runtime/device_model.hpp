#pragma once

#include <cstdint>

#include "evidence/finding.hpp"
#include "simulator/machine/machine.hpp"
#include "support/architecture.hpp"

// The device that programs are told of: an A100's limits and memory, on a few multiprocessors.
namespace casebook::simulator::device_model {

inline constexpr int architecture = simulated_architecture;
inline constexpr std::uint64_t memory_bytes = 80ULL << 30;
inline constexpr int max_threads_per_block = 1024;
inline constexpr int max_threads_per_multiprocessor = 2048;
inline constexpr int max_blocks_per_multiprocessor = 32;
/// What the machine keeps going at once. Occupancy is never more, as on a GPU short of registers.
inline constexpr int resident_blocks_per_multiprocessor =
    Machine::max_resident_blocks / Machine::multiprocessor_count;
inline constexpr evidence::Index3 max_block{1024, 1024, 64};
inline constexpr evidence::Index3 max_grid{2147483647, 65535, 65535};
inline constexpr int default_shared_bytes = 48 * 1024;
inline constexpr int max_shared_bytes = 163 * 1024;
/// A kernel that was built for an H100 may use what it has there.
inline constexpr int max_shared_bytes_of_sm_90 = 227 * 1024;
/// What each block takes beyond its own. A multiprocessor has room for the largest block.
inline constexpr int reserved_shared_bytes = 1024;
inline constexpr int pitch_alignment = 512;
inline constexpr int max_pitch = 2147483647;
inline constexpr int greatest_stream_priority = -5;

}  // namespace casebook::simulator::device_model
