#pragma once

#include <cstdint>

// Where things lie among generic addresses. The windows are far below any that Linux hands to a
// program, so addresses are the same in every run, and the host faults on a device pointer.
// Objects lie far apart, so an overrun meets no neighbour and the nearest object is the one meant.
namespace casebook::simulator::address_space {

struct Window {
  std::uint64_t base;
  std::uint64_t size;

  constexpr bool contains(std::uint64_t address) const { return address - base < size; }
};

inline constexpr Window functions{0x0100'0000'0000, 1ULL << 32};
inline constexpr Window shared{0x0200'0000'0000, 1ULL << 32};
inline constexpr Window local{0x0400'0000'0000, 1ULL << 42};
inline constexpr Window global{0x1000'0000'0000, 1ULL << 46};

/// Each shared variable has a slot, and starts near its middle. Slot 0 is dynamic shared memory.
inline constexpr std::uint64_t shared_slot_size = 1ULL << 19;
constexpr std::uint64_t shared_slot_base(std::uint64_t slot) {
  return slot * shared_slot_size + shared_slot_size / 2;
}

/// Each call has a slot of its own, so a pointer to a dead frame never aliases a live one.
inline constexpr std::uint64_t local_slot_size = 1ULL << 24;
constexpr std::uint64_t local_slot_base(std::uint64_t slot) {
  return slot * local_slot_size + local_slot_size / 2;
}
/// From a frame's local variables to its parameters, for code that takes a parameter's address.
inline constexpr std::uint64_t frame_parameter_offset = local_slot_size / 4;

}  // namespace casebook::simulator::address_space
