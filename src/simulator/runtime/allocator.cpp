#include "simulator/runtime/allocator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/host_stack.hpp"

namespace casebook::simulator {
namespace {

const char* how_to_release(Allocation::Kind kind) {
  switch (kind) {
    case Allocation::Kind::device:
    case Allocation::Kind::managed:
      return "This is device memory: release it with cudaFree.";
    case Allocation::Kind::pinned:
      return "This is pinned host memory: release it with cudaFreeHost.";
    case Allocation::Kind::registered:
      return "This is registered host memory: release it with cudaHostUnregister.";
    case Allocation::Kind::heap:
      return "A kernel allocated this memory, so only a kernel can free it.";
    default:
      return "This is a variable, which cannot be freed.";
  }
}

}  // namespace

Allocation& Allocator::take_memory(Allocation::Kind kind, std::uint64_t size) {
  const bool on_device = kind == Allocation::Kind::device;
  const std::uint64_t available = on_device ? free_bytes() : device_model::memory_bytes;
  if (size > available) {
    throw ApiFailure{cudaErrorMemoryAllocation,
                     fmt::format("It asks for {} bytes, and {} are free.", size, available)};
  }
  return machine_.memory().allocate(kind, size, {capture_host_stack()});
}

const Allocation& Allocator::allocate(Allocation::Kind kind, std::uint64_t size, Details details) {
  Allocation& allocation = take_memory(kind, size);
  allocation.is_pooled = details.pool != nullptr;
  admit(allocation, details);
  return allocation;
}

const Allocation& Allocator::reserve(std::uint64_t size) {
  Allocation& allocation = take_memory(Allocation::Kind::device, size);
  allocation.is_pooled = true;
  of_graphs_.insert(&allocation);
  return allocation;
}

void Allocator::admit(const Allocation& allocation, Details details) {
  live_[&allocation] = details;
  pool_bytes_[details.pool] += allocation.size;
  if (allocation.kind == Allocation::Kind::device) device_bytes_ += allocation.size;
}

void Allocator::adopt(void* host_memory, std::uint64_t size, unsigned flags) {
  const auto base = reinterpret_cast<std::uint64_t>(host_memory);
  for (const auto& [other, details] : live_) {
    if (base >= other->base + other->size || other->base >= base + size) continue;
    require(other->kind == Allocation::Kind::registered, "CUDA allocated this memory itself.");
    throw ApiFailure{cudaErrorHostMemoryAlreadyRegistered};
  }
  live_[&machine_.memory().adopt(host_memory, size, {capture_host_stack()})] = {.flags = flags};
  pool_bytes_[nullptr] += size;
}

const Allocation& Allocator::to_release(const void* pointer,
                                        std::initializer_list<Allocation::Kind> kinds,
                                        cudaError_t otherwise) const {
  const auto address = reinterpret_cast<std::uint64_t>(pointer);
  const Allocation* allocation = machine_.memory().find(address);
  require(allocation != nullptr, "CUDA did not allocate this pointer.", otherwise);
  require(can_be_named(*allocation),
          is_of_graph(*allocation)
              ? "No launch of its graph has allocated this memory since it was last freed."
              : "This memory has already been released.",
          otherwise);
  if (address != allocation->base) {
    throw ApiFailure{cudaErrorInvalidValue,
                     fmt::format("The pointer is {} bytes past the start of its allocation.",
                                 address - allocation->base)};
  }
  require(
      std::count(kinds.begin(), kinds.end(), allocation->kind) != 0 && live_.contains(allocation),
      how_to_release(allocation->kind));
  return *allocation;
}

void Allocator::release(const Allocation& allocation) {
  retire(allocation);
  release(allocation, capture_host_stack());
}

void Allocator::retire(const Allocation& allocation) {
  if (const auto entry = live_.extract(&allocation)) {
    pool_bytes_[entry.mapped().pool] -= allocation.size;
    if (allocation.kind == Allocation::Kind::device) device_bytes_ -= allocation.size;
  }
  retired_.insert(&allocation);
}

void Allocator::release(const Allocation& allocation, HostStack stack) {
  retired_.erase(&allocation);
  machine_.release(allocation, {std::move(stack)});
}

void Allocator::release_all() {
  for (const Allocation& allocation : machine_.memory().allocations()) {
    if (allocation.live && !allocation.is_pooled && allocation.kind != Allocation::Kind::parameters)
      release(allocation);
  }
}

const Allocation* Allocator::find(const void* pointer) const {
  const Allocation* allocation = machine_.memory().find(reinterpret_cast<std::uint64_t>(pointer));
  return allocation != nullptr && can_be_named(*allocation) ? allocation : nullptr;
}

const Allocation* Allocator::find_for_graph(const void* pointer) const {
  const Allocation* allocation = machine_.memory().find(reinterpret_cast<std::uint64_t>(pointer));
  return of_graphs_.contains(allocation) ? allocation : find(pointer);
}

bool Allocator::can_be_named(const Allocation& allocation) const {
  if (is_of_graph(allocation)) return live_.contains(&allocation);
  return allocation.live && !retired_.contains(&allocation);
}

Allocator::Details Allocator::details(const Allocation& allocation) const {
  const auto entry = live_.find(&allocation);
  return entry != live_.end() ? entry->second : Details{};
}

std::uint64_t Allocator::free_bytes() const { return device_model::memory_bytes - device_bytes_; }

std::uint64_t Allocator::bytes_in_pool(cudaMemPool_t pool) const {
  const auto entry = pool_bytes_.find(pool);
  return entry != pool_bytes_.end() ? entry->second : 0;
}

}  // namespace casebook::simulator
