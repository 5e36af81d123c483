#include "simulator/runtime/graphs/graph_memory.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "simulator/runtime/runtime.hpp"

namespace casebook::simulator {

GraphMemory::GraphMemory(Runtime& runtime) : runtime_(runtime), pool_(runtime.pools.add({})) {}

GraphAllocation GraphMemory::reserve(cudaGraph_t graph, std::uint64_t size) {
  require(size != 0, "The size is 0.");
  const Allocation& allocation = runtime_.allocator.reserve(size);
  reservations_[&allocation] = {graph};
  // Until a launch, any use comes before the allocation.
  const Turn never{{legacy_stream, UINT64_MAX}};
  runtime_.order_check.on_allocate(
      allocation, std::make_shared<const StreamWork>(StreamWork{
                      never, Runtime::current_call, nullptr, allocation.allocated.host}));
  return {&allocation};
}

GraphFree GraphMemory::claim_free(cudaGraph_t graph, const void* pointer) {
  const auto found = reservations_.find(runtime_.allocator.find_for_graph(pointer));
  require(found != reservations_.end() && pointer_to(*found->first) == pointer,
          "A graph can free only what a graph has allocated.");
  Reservation& reservation = found->second;
  require(reservation.freed_by != graph && reservation.freed_by != reservation.owner,
          "A node frees this memory already.");
  require(
      graph != reservation.owner || (reservation.freed_by == nullptr && !reservation.was_launched),
      "The memory has been used outside its graph, so that graph can no longer free it.");
  reservation.freed_by = graph;
  return {found->first};
}

bool GraphMemory::is_allocated(const Allocation& allocation) const {
  return runtime_.allocator.find(pointer_to(allocation)) != nullptr;
}

void GraphMemory::queue_allocation(StreamId stream, const Allocation& allocation) {
  runtime_.allocator.admit(allocation, {.pool = pool_});
  most_bytes = std::max(most_bytes, bytes());
  const auto work = runtime_.work.add(stream, [this, &allocation](const StreamWork& running) {
    runtime_.work.end_lingering(allocation);
    if (allocation.live) return;
    runtime_.machine.memory().revive(allocation);
    runtime_.order_check.on_allocate(allocation, std::make_shared<const StreamWork>(running));
  });
  runtime_.journal.note_work(work, StreamJournal::Kind::allocation, allocation.base);
  if (!std::exchange(reservations_.at(&allocation).was_launched, true)) {
    runtime_.order_check.on_allocate(allocation, work);
  }
}

void GraphMemory::queue_free(StreamId stream, const Allocation& allocation) {
  runtime_.allocator.retire(allocation);
  runtime_.work.add_free(stream, allocation);
}

void GraphMemory::release_unused() {
  for (const auto& [allocation, reservation] : reservations_) {
    if (!reservation.was_launched) runtime_.allocator.release(*allocation, {});
  }
}

std::uint64_t GraphMemory::bytes() const { return runtime_.allocator.bytes_in_pool(pool_); }

}  // namespace casebook::simulator
