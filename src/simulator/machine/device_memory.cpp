#include "simulator/machine/device_memory.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "simulator/machine/declared_blocks.hpp"

namespace casebook::simulator {
namespace {

// Wide enough for an index of 8-byte elements that wrapped at 32 bits to stay nearest to its own
// allocation. Once half the window is spent, narrow gaps leave room for millions more.
constexpr std::uint64_t wide_gap = 1ULL << 37;
constexpr std::uint64_t narrow_gap = 1ULL << 20;

std::uint64_t distance_to(const Allocation& allocation, std::uint64_t address) {
  if (address < allocation.base) return allocation.base - address;
  return allocation.contains(address) ? 0 : address - allocation.base - allocation.size + 1;
}

}  // namespace

Allocation& DeviceMemory::allocate(Allocation::Kind kind, std::uint64_t size, CallSite site) {
  constexpr address_space::Window window = address_space::global;
  const bool roomy = next_base_ - window.base < window.size / 2 && kind != Allocation::Kind::heap;
  const std::uint64_t gap = roomy ? wide_gap : narrow_gap;
  const std::uint64_t base = (next_base_ / gap + 2) * gap;
  if (size > window.size || !window.contains(base + size)) throw std::bad_alloc();

  const bool host_sees_it = kind == Allocation::Kind::managed || kind == Allocation::Kind::pinned;
  LazyPages pages(size, host_sees_it ? base : 0);
  std::byte* const bytes = pages.data();
  next_base_ = base + size;
  return record({.kind = kind,
                 .base = base,
                 .size = size,
                 .bytes = bytes,
                 .allocated = std::move(site),
                 .pages = std::move(pages)});
}

Allocation& DeviceMemory::adopt(void* host_memory, std::uint64_t size, CallSite site) {
  const auto base = reinterpret_cast<std::uint64_t>(host_memory);
  // The host does reuse addresses, and an earlier registration there must not hide this one.
  by_base_.erase(by_base_.lower_bound(base), by_base_.lower_bound(base + size));
  return record({.kind = Allocation::Kind::registered,
                 .base = base,
                 .size = size,
                 .bytes = static_cast<std::byte*>(host_memory),
                 .allocated = std::move(site)});
}

Allocation& DeviceMemory::record(Allocation allocation) {
  allocation.id = static_cast<std::uint32_t>(allocations_.size());
  Allocation& recorded = allocations_.emplace_back(std::move(allocation));
  by_base_[recorded.base] = &recorded;
  return recorded;
}

void DeviceMemory::release(const Allocation& allocation, CallSite site) {
  Allocation& released = allocations_[allocation.id];
  released.live = false;
  released.bytes = nullptr;
  released.pages = {};
  released.blocks = nullptr;
  released.released = std::move(site);
}

void DeviceMemory::revive(const Allocation& allocation) {
  Allocation& revived = allocations_[allocation.id];
  revived.pages = LazyPages(revived.size);
  revived.bytes = revived.pages.data();
  revived.live = true;
  revived.released = {};
}

const Allocation* DeviceMemory::find(std::uint64_t address) const {
  auto after = by_base_.upper_bound(address);
  if (after == by_base_.begin()) return nullptr;
  const Allocation* candidate = (--after)->second;
  return candidate->contains(address) ? candidate : nullptr;
}

const Allocation* DeviceMemory::find_object(std::uint64_t address) const {
  const Allocation* const whole = find(address);
  if (whole == nullptr || whole->blocks == nullptr) return whole;
  const DeclaredHeap* const heap = whole->blocks->heap_at(address);
  return heap != nullptr ? &heap->block_for(address) : whole;
}

const Allocation* DeviceMemory::nearest(std::uint64_t address) const {
  const auto is_the_programs = [](const auto& entry) {
    return entry.second->kind != Allocation::Kind::parameters;
  };
  const auto split = by_base_.upper_bound(address);
  const auto after = std::find_if(split, by_base_.end(), is_the_programs);
  const auto before =
      std::find_if(std::make_reverse_iterator(split), by_base_.rend(), is_the_programs);
  if (before == by_base_.rend()) return after == by_base_.end() ? nullptr : after->second;
  if (after == by_base_.end()) return before->second;
  return distance_to(*before->second, address) <= distance_to(*after->second, address)
             ? before->second
             : after->second;
}

}  // namespace casebook::simulator
