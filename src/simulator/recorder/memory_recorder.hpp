#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "simulator/recorder/planner.hpp"
#include "simulator/recorder/write_log.hpp"

namespace casebook::simulator::recorder {

/// Records a block's accesses, and the memory around them as the block found it.
class MemoryRecorder {
 public:
  MemoryRecorder(rec::Recording& out, const WriteLog& writes, Symbolize symbolize)
      : out_(out), writes_(writes), symbolize_(std::move(symbolize)) {}

  /// It is about to happen, in the last visit.
  void add(const MemoryAccess& access);
  void add(const BadAccess& bad);
  /// Gives the last write the bytes that this copy will bring, so that they are its line's.
  void take_copied(const AsyncCopy& copy);
  /// Takes the bytes that the instruction's writes have left.
  void finish_instruction() {
    if (!unfinished_.empty()) take_written();
  }

  /// Forgets all that has been recorded.
  void start_window();
  /// Lists the objects that the block did not use, the variables that are objects, and the extents.
  void finish(Machine& machine, const Launch& launch, const std::vector<Planner::Static>& statics);

 private:
  /// A part of an object, copied before the block first used it.
  struct Patch {
    Id object = none;
    std::uint32_t size = 0;
    Id bytes = 0;
    std::uint64_t taken_at = 0;  ///< by the WriteLog's count
  };
  struct Unfinished {
    Id access = none;
    const std::byte* start = nullptr;  ///< of the object
  };

  Id object_of(const Allocation& allocation);
  Id shared_object_at(const Launch& launch, std::uint64_t address);
  /// Returns the offsets between which no more need be kept.
  std::pair<std::uint64_t, std::uint64_t> keep_around(Id object, const std::byte* start,
                                                      std::uint64_t offset);
  void copy_values(const rec::MemoryAccess& access, const std::byte* start);
  void take_written();
  void add_extents();

  rec::Recording& out_;
  const WriteLog& writes_;
  Symbolize symbolize_;
  std::map<std::uint32_t, Id> by_allocation_;
  std::map<std::uint64_t, Id> by_shared_slot_;
  std::map<std::uint64_t, Patch> patches_;  ///< by generic address
  std::uint64_t patch_bytes_ = 0;
  std::vector<Unfinished> unfinished_;
};

}  // namespace casebook::simulator::recorder
