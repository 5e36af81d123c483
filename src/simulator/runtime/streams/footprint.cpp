#include "simulator/runtime/streams/footprint.hpp"

#include <algorithm>

namespace casebook::simulator {

void Footprint::add(ByteRange range) {
  bytes += range.end - range.begin;
  if (!ranges.empty() && ranges.back().end == range.begin) {
    ranges.back().end = range.end;
  } else {
    ranges.push_back(range);
  }
}

bool Footprint::is_one_word() const {
  return ranges.size() == 1 && ranges[0].end - ranges[0].begin <= sizeof(std::uint64_t);
}

Footprint Footprint::without_first(std::uint64_t count) const {
  Footprint rest = *this;
  for (ByteRange& range : rest.ranges) {
    const std::uint64_t dropped = std::min(count, range.end - range.begin);
    range.begin += dropped;
    count -= dropped;
  }
  std::erase_if(rest.ranges, [](ByteRange range) { return range.begin == range.end; });
  return rest;
}

FootprintIndex::FootprintIndex(const std::vector<const Footprint*>& footprints) {
  std::vector<Piece> all;
  for (const Footprint* footprint : footprints) {
    for (const ByteRange range : footprint->ranges) all.push_back({range, footprint});
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Piece& a, const Piece& b) { return a.range.begin < b.range.begin; });
  for (Piece piece : all) {
    if (!pieces_.empty()) piece.range.begin = std::max(piece.range.begin, pieces_.back().range.end);
    if (piece.range.begin < piece.range.end) pieces_.push_back(piece);
  }
}

FootprintIndex::Hit FootprintIndex::first_within(ByteRange range) const {
  const auto piece = std::partition_point(
      pieces_.begin(), pieces_.end(), [&](const Piece& p) { return p.range.end <= range.begin; });
  if (piece == pieces_.end() || piece->range.begin >= range.end) return {};
  return {piece->footprint, std::max(piece->range.begin, range.begin)};
}

bool ByteMarks::mark(ByteRange range) {
  auto* words = reinterpret_cast<std::uint64_t*>(bits_.data());
  std::uint64_t fresh = 0;
  for (std::uint64_t at = range.begin; at < range.end; at = (at | 63) + 1) {
    const std::uint64_t count = std::min(range.end - at, 64 - at % 64);
    const std::uint64_t mask = (~0ULL >> (64 - count)) << (at % 64);
    fresh |= mask & ~words[at / 64];
    words[at / 64] |= mask;
  }
  return fresh != 0;
}

}  // namespace casebook::simulator
