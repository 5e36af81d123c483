#include "simulator/runtime/runtime.hpp"

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/nvtx/declared_pools.hpp"

namespace casebook::simulator {

Runtime::Runtime(const Settings& switches)
    : settings(switches),
      graphs(std::make_unique<Graphs>(*this)),
      declared_pools(std::make_unique<DeclaredPools>(*this)) {
  if (settings.fast_path_threads) machine.fast_path_threads = *settings.fast_path_threads;
  machine.add_observer(progress);
  machine.add_observer(order_check);
  machine.add_observer(host_watch);
  machine.add_observer(*declared_pools);
  if (settings.sample_budget) sampler.cover_program(*settings.sample_budget, settings.sample_block);
}

Runtime::~Runtime() = default;

Stream Runtime::stream(cudaStream_t handle) {
  if (handle == nullptr) {
    handle = casebook_default_stream_is_per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  }
  if (handle == cudaStreamLegacy) return {};
  if (handle == cudaStreamPerThread) {
    thread_local cudaStream_t own = nullptr;
    if (!streams.contains(own)) own = streams.add({.id = timeline.add_stream(true)});
    handle = own;
  }
  return streams.at(handle);
}

void Runtime::wait_for(const VectorClock& mark) {
  work.wait(mark);
  due_output += machine.take_printed();
  reveal_fault();
}

void Runtime::wait_for_device() { wait_for(VectorClock(timeline.unseen())); }

void Runtime::require_done(const VectorClock& mark, const char* reason) {
  require(work.query(mark), reason, cudaErrorNotReady);
  reveal_fault();
}

void Runtime::reveal_fault() {
  if (fault == cudaSuccess) return;
  fault_is_known = true;
  throw ApiFailure{fault,
                   "An earlier kernel failed. This call is the first to wait for it, and later "
                   "calls fail in the same way."};
}

std::uint64_t Runtime::nanoseconds() const {
  constexpr std::uint64_t overhead_of_work = 2000;
  return machine.clock + work.finished_count() * overhead_of_work;
}

void Runtime::reset() {
  work.wait(VectorClock(timeline.unseen()));
  due_output += machine.take_printed();
  machine.notify(&Observer::on_reset, machine.memory());
  allocator.release_all();
  registry.reset();
  for (const auto& [handle, removed] : streams.take_all()) timeline.remove_stream(removed.id);
  events.take_all();
  graphs->captures.abandon_all();
  graphs->executables.take_all();
  options = {};
  machine.heap_bytes_left = options.limits.at(cudaLimitMallocHeapSize);
  fault = cudaSuccess;
  fault_is_known = false;
}

}  // namespace casebook::simulator
