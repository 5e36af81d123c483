#pragma once

#include <cstdint>
#include <initializer_list>
#include <unordered_map>
#include <unordered_set>

#include "simulator/machine/machine.hpp"
#include "simulator/runtime/cuda_api.hpp"

namespace casebook::simulator {

/// The allocations that the host asks for. Its functions throw ApiFailure.
class Allocator {
 public:
  struct Details {
    unsigned flags = 0;            ///< of pinned memory
    cudaMemPool_t pool = nullptr;  ///< of stream-ordered memory
  };

  explicit Allocator(Machine& machine) : machine_(machine) {}

  const Allocation& allocate(Allocation::Kind kind, std::uint64_t size, Details details);
  /// Gives a graph's allocation its address. The host can name it only from admit() to retire().
  const Allocation& reserve(std::uint64_t size);
  void admit(const Allocation& allocation, Details details);
  void adopt(void* host_memory, std::uint64_t size, unsigned flags);
  /// The live allocation of one of these kinds that starts at the pointer.
  const Allocation& to_release(const void* pointer, std::initializer_list<Allocation::Kind> kinds,
                               cudaError_t otherwise = cudaErrorInvalidValue) const;
  void release(const Allocation& allocation);
  /// The two halves of a release. In between, the host can no longer name the memory, and work that
  /// it has queued can still use it.
  void retire(const Allocation& allocation);
  void release(const Allocation& allocation, HostStack stack);
  /// Module variables and the kernels' heap too, but not what came from a pool.
  void release_all();

  /// The live allocation that holds the byte, or null.
  const Allocation* find(const void* pointer) const;
  /// The same, or any allocation of a graph.
  const Allocation* find_for_graph(const void* pointer) const;
  bool is_of_graph(const Allocation& allocation) const { return of_graphs_.contains(&allocation); }
  Details details(const Allocation& allocation) const;
  std::uint64_t free_bytes() const;
  std::uint64_t bytes_in_pool(cudaMemPool_t pool) const;

 private:
  Allocation& take_memory(Allocation::Kind kind, std::uint64_t size);
  bool can_be_named(const Allocation& allocation) const;

  Machine& machine_;
  std::unordered_map<const Allocation*, Details> live_;
  std::unordered_set<const Allocation*> retired_;
  std::unordered_set<const Allocation*> of_graphs_;
  std::unordered_map<cudaMemPool_t, std::uint64_t> pool_bytes_;
  std::uint64_t device_bytes_ = 0;
};

inline bool is_host_memory(const Allocation& allocation) {
  return allocation.kind == Allocation::Kind::pinned ||
         allocation.kind == Allocation::Kind::registered;
}

inline void* pointer_to(const Allocation& allocation) {
  return reinterpret_cast<void*>(allocation.base);
}

}  // namespace casebook::simulator
