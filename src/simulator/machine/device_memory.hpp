#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "evidence/frame.hpp"
#include "simulator/machine/address_space.hpp"
#include "simulator/machine/lazy_pages.hpp"

namespace casebook::simulator {

/// Return addresses in the host program, innermost first. Turned into lines only for a finding.
using HostStack = std::vector<std::uintptr_t>;

/// Where an allocation began or ended.
struct CallSite {
  HostStack host;
  evidence::Frames device;  ///< for malloc and free in a kernel
};

/// In bytes from an allocation's start.
struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

struct DeclaredBlocks;

struct Allocation {
  enum class Kind : std::uint8_t {
    device,      ///< cudaMalloc and its kin
    managed,     ///< the host may use the address too
    pinned,      ///< likewise
    registered,  ///< the host's own memory
    heap,        ///< malloc in a kernel
    variable,    ///< __device__
    constant,    ///< __constant__
    parameters,  ///< of the running kernel
    pool_block,  ///< within another, and so not in DeviceMemory's list
  };

  std::uint32_t id = 0;  ///< counts up from 0, so a check can index its own state with it
  Kind kind = Kind::device;
  bool live = true;
  bool is_pooled = false;  ///< stream-ordered, so it outlives a reset of the device
  bool is_exposed =
      false;  ///< the host has its global address, through which even a constant can be written
  std::uint64_t base = 0;
  std::uint64_t size = 0;
  std::byte* bytes = nullptr;  ///< null once released
  std::string name;            ///< of a variable
  CallSite allocated;
  CallSite released;
  LazyPages pages;
  const DeclaredBlocks* blocks = nullptr;  ///< if the program has declared it a pool

  bool contains(std::uint64_t address, std::uint64_t length = 1) const {
    return length <= size && address - base <= size - length;
  }
  bool is_open_to_host() const {
    return kind == Kind::managed || kind == Kind::pinned || kind == Kind::registered;
  }
  bool is_read_only() const {
    return (kind == Kind::constant && !is_exposed) || kind == Kind::parameters;
  }
};

/// The global address space. No address is used twice, and released allocations stay on record.
class DeviceMemory {
 public:
  /// Throws std::bad_alloc.
  Allocation& allocate(Allocation::Kind kind, std::uint64_t size, CallSite site);
  /// Makes the host's own memory visible to kernels.
  Allocation& adopt(void* host_memory, std::uint64_t size, CallSite site);
  void release(const Allocation& allocation, CallSite site);
  /// A graph's allocation has the same address at each launch.
  void revive(const Allocation& allocation);
  void declare_pool(const Allocation& allocation, const DeclaredBlocks& blocks) {
    allocations_[allocation.id].blocks = &blocks;
  }
  void expose(const Allocation& allocation) { allocations_[allocation.id].is_exposed = true; }

  /// The allocation that holds the address, live or released; else null.
  const Allocation* find(std::uint64_t address) const;
  /// The same, but within a declared pool it gives the block.
  const Allocation* find_object(std::uint64_t address) const;
  /// The closest allocation, live or released; null if the program has made none.
  const Allocation* nearest(std::uint64_t address) const;
  const std::deque<Allocation>& allocations() const { return allocations_; }

 private:
  Allocation& record(Allocation allocation);

  std::deque<Allocation> allocations_;
  std::map<std::uint64_t, const Allocation*> by_base_;
  std::uint64_t next_base_ = address_space::global.base;
};

}  // namespace casebook::simulator
