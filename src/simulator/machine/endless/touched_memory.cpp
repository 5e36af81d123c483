#include "simulator/machine/endless/touched_memory.hpp"

#include <algorithm>

#include "simulator/machine/region.hpp"

namespace casebook::simulator {

void TouchedMemory::note(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::uint32_t size = instruction.type.bytes * instruction.elements;
  for (const unsigned lane : EachLane{lanes}) {
    std::uint64_t address = warp.read(instruction.sources()[0], lane) + instruction.displacement;
    if (instruction.space == ptx::StateSpace::shared) address &= 0xffff'ffff;
    const Region region = locate(warp, instruction.space, address);
    const std::uint64_t offset = address - region.window - region.base;
    // A bad access is about to end the launch.
    if (region.storage == nullptr || size > region.size || offset > region.size - size) continue;
    if (region.space == evidence::Space::constant) continue;
    const bool is_local = region.space == evidence::Space::local;
    // A call's parameters are otherwise written by name, which leaves no history here.
    if (is_local &&
        region.base % address_space::local_slot_size != address_space::local_slot_base(0)) {
      is_whole_ = false;
    }

    const std::byte* start =
        region.storage + region.storage_offset + lane * region.lane_stride + offset;
    const std::byte* aligned = start - reinterpret_cast<std::uintptr_t>(start) % 4;
    for (; aligned < start + size; aligned += 4) {
      const auto word = reinterpret_cast<MemoryWord>(aligned);
      const auto [entry, is_new] = words_.try_emplace(word);
      History& history = entry->second;
      if (is_new) history = {*word, false, region.allocation, is_local ? region.storage : nullptr};
      history.has_changed |= *word != history.first_value;
      if (std::count(history.users.begin(), history.users.end(), &instruction) == 0)
        history.users.push_back(&instruction);
    }
  }
}

bool TouchedMemory::History::steers(const SteeringSlice& slice) const {
  return std::any_of(users.begin(), users.end(), [&](const Instruction* user) {
    return user->effects.reads_memory() && slice.includes(*user);
  });
}

void TouchedMemory::widen(SteeringSlice& slice) const {
  do {
    for (const auto& [word, history] : words_) {
      if (!history.steers(slice)) continue;
      for (const Instruction* user : history.users) {
        if (user->effects.writes_memory()) slice.add_writer(*user);
      }
    }
  } while (slice.update());
}

bool TouchedMemory::holds(const SteeringSlice& slice, std::span<const WarpState> warps) {
  for (const auto& [word, history] : words_) {
    // A call that came and went leaves nothing behind.
    const auto has_it = [frame = history.frame](const WarpState& warp) {
      return warp.has_frame(frame);
    };
    if (history.frame != nullptr && std::none_of(warps.begin(), warps.end(), has_it)) continue;
    if (!history.steers(slice) || !history.differs(word)) continue;
    differing_word_ = word;
    return false;
  }
  return is_whole_;
}

bool TouchedMemory::still_differs() const {
  return !is_whole_ ||
         (differing_word_ != nullptr && words_.at(differing_word_).differs(differing_word_));
}

void TouchedMemory::describe(const SteeringSlice& slice, Cycle& cycle) const {
  for (const auto& [word, history] : words_) {
    if (history.allocation == nullptr) continue;
    const bool steers = history.steers(slice);
    for (const Instruction* user : history.users) {
      if (!steers && user->effects.writes_memory()) cycle.written.insert(word);
      cycle.polls |= steers && reveals_order(*user);
    }
    if (!steers) continue;
    cycle.awaited.emplace_back(word, history.first_value);
    cycle.awaits_host_memory |= history.allocation->is_open_to_host();
  }
}

}  // namespace casebook::simulator
