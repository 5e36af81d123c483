#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "simulator/runtime/host/host_findings.hpp"
#include "simulator/runtime/streams/footprint.hpp"

namespace casebook::simulator {

/// The host has read a flag of some work, and has not waited. These are the work's writes that the
/// flag does not vouch for, since no fence of system scope stands between them and it.
class UnpublishedWrites {
 public:
  /// `writes` are all of the flag's work in that allocation.
  void add(const Allocation& allocation, std::span<const Footprint* const> writes,
           const Footprint& flag);
  /// A plain write that is taken for a flag only because the host kept reading that word.
  void suppose_flag(const Allocation& allocation, const Footprint& write, ByteRange word);

  bool is_empty() const { return by_allocation_.empty() && !supposed_flag_; }
  void append_to(std::vector<const Footprint*>& rivals, const Allocation& allocation) const;

  bool is_supposed_flag(const Footprint& write) const {
    return supposed_flag_ && &write == &*supposed_flag_;
  }
  /// Counts a read of that word which can bring nothing new. A wait ends once it has its answer, so
  /// one instruction that goes on reading belongs to a loop over data.
  bool is_read_as_data(const HostTouch& touch);

 private:
  std::map<std::uint32_t, std::vector<Footprint>> by_allocation_;
  std::optional<Footprint> supposed_flag_;
  std::uint32_t flag_allocation_ = 0;
  std::map<std::uintptr_t, unsigned> rereads_;  ///< by instruction
};

}  // namespace casebook::simulator
