#pragma once

#include <cstdint>

#include "simulator/checks/reporter.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// Words what the stream-order check finds. `access` is null for a copy or a memset.
class OrderFindings {
 public:
  explicit OrderFindings(Reporter& reporter) : reporter_(reporter) {}

  void conflict(const Allocation& allocation, std::uint64_t offset, const Footprint& later,
                const MemoryAccess* access, const Footprint& earlier);
  void freed_in_use(const Allocation& allocation, const StreamWork& free, const Footprint& use);
  /// A `use` with no bytes is a free.
  void used_before_allocation(const Allocation& allocation, const StreamWork& allocated_by,
                              const Footprint& use, const MemoryAccess* access);

 private:
  evidence::Site site_of(const Footprint& footprint);
  void report(evidence::Kind kind, const Allocation& allocation, std::uint64_t offset,
              const Footprint& footprint, const MemoryAccess* access, evidence::Site site);

  Reporter& reporter_;
};

}  // namespace casebook::simulator
