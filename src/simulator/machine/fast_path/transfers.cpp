#include "simulator/machine/fast_path/transfers.hpp"

#include <cstring>
#include <utility>

#include "simulator/machine/instructions/atomic.hpp"
#include "simulator/machine/instructions/gather_scatter.hpp"

namespace casebook::simulator::fast_path {
namespace {

/// Calls `move(warp, lanes, bytes_of)` for each warp that takes part.
template <typename Move>
void for_each_warp(const BlockRegisters& registers, const Reach& reach, std::byte* storage,
                   Move move) {
  std::byte* const first = storage + reach.first;
  for (unsigned index = 0; index < reach.active.warp_count; ++index) {
    if (reach.active.by_warp[index] == 0) continue;
    const std::int32_t* const offsets = &reach.spread.offsets[index * warp_size];
    move(registers.warp(index), reach.active.by_warp[index],
         [first, offsets](unsigned lane) { return first + offsets[lane]; });
  }
}

/// Calls `use` with an unsigned number of so many bytes.
template <typename Use>
void with_word_of(std::uint8_t bytes, Use use) {
  if (bytes == 4) return use(std::uint32_t{});
  if (bytes == 8) return use(std::uint64_t{});
  bytes == 2 ? use(std::uint16_t{}) : use(std::uint8_t{});
}

/// Whether memory and the register have the same layout within each octet.
template <typename T>
bool copies_octets(const Instruction& instruction, Operand data, const Reach& reach,
                   LaneMask lanes) {
  return lanes == all_lanes && reach.has_contiguous_octets() &&
         has_layout_of_memory<T>(instruction, data);
}

template <typename T>
void copy_octet(void* to, const void* from) {
  copy_in_vectors<octet_size * sizeof(T)>(to, from);
}

template <typename T>
void load_as(const BlockRegisters& registers, const Instruction& instruction, const Reach& reach,
             std::byte* storage) {
  const Operand data = instruction.operands[0];
  for_each_warp(registers, reach, storage, [&](const Warp& warp, LaneMask lanes, auto bytes_of) {
    if (!copies_octets<T>(instruction, data, reach, lanes))
      return gather<T>(warp, instruction, lanes, bytes_of);
    T* const values = warp.values<T>(data);
    for (unsigned lane = 0; lane < warp_size; lane += octet_size)
      copy_octet<T>(values + lane, bytes_of(lane));
  });
}

template <typename T>
void add_integers(const BlockRegisters& registers, const Instruction& instruction,
                  const Reach& reach, std::byte* storage) {
  for_each_warp(registers, reach, storage, [&](const Warp& warp, LaneMask lanes, auto bytes_of) {
    const T* const addends = warp.values<T>(instruction.sources()[1]);
    Lanes<T> unwanted;
    T* const olds = instruction.destination_count != 0 ? warp.values<T>(instruction.operands[0])
                                                       : unwanted.data();
    const auto add = [&](unsigned lane) {
      T& sum = *reinterpret_cast<T*>(bytes_of(lane));
      olds[lane] = std::exchange(sum, sum + addends[lane]);
    };
    if (lanes == all_lanes) {
#pragma GCC unroll 8
      for (unsigned lane = 0; lane < warp_size; ++lane) add(lane);
    } else {
      for (const unsigned lane : EachLane{lanes}) add(lane);
    }
  });
}

}  // namespace

void load_lanes(const BlockRegisters& registers, const Instruction& instruction, const Reach& reach,
                std::byte* storage) {
  with_word_of(instruction.type.bytes, [&]<typename T>(T) {
    if constexpr (sizeof(T) < 8) {
      if (instruction.type.is_signed())
        return load_as<std::make_signed_t<T>>(registers, instruction, reach, storage);
    }
    load_as<T>(registers, instruction, reach, storage);
  });
}

void store_lanes(const BlockRegisters& registers, const Instruction& instruction,
                 const Reach& reach, std::byte* storage) {
  const Operand data = instruction.operands[1];
  with_word_of(instruction.type.bytes, [&]<typename T>(T) {
    for_each_warp(registers, reach, storage, [&](const Warp& warp, LaneMask lanes, auto bytes_of) {
      if (!copies_octets<T>(instruction, data, reach, lanes))
        return scatter<T>(warp, instruction, lanes, bytes_of);
      const T* const values = warp.values<T>(data);
      for (unsigned lane = 0; lane < warp_size; lane += octet_size)
        copy_octet<T>(bytes_of(lane), values + lane);
    });
  });
}

void update_lanes(const BlockRegisters& registers, const Instruction& instruction,
                  const Reach& reach, std::byte* storage, evidence::Space space) {
  if (is_integer_sum(instruction)) {
    return reach.size == 4 ? add_integers<std::uint32_t>(registers, instruction, reach, storage)
                           : add_integers<std::uint64_t>(registers, instruction, reach, storage);
  }
  with_word_of(instruction.type.bytes, [&]<typename T>(T) {
    for_each_warp(registers, reach, storage, [&](const Warp& warp, LaneMask lanes, auto bytes_of) {
      for (const unsigned lane : EachLane{lanes}) {
        T& cell = *reinterpret_cast<T*>(bytes_of(lane));
        const T old = cell;
        const auto operand = static_cast<T>(warp.read(instruction.sources()[1], lane));
        cell = static_cast<T>(atomic_result(instruction, space, old, operand, operand));
        if (instruction.destination_count != 0) warp.write(instruction.operands[0], lane, old);
      }
    });
  });
}

}  // namespace casebook::simulator::fast_path
