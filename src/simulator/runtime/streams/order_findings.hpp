#pragma once

#include <cstdint>
#include <vector>

#include "simulator/checks/findings.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"
#include "simulator/runtime/streams/stream_journal.hpp"

namespace casebook::simulator {

facts::StreamWork work_facts(const Findings& findings, const Footprint& footprint);
evidence::RelatedPlace as_other_access(const facts::StreamWork& work);

/// Reports what the stream-order check finds. `access` is null for a copy or a memset.
class OrderFindings {
 public:
  OrderFindings(Findings findings, StreamJournal& journal)
      : findings_(findings), journal_(journal) {}

  /// The finding is on whichever of the two was issued later.
  void conflict(const Allocation& allocation, std::uint64_t offset, const Footprint& running,
                const MemoryAccess* access, const Footprint& finished);
  void freed_in_use(const Allocation& allocation, const StreamWork& free, const Footprint& use);
  /// A `use` with no bytes is a free.
  void used_before_allocation(const Allocation& allocation, const StreamWork& allocated_by,
                              const Footprint& use, const MemoryAccess* access);

 private:
  void report(evidence::Kind kind, const Allocation& allocation, std::uint64_t offset,
              const Footprint& use, const MemoryAccess* access,
              std::vector<evidence::RelatedPlace> related, facts::Event event);

  Findings findings_;
  StreamJournal& journal_;
};

}  // namespace casebook::simulator
