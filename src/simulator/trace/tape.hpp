#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "simulator/machine/warp.hpp"

namespace casebook::simulator::trace {

/// An Activation, as far as it must outlive its call.
struct CallRecord {
  std::uint64_t serial = 0;
  const Function* function = nullptr;
  const Instruction* call = nullptr;
  std::shared_ptr<const CallRecord> caller;
};

/// An instruction within one call.
struct ProgramPoint {
  const Instruction* instruction = nullptr;  ///< null for no place
  const CallRecord* call = nullptr;

  evidence::Frames frames() const;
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
    LaneMask lanes;
  };

  void clear();
  void record_sources(const Warp& warp, const Instruction& instruction, LaneMask lanes);
  void record_results(const Warp& warp, const Instruction& instruction, LaneMask lanes);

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
  std::size_t limit_ = 0;
  std::vector<std::shared_ptr<const CallRecord>> calls_by_depth_;
};

}  // namespace casebook::simulator::trace
