#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "evidence/inspect/threads.hpp"

namespace casebook::evidence::inspect {

/// Up to 8 bytes, as they were at some time.
struct Reading {
  /// From best to worst; several bytes are as their worst.
  enum class State : std::uint8_t { known, unwritten, unrecorded, outside };

  State state = State::known;
  std::uint64_t bits = 0;

  bool is_known() const { return state == State::known; }
  bool operator==(const Reading&) const = default;
};

/// The write that some bytes of memory came from.
struct Writer {
  Reading::State state = Reading::State::known;
  Id access = none;  ///< if the block itself made it
  unsigned lane = 0;
  Id outside = none;  ///< else of Recording::outside_writes, if the recording knows
};

/// What each variable and each byte of memory held at any time, without replaying the block.
class History {
 public:
  explicit History(const Recording& recording);

  /// The assignments to one call's variable before assignment `time`, in their order.
  std::span<const Id> assignments(Id call, Id variable, Id time) const;
  Reading read_variable(Thread thread, std::span<const Id> assignments, std::uint64_t offset,
                        std::uint32_t size) const;

  /// Before access `time`.
  Reading read_memory(Id object, std::int64_t offset, std::uint32_t size, Id time) const;
  /// The last one before access `time` to any of those bytes.
  Writer writer(Id object, std::int64_t offset, std::uint32_t size, Id time) const;

  Id visit_of_access(Id access) const;
  Id visit_of_assignment(Id assignment) const;

 private:
  struct Store {
    Id object = none;
    std::int64_t offset = 0;
    Id access = none;
    std::uint8_t lane = 0;
  };

  /// The last to each address from which one could reach those bytes, in the order of time.
  std::vector<Store> last_stores(Id object, std::int64_t offset, std::uint32_t size, Id time) const;
  const recording::Extent* extent_at(Id object, std::uint64_t offset) const;
  bool is_inside(Id object, std::int64_t offset, std::uint32_t size) const;

  const Recording& recording_;
  std::vector<Id> assignments_;  ///< by call, variable and time
  std::vector<Store> stores_;    ///< by object, offset and time
  std::uint32_t widest_store_ = 1;
};

/// A little-endian number of at most 8 bytes.
std::uint64_t number_from(std::span<const std::byte> bytes);

}  // namespace casebook::evidence::inspect
