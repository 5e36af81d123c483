#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "simulator/machine/device_memory.hpp"
#include "simulator/machine/launch.hpp"
#include "simulator/machine/module.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

class Rivals;

namespace fast_path {
class FastPath;
}

/// The simulated device. It runs one launch at a time, on the calling thread.
class Machine {
 public:
  /// As %nsmid and the device's properties give it. So many blocks can wait for each other.
  static constexpr unsigned multiprocessor_count = 4;
  static constexpr unsigned max_resident_blocks = 16 * multiprocessor_count;

  Machine();
  ~Machine();

  /// Throws Unsupported for PTX that it cannot read.
  Module& load(std::string ptx, const Module* linked_with = nullptr);
  /// Runs the kernel to its end. Throws Unsupported.
  Outcome run(const Launch& launch);

  /// Keeps a kernel's printf until it is taken. What outgrows the buffer goes to stdout at once.
  void print(std::string_view text);
  std::string take_printed() { return std::exchange(printed_, {}); }

  DeviceMemory& memory() { return memory_; }
  /// Releases the allocation and tells the observers.
  void release(const Allocation& allocation, CallSite site);

  /// Who is told of each kind of access.
  struct AccessObservers {
    std::vector<Observer*> of_global_reads;
    std::vector<Observer*> of_shared_reads;
    std::vector<Observer*> of_the_rest;
  };

  /// The observer must outlive the machine's last use.
  void add_observer(Observer& observer);
  /// Returns those that saw accesses until now.
  AccessObservers exchange_access_observers(AccessObservers observers) {
    return std::exchange(access_observers_, std::move(observers));
  }
  void notify_access(const MemoryAccess& access) const {
    const bool reads = access.access == evidence::Access::read;
    const std::vector<Observer*>& observers =
        reads && access.space == evidence::Space::global   ? access_observers_.of_global_reads
        : reads && access.space == evidence::Space::shared ? access_observers_.of_shared_reads
                                                           : access_observers_.of_the_rest;
    for (Observer* observer : observers) observer->on_access(access);
  }
  void notify_local_access(const MemoryAccess& access) const {
    for (Observer* observer : local_observers_) observer->on_access(access);
  }
  template <typename Event, typename... Arguments>
  void notify(Event event, const Arguments&... arguments) const {
    for (Observer* observer : observers_) (observer->*event)(arguments...);
  }
  template <typename Question, typename Argument>
  bool any_observer(Question question, const Argument& argument) const {
    return std::ranges::any_of(observers_,
                               [&](Observer* observer) { return (observer->*question)(argument); });
  }
  void notify_warp_sync(const Warp& warp, std::span<const Strand> strands, LaneMask members,
                        LaneMask mask);
  bool is_watched(const Warp& warp);

  /// Gives a function an address.
  std::uint64_t register_function(Function& function);
  /// Null if the address is no function's.
  Function* function_at(std::uint64_t address) const;
  const Allocation& kernel_parameters() const { return kernel_parameters_; }

  /// What kernels may still take with malloc: cudaLimitMallocHeapSize at first.
  std::uint64_t heap_bytes_left = 8 << 20;
  /// Where the clocks of the next block start.
  std::uint64_t clock = 0;
  std::vector<const Function*> decoded_functions;
  /// If set, they contend for every compare-and-swap.
  Rivals* rivals = nullptr;
  /// The fast path is tried for launches of at least so many threads; with 0, never.
  std::uint64_t fast_path_threads = 1024;

 private:
  bool may_take_fast_path(const Launch& launch) const;

  std::string printed_;
  DeviceMemory memory_;
  Allocation& kernel_parameters_;
  std::deque<Module> modules_;
  std::vector<Function*> functions_;
  std::vector<Observer*> observers_;
  AccessObservers access_observers_;
  std::vector<Observer*> warp_sync_observers_;
  std::vector<Observer*> watchers_;
  std::vector<Observer*> local_observers_;
  std::unique_ptr<fast_path::FastPath> fast_path_;
};

}  // namespace casebook::simulator
