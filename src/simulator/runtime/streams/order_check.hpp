#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "simulator/checks/findings.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/runtime/streams/footprint.hpp"
#include "simulator/runtime/streams/kernel_uses.hpp"
#include "simulator/runtime/streams/launch_flags.hpp"
#include "simulator/runtime/streams/order_findings.hpp"
#include "simulator/runtime/streams/streams_by_range.hpp"
#include "simulator/runtime/streams/timeline.hpp"

namespace casebook::simulator {

/// Finds work in different streams that uses the same bytes, or allocates or frees them, with no
/// event or synchronisation in between.
class StreamOrderCheck final : public Observer {
 public:
  StreamOrderCheck(const Timeline& timeline, StreamJournal& journal, Findings findings)
      : timeline_(timeline), findings_(findings, journal) {}

  /// The events between these two belong to the work. Its footprints are kept only if something
  /// that does not wait for it may come later.
  void begin(std::shared_ptr<const StreamWork> work, bool may_have_rivals);
  void end();

  /// A stream-ordered allocation has been issued.
  void on_allocate(const Allocation& allocation, std::shared_ptr<const StreamWork> work);
  /// The current work is a stream-ordered free.
  void on_free(const Allocation& allocation);
  /// cudaFree takes stream-ordered memory at once, whatever its streams are doing.
  void on_host_free(const Allocation& allocation, const HostStack& stack);
  /// The current work is a copy or a memset, and that has happened to its memory.
  void on_transfer_after_host_free(const Allocation& allocation, evidence::Access access);

  // The footprints that conflict with a use. They last until the next work runs.
  std::vector<const Footprint*> unseen_footprints(const Allocation& allocation, Use use) const;
  std::vector<const Footprint*> footprints_of(const StreamWork& work, const Allocation& allocation,
                                              Use use) const;

  void on_fence(const Warp&, const Instruction& fence, LaneMask) override {
    flags_.on_fence(fence);
  }
  bool sees_reads_of(evidence::Space space) const override {
    return space != evidence::Space::shared;
  }
  void on_access(const MemoryAccess& access) override;
  bool allows_fast_path() const override { return true; }
  bool needs_ranges_in(const Allocation& allocation) override;
  bool objects_to(const fast_path::Trail& trail) override;
  void on_trail(const fast_path::Trail& trail) override;
  void on_host_access(const HostAccess& access) override;
  void on_release(const Allocation& allocation) override;

 private:
  /// Kept for an allocation that many streams use.
  struct Crowd {
    std::array<StreamsByRange, Use::count> by_use;
    std::size_t usages_left = 0;  ///< until it is made anew, without what has settled
  };

  /// An allocation's uses that later work may not wait for, oldest first.
  struct History {
    std::shared_ptr<const StreamWork> allocated_by;
    std::shared_ptr<const StreamWork> freed_by;
    std::map<StreamId, std::deque<Footprint>> by_stream;
    std::unique_ptr<Crowd> crowd;
  };

  /// One use of one allocation by the current work.
  struct Usage {
    const Allocation* allocation = nullptr;
    Use use;
    FootprintIndex rivals;
    FootprintIndex flags;  ///< that unordered launches have set; only for an atomic use
    std::optional<ByteMarks> marks;
    std::list<Footprint> footprints;
    bool reported = false;
    /// In a crowd, the rivals are only those of the streams that it has come near so far.
    bool has_all_rivals = true;
    std::set<StreamId> near_streams;
    unsigned widenings = 0;
  };

  /// Where the current work keeps a use of an allocation.
  struct Slot {
    Usage* usage = nullptr;
    bool is_of_no_interest = false;
  };

  bool is_allocated_in_time(const History& history) const;
  Slot& slot_of(const Allocation& allocation, Use use);
  Usage& usage_of(const Allocation& allocation, Use use);
  std::vector<const Footprint*> unordered_footprints(History& history, Use use) const;
  static std::unique_ptr<Crowd> crowd_of(const History& history);
  /// Returns whether the range brought more rivals.
  bool widen(Usage& usage, ByteRange range);
  void note(Usage& usage, Footprint& footprint, ByteRange range, const MemoryAccess* access);
  void note_flags(const MemoryAccess& access, Use use);
  void note_lanes(Usage& usage, const MemoryAccess& access);
  void note_host_range(const Allocation& allocation, evidence::Access access, ByteRange range);
  Footprint& footprint_of(Usage& usage, const MemoryAccess& access);

  const Timeline& timeline_;
  OrderFindings findings_;
  KernelUses kernel_uses_;
  std::unordered_map<std::uint32_t, History> histories_;

  std::shared_ptr<const StreamWork> work_;
  bool may_have_rivals_ = false;
  LaunchFlags flags_;
  std::deque<Usage> usages_;
  std::vector<std::array<Slot, Use::count>> slots_;  ///< by allocation
};

}  // namespace casebook::simulator
