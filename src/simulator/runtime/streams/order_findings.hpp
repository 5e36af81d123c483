#pragma once

#include <cstdint>
#include <vector>

#include "simulator/checks/findings.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// Reports what the stream-order check finds. `access` is null for a copy or a memset.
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
  facts::StreamWork facts_of(const StreamWork& work) const;
  facts::StreamWork facts_of(const Footprint& footprint) const;
  void report(evidence::Kind kind, const Allocation& allocation, std::uint64_t offset,
              const facts::StreamWork& use, const MemoryAccess* access,
              std::vector<evidence::RelatedPlace> related, facts::Event event);

  Findings findings_;
};

}  // namespace casebook::simulator
