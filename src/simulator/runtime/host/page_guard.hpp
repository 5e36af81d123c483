#pragma once

#include <cstdint>
#include <map>

#include "simulator/machine/device_memory.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

inline constexpr std::uint64_t host_page_bytes = 4096;

/// Pinned or managed memory that CUDA allocated: the host uses it, and its pages are ours.
inline bool can_be_guarded(const Allocation& allocation) {
  return allocation.kind == Allocation::Kind::pinned ||
         allocation.kind == Allocation::Kind::managed;
}

/// Makes the host fault on allocations. Its time goes with the changes, not with their number.
class PageGuard {
 public:
  void add(const Allocation& allocation) { not_closed_[allocation.id] = &allocation; }
  void remove(const Allocation& allocation);
  bool is_empty() const { return not_closed_.empty() && not_open_.empty(); }
  std::size_t guarded_count() const { return not_open_.size(); }

  /// All but those that are held open.
  void close_all();
  void open_all();
  void open(const Allocation& allocation);
  /// The range is of whole pages.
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
};

}  // namespace casebook::simulator
