#include "simulator/runtime/host/unpublished_writes.hpp"

#include <utility>

namespace casebook::simulator {

void UnpublishedWrites::add(const Allocation& allocation, std::span<const Footprint* const> writes,
                            const Footprint& flag) {
  const bool is_plain_flag = !flag.use.is_strong();
  for (const Footprint* write : writes) {
    // Who uses one plain word as a flag may use another.
    if (write == &flag || write->use.is_strong() || (is_plain_flag && write->is_signal)) continue;
    Footprint late =
        write->without_first(is_plain_flag ? write->fenced_bytes : write->flagged_bytes);
    late.is_signal = false;
    if (!late.ranges.empty()) by_allocation_[allocation.id].push_back(std::move(late));
  }
}

void UnpublishedWrites::suppose_flag(const Allocation& allocation, const Footprint& write,
                                     ByteRange word) {
  supposed_flag_.emplace(write).ranges = {word};
  flag_allocation_ = allocation.id;
}

void UnpublishedWrites::append_to(std::vector<const Footprint*>& rivals,
                                  const Allocation& allocation) const {
  if (supposed_flag_ && flag_allocation_ == allocation.id) rivals.push_back(&*supposed_flag_);
  const auto writes = by_allocation_.find(allocation.id);
  if (writes == by_allocation_.end()) return;
  for (const Footprint& write : writes->second) rivals.push_back(&write);
}

bool UnpublishedWrites::is_read_as_data(const HostTouch& touch) {
  constexpr unsigned rereads_of_data = 8;
  return ++rereads_[touch.instruction] == rereads_of_data;
}

}  // namespace casebook::simulator
