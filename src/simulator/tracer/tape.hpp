#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

#include "simulator/machine/warp.hpp"

namespace casebook::simulator::tracer {

/// An Activation, as far as it must outlive its call.
struct CallRecord {
  std::uint64_t serial = 0;
  const Function* function = nullptr;
  const Instruction* call = nullptr;
  std::shared_ptr<const CallRecord> caller;
};

/// Orders all that happens in a run.
struct Time {
  std::uint64_t writes = 0;  ///< WriteLog::now
  std::uint64_t tick = 0;    ///< counts the instructions that are traced

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with 0.
  auto operator<=>(const Time&) const = default;
};

/// What a warp has executed, with every operand's value. So that it stays small, a loop keeps only
/// its first and last rounds, and the round in which a sum first overflowed.
class Tape {
 public:
  struct Entry {
    const Instruction* instruction;
    std::shared_ptr<const CallRecord> call;
    std::uint64_t path;
    std::size_t first_word;
    Time time;
    LaneMask lanes;
    LaneMask finished = 0;  ///< those that have their results
    bool is_pinned = false;
  };

  void record_sources(const Warp& warp, const Instruction& instruction, LaneMask lanes, Time time);
  void record_results(const Warp& warp, const Instruction& instruction, LaneMask lanes);

  /// The rounds that are now the last ones are kept for good.
  void pin();

  std::size_t bytes() const {
    return words_.size() * sizeof(std::uint32_t) + entries_.size() * sizeof(Entry);
  }
  const std::vector<Entry>& entries() const { return entries_; }
  /// Of Instruction::operands, zero-extended.
  std::uint64_t operand(const Entry& entry, std::size_t index, unsigned lane) const;

 private:
  std::shared_ptr<const CallRecord> call_of(const Activation& activation);
  void save(const Warp& warp, const Entry& entry, std::size_t begin, std::size_t end);
  LaneMask overflowing_lanes(const Entry& entry) const;
  std::vector<bool> entries_to_keep() const;
  void thin_out();

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> words_;
  std::size_t words_used_ = 0;
  std::size_t limit_ = 16384;
  std::vector<std::shared_ptr<const CallRecord>> calls_by_depth_;
};

}  // namespace casebook::simulator::tracer
