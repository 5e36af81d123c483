#pragma once

#include <cstdint>
#include <string>

#include "simulator/checks/findings.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// Words what the stream-order check finds. `access` is null for a copy or a memset.
class OrderFindings {
 public:
  explicit OrderFindings(Findings findings) : findings_(findings) {}

  void conflict(const Allocation& allocation, std::uint64_t offset, const Footprint& later,
                const MemoryAccess* access, const Footprint& earlier);
  void freed_in_use(const Allocation& allocation, const StreamWork& free, const Footprint& use);
  /// A `use` with no bytes is a free.
  void used_before_allocation(const Allocation& allocation, const StreamWork& allocated_by,
                              const Footprint& use, const MemoryAccess* access);

 private:
  evidence::Site site_of(const Footprint& footprint) const;
  evidence::TraceStep queueing_step(const StreamWork& work, const std::string& sequel) const;
  void add_use_steps(evidence::Trace& trace, const Footprint& use, const std::string& when_queued,
                     const std::string& what) const;
  void report(evidence::Kind kind, const Allocation& allocation, std::uint64_t offset,
              const Footprint& footprint, const MemoryAccess* access, evidence::Site site);

  Findings findings_;
};

}  // namespace casebook::simulator
