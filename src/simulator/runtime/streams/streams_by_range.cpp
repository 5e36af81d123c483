#include "simulator/runtime/streams/streams_by_range.hpp"

#include <algorithm>

namespace casebook::simulator {

void StreamsByRange::add(const Footprint& footprint) {
  if (footprint.ranges.empty()) return;
  const auto end = split_at(std::ranges::max(footprint.ranges, {}, &ByteRange::end).end);
  const auto begin = split_at(std::ranges::min(footprint.ranges, {}, &ByteRange::begin).begin);
  for (auto stretch = begin; stretch != end; ++stretch) {
    stretch->second.insert(footprint.work->turn.moment.stream);
  }
}

void StreamsByRange::collect(ByteRange range, std::set<StreamId>& found, std::size_t most) const {
  for (auto stretch = std::prev(stretches_.upper_bound(range.begin));
       stretch != stretches_.end() && stretch->first < range.end; ++stretch) {
    for (const StreamId stream : stretch->second) {
      if (found.size() >= most) return;
      found.insert(stream);
    }
  }
}

StreamsByRange::Stretches::iterator StreamsByRange::split_at(std::uint64_t offset) {
  const auto holder = std::prev(stretches_.upper_bound(offset));
  return stretches_.try_emplace(offset, holder->second).first;
}

}  // namespace casebook::simulator
