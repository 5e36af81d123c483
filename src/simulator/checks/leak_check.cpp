// Allocations that the program never frees.
#include <utility>

#include "simulator/checks/check_factories.hpp"

namespace casebook::simulator {
namespace {

bool must_be_freed(const Allocation& allocation) {
  using Kind = Allocation::Kind;
  // A __managed__ variable has a name.
  return allocation.name.empty() &&
         (allocation.kind == Kind::device || allocation.kind == Kind::managed ||
          allocation.kind == Kind::pinned || allocation.kind == Kind::heap);
}

class LeakCheck final : public RareEventCheck {
 public:
  explicit LeakCheck(Findings findings) : findings_(findings) {}

  void on_launch_end(const Launch&, Outcome outcome) override {
    faulted_ |= outcome != Outcome::completed;
  }

  void on_reset(const DeviceMemory& memory) override { judge(memory, false); }
  void on_shutdown(const DeviceMemory& memory) override { judge(memory, true); }

 private:
  void judge(const DeviceMemory& memory, bool pools_too) {
    // After a fault, cudaFree fails: the program had no way to free anything.
    if (std::exchange(faulted_, false)) return;
    for (const Allocation& allocation : memory.allocations()) {
      if (!allocation.live || (allocation.is_pooled && !pools_too)) continue;
      if (must_be_freed(allocation) && findings_.admit()) report(allocation);
    }
  }

  void report(const Allocation& allocation) const {
    findings_.report({.kind = evidence::Kind::leak,
                      .space = evidence::Space::global,
                      .size = allocation.size,
                      .address = allocation.base},
                     {.device_frames = allocation.allocated.device,
                      .host_frames = findings_.host_frames(allocation.allocated.host)},
                     facts::Leak{findings_.object_of(allocation)});
  }

  Findings findings_;
  bool faulted_ = false;
};

}  // namespace

std::unique_ptr<Observer> make_leak_check(Findings findings) {
  return std::make_unique<LeakCheck>(findings);
}

}  // namespace casebook::simulator
