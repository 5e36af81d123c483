#include "simulator/runtime/runtime.hpp"

#include "simulator/runtime/api_call.hpp"

namespace casebook::simulator {

Runtime::Runtime(const Settings& switches) : settings(switches) {
  machine.add_observer(progress);
  machine.add_observer(order_check);
}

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

std::shared_ptr<const StreamWork> Runtime::begin_work(StreamId stream, const Function* kernel) {
  ++work_count_;
  auto work = std::make_shared<const StreamWork>(
      StreamWork{timeline.enqueue(stream), current_call, kernel, capture_host_stack()});
  order_check.begin(work);
  return work;
}

void Runtime::wait_for(const VectorClock& mark) {
  reveal_fault();
  timeline.host_waits(mark);
}

void Runtime::wait_for_device() {
  reveal_fault();
  timeline.host_waits_for_all();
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
  return machine.clock + work_count_ * overhead_of_work;
}

void Runtime::reset() {
  machine.notify(&Observer::on_reset, machine.memory());
  timeline.host_waits_for_all();
  allocator.release_all();
  registry.reset();
  for (const auto& [handle, removed] : streams.take_all()) timeline.remove_stream(removed.id);
  events.take_all();
  options = {};
  machine.heap_bytes_left = options.limits.at(cudaLimitMallocHeapSize);
  fault = cudaSuccess;
  fault_is_known = false;
}

}  // namespace casebook::simulator
