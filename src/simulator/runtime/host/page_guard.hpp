#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "simulator/machine/device_memory.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

inline constexpr std::uint64_t host_page_bytes = 4096;

/// Pinned or managed memory that CUDA allocated: the host uses it, and its pages are ours.
inline bool can_be_guarded(const Allocation& allocation) {
  return allocation.kind == Allocation::Kind::pinned ||
         allocation.kind == Allocation::Kind::managed;
}

/// The offset of the allocation's first byte on the page that holds that one.
inline std::uint64_t page_of(const Allocation& allocation, std::uint64_t offset) {
  return offset - std::min(offset, (allocation.base + offset) % host_page_bytes);
}

/// The offset at which the next page begins.
inline std::uint64_t page_end(const Allocation& allocation, std::uint64_t offset) {
  return offset + host_page_bytes - (allocation.base + offset) % host_page_bytes;
}

/// Makes the host fault on allocations. Its time goes with the changes, not with their number.
class PageGuard {
 public:
  void add(const Allocation& allocation) { not_closed_[allocation.id] = &allocation; }
  void remove(const Allocation& allocation);
  /// Registered memory is the program's own, so those bytes' pages are taken only for a while.
  void borrow(const Allocation& registered, ByteRange bytes);
  /// Null if that address is on no borrowed page. It need not lie in the allocation itself.
  const Allocation* lender_of(std::uint64_t address) const;
  void return_borrowed();
  /// Needs no lock.
  static bool has_ever_borrowed() { return has_ever_borrowed_; }

  bool guards(const Allocation& allocation) const {
    return can_be_guarded(allocation) || borrowed_.contains(allocation.id);
  }
  /// The pages that it may close.
  ByteRange pages_of(const Allocation& allocation) const;
  bool is_empty() const { return not_closed_.empty() && not_open_.empty(); }
  std::vector<const Allocation*> allocations() const;
  std::size_t guarded_count() const { return not_open_.size(); }

  /// All but those that are held open.
  void close_all();
  void open_all();
  void open(const Allocation& allocation);
  /// The range is from `page_of` to `page_end`.
  void open(const Allocation& allocation, ByteRange pages, bool for_writing);
  /// Undoes the opening of one page, unless the whole allocation has been opened since.
  void close_page(const Allocation& allocation, std::uint64_t offset);

  /// For the length of a system call.
  void hold_open(const Allocation& allocation);
  void let_go(const Allocation& allocation);

 private:
  // By id. A partly open allocation is in both.
  std::map<std::uint32_t, const Allocation*> not_closed_;
  std::map<std::uint32_t, const Allocation*> not_open_;
  std::map<std::uint32_t, unsigned> holds_;
  std::map<std::uint32_t, std::pair<const Allocation*, ByteRange>> borrowed_;
  static inline std::atomic<bool> has_ever_borrowed_ = false;
};

}  // namespace casebook::simulator
