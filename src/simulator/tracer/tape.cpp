#include "simulator/tracer/tape.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "simulator/checks/places.hpp"

namespace casebook::simulator::tracer {
namespace {

std::size_t words_of(Operand operand) { return operand.is_wide() ? 2 * warp_size : warp_size; }

std::size_t words_before(const Instruction& instruction, std::size_t index) {
  std::size_t words = 0;
  for (std::size_t earlier = 0; earlier < index; ++earlier) {
    words += words_of(instruction.all_operands()[earlier]);
  }
  return words;
}

/// A saturated sum cannot overflow, and one with a carry is meant to.
bool is_plain_int_sum(const Instruction& instruction) {
  return instruction.opcode == Opcode::add && instruction.type == ptx::types::s32 &&
         !instruction.saturates && !instruction.reads_carry && !instruction.writes_carry;
}

/// Counts, for each lane, up to a few executions of an instruction.
class Quota {
 public:
  /// Whether one of the lanes was still within it.
  bool take(LaneMask lanes) {
    const bool has_room = (lanes & ~reached_.back()) != 0;
    for (std::size_t count = reached_.size() - 1; count > 0; --count) {
      reached_[count] |= reached_[count - 1] & lanes;
    }
    reached_[0] |= lanes;
    return has_room;
  }

 private:
  std::array<LaneMask, 3> reached_{};
};

}  // namespace

std::shared_ptr<const CallRecord> Tape::call_of(const Activation& activation) {
  if (activation.depth >= calls_by_depth_.size()) calls_by_depth_.resize(activation.depth + 1);
  std::shared_ptr<const CallRecord>& call = calls_by_depth_[activation.depth];
  if (!call || call->serial != activation.serial) {
    call = std::make_shared<const CallRecord>(
        CallRecord{activation.serial, activation.function, activation.call,
                   activation.caller != nullptr ? call_of(*activation.caller) : nullptr});
  }
  return call;
}

void Tape::save(const Warp& warp, const Entry& entry, std::size_t begin, std::size_t end) {
  std::uint32_t* next = &words_[entry.first_word + words_before(*entry.instruction, begin)];
  for (std::size_t index = begin; index < end; ++index) {
    const Operand operand = entry.instruction->all_operands()[index];
    std::memcpy(next, warp.values<std::uint32_t>(operand), words_of(operand) * sizeof *next);
    next += words_of(operand);
  }
}

void Tape::record_sources(const Warp& warp, const Instruction& instruction, LaneMask lanes,
                          Time time) {
  if (entries_.size() >= limit_) thin_out();
  const Activation& activation = *warp.running().activation;
  entries_.push_back({&instruction, call_of(activation), call_path_key(instruction, activation),
                      words_used_, time, lanes});
  words_used_ += words_before(instruction, instruction.operand_count);
  if (words_used_ >= words_.size()) words_.resize(words_used_ + words_used_ / 2 + 1);
  save(warp, entries_.back(), instruction.destination_count, instruction.operand_count);
}

void Tape::record_results(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  // Lanes that came to a shuffle one group at a time can leave it together.
  for (auto entry = entries_.rbegin(); lanes != 0 && entry != entries_.rend(); ++entry) {
    if ((entry->lanes & lanes) == 0) continue;
    if (entry->instruction == &instruction) {
      save(warp, *entry, 0, instruction.destination_count);
      entry->finished |= entry->lanes & lanes;
    }
    lanes &= ~entry->lanes;
  }
}

std::uint64_t Tape::operand(const Entry& entry, std::size_t index, unsigned lane) const {
  const Operand operand = entry.instruction->all_operands()[index];
  const std::uint32_t* words = &words_[entry.first_word + words_before(*entry.instruction, index)];
  if (operand.is_wide()) return words[2 * lane] | std::uint64_t{words[2 * lane + 1]} << 32;
  return (words[lane] ^ (operand.negated ? 1U : 0U)) & ((1ULL << 8 * operand.bytes) - 1);
}

LaneMask Tape::overflowing_lanes(const Entry& entry) const {
  if (!is_plain_int_sum(*entry.instruction)) return 0;
  const std::uint32_t* sum = &words_[entry.first_word];
  const std::uint32_t* left = sum + warp_size;
  const std::uint32_t* right = left + warp_size;
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    lanes |= ((left[lane] ^ sum[lane]) & (right[lane] ^ sum[lane])) >> 31 << lane;
  }
  return lanes & entry.lanes;
}

std::vector<bool> Tape::entries_to_keep() const {
  struct Quotas {
    Quota first;
    Quota last;
    Quota overflowing;
  };
  std::unordered_map<std::uint64_t, Quotas> by_path;
  std::vector<Quotas*> quotas(entries_.size());
  std::vector<bool> keep(entries_.size());
  constexpr unsigned longest_round = 64;
  std::uint64_t overflow_path = 0;
  unsigned after_overflow = 0;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    const Entry& entry = entries_[index];
    quotas[index] = &by_path[entry.path];
    const bool is_early = quotas[index]->first.take(entry.lanes);
    // The rest of that round carries the sum to the next.
    if (entry.path == overflow_path) after_overflow = 0;
    if (quotas[index]->overflowing.take(overflowing_lanes(entry))) {
      overflow_path = entry.path;
      after_overflow = longest_round;
    }
    keep[index] = is_early || entry.is_pinned || after_overflow > 0;
    after_overflow -= after_overflow > 0 ? 1 : 0;
  }
  for (std::size_t index = entries_.size(); index-- > 0;) {
    if (quotas[index]->last.take(entries_[index].lanes)) keep[index] = true;
  }
  return keep;
}

void Tape::pin() {
  const std::vector<bool> keep = entries_to_keep();
  for (std::size_t index = 0; index < entries_.size(); ++index)
    entries_[index].is_pinned = keep[index];
}

void Tape::thin_out() {
  const std::vector<bool> keep = entries_to_keep();
  std::size_t kept = 0;
  words_used_ = 0;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    if (!keep[index]) continue;
    Entry entry = std::move(entries_[index]);
    const std::size_t words = words_before(*entry.instruction, entry.instruction->operand_count);
    std::memmove(&words_[words_used_], &words_[entry.first_word], words * sizeof(std::uint32_t));
    entry.first_word = words_used_;
    words_used_ += words;
    entries_[kept++] = std::move(entry);
  }
  entries_.resize(kept);
  limit_ = std::max(limit_, 2 * kept);
}

}  // namespace casebook::simulator::tracer
