#pragma once

#include <cstdint>
#include <map>

#include "simulator/runtime/graphs/graph.hpp"

namespace casebook::simulator {

/// The allocations of graphs. Each has its address from the making of its node, and its memory from
/// each launch until the next free. Its functions throw ApiFailure.
class GraphMemory {
 public:
  explicit GraphMemory(Runtime& runtime);

  GraphAllocation reserve(cudaGraph_t graph, std::uint64_t size);
  GraphFree claim_free(cudaGraph_t graph, const void* pointer);

  /// As far as the host has issued work.
  bool is_allocated(const Allocation& allocation) const;
  void queue_allocation(StreamId stream, const Allocation& allocation);
  void queue_free(StreamId stream, const Allocation& allocation);
  /// The program ends, and what no launch has allocated is no leak.
  void release_unused();

  std::uint64_t bytes() const;
  std::uint64_t most_bytes = 0;

 private:
  struct Reservation {
    cudaGraph_t owner = nullptr;
    cudaGraph_t freed_by = nullptr;  ///< the last graph to get a node for that
    bool was_launched = false;
  };

  Runtime& runtime_;
  cudaMemPool_t pool_;
  std::map<const Allocation*, Reservation> reservations_;
};

}  // namespace casebook::simulator
