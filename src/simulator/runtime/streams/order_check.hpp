#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "simulator/checks/findings.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"
#include "simulator/runtime/streams/order_findings.hpp"
#include "simulator/runtime/streams/timeline.hpp"

namespace casebook::simulator {

/// Finds work in different streams that uses the same bytes, or allocates or frees them, with no
/// event or synchronisation in between.
///
/// While a launch has no stream to overlap with, it notes only each block's first access to each
/// allocation. That costs next to nothing, and still catches most conflicts with a later stream.
class StreamOrderCheck final : public Observer {
 public:
  StreamOrderCheck(const Timeline& timeline, Findings findings)
      : timeline_(timeline), findings_(findings) {}

  /// The events between these two belong to the work.
  void begin(std::shared_ptr<const StreamWork> work);
  void end();

  /// The current work is a stream-ordered allocation or free.
  void on_allocate(const Allocation& allocation);
  void on_free(const Allocation& allocation);

  void on_block_begin(const Block&) override { ++block_serial_; }
  void on_access(const MemoryAccess& access) override;
  void on_host_access(const HostAccess& access) override;
  void on_release(const Allocation& allocation) override;

 private:
  /// An allocation's uses that the host has not seen finish, oldest first.
  struct History {
    std::shared_ptr<const StreamWork> allocated_by;
    std::map<StreamId, std::deque<Footprint>> by_stream;
  };

  /// One use of one allocation by the current work.
  struct Usage {
    const Allocation* allocation = nullptr;
    Use use;
    FootprintIndex rivals;
    std::optional<ByteMarks> marks;
    std::vector<Footprint> footprints;
    bool reported = false;
  };

  /// Where the current work keeps a use of an allocation.
  struct Slot {
    Usage* usage = nullptr;
    std::uint64_t sampled_block = 0;
  };

  Slot& slot_of(const Allocation& allocation, Use use);
  Usage& usage_of(const Allocation& allocation, Use use);
  std::vector<const Footprint*> unordered_footprints(History& history, Use use) const;
  void note(Usage& usage, Footprint& footprint, ByteRange range, const MemoryAccess* access);
  void note_lanes(Usage& usage, const MemoryAccess& access);
  void note_host_range(const Allocation& allocation, evidence::Access access, ByteRange range);
  Footprint& footprint_of(Usage& usage, const MemoryAccess& access) const;

  const Timeline& timeline_;
  OrderFindings findings_;
  std::unordered_map<std::uint32_t, History> histories_;

  std::shared_ptr<const StreamWork> work_;
  bool samples_ = false;
  std::uint64_t block_serial_ = 1;
  std::deque<Usage> usages_;
  std::vector<std::array<Slot, Use::count>> slots_;  ///< by allocation
};

}  // namespace casebook::simulator
