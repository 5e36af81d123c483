#include "simulator/machine/fast_path/spread.hpp"

#include <algorithm>
#include <array>

namespace casebook::simulator::fast_path {
namespace {

constexpr std::size_t most_spreads = 2048;

std::int32_t stride_within_octets(std::span<const std::int32_t> offsets, ActiveThreads active) {
  std::optional<std::int32_t> stride;
  for (unsigned first = 0; first < offsets.size(); first += octet_size) {
    if ((active.by_warp[first / warp_size] >> first % warp_size & 0xff) != 0xff) continue;
    if (!stride) stride = offsets[first + 1] - offsets[first];
    bool strays = false;
    for (unsigned later = first + 1; later < first + octet_size; ++later)
      strays |= offsets[later] - offsets[later - 1] != *stride;
    if (strays) return 0;
  }
  return stride.value_or(0);
}

}  // namespace

void Spread::measure(ActiveThreads active) {
  std::int32_t least = 0;
  std::int32_t most = 0;
  std::int32_t bits = 0;
  for (const std::int32_t offset : offsets) {
    least = std::min(least, offset);
    most = std::max(most, offset);
    bits |= offset;
  }
  lowest = least;
  highest = most;
  any_bits = static_cast<std::uint32_t>(bits);
  octet_stride = -limit < least && most < limit ? stride_within_octets(offsets, active) : 0;
}

std::optional<const Spread*> Spreads::sum(Term left, Term right) {
  const Key key(left.spread, left.factor, right.spread, right.factor);
  if (const auto known = sums_.find(key); known != sums_.end()) return known->second;
  if (sums_.size() == most_spreads) return std::nullopt;

  std::array<std::int64_t, most_threads> storage;
  const std::span offsets(storage.data(), whole_block_.warp_count * warp_size);
  std::ranges::fill(offsets, 0);
  for (const Term term : {left, right}) {
    if (term.is_zero()) continue;
    if (term.factor <= -Spread::limit || term.factor >= Spread::limit) return std::nullopt;
    const auto factor = static_cast<std::int32_t>(term.factor);
    for (std::size_t thread = 0; thread < offsets.size(); ++thread)
      offsets[thread] += std::int64_t{factor} * term.spread->offsets[thread];
  }
  return sums_[key] = keep(offsets);
}

std::optional<const Spread*> Spreads::keep(std::span<const std::int64_t> offsets) {
  std::uint64_t any_bits = 0;
  std::uint64_t magnitudes = 0;
  for (const std::int64_t offset : offsets) {
    any_bits |= offset;
    magnitudes |= offset < 0 ? 0 - static_cast<std::uint64_t>(offset) : offset;
  }
  if (any_bits == 0) return nullptr;
  if (magnitudes >= Spread::limit || kept_.size() == most_spreads) return std::nullopt;
  Spread& spread = kept_.emplace_back();
  spread.offsets.assign(offsets.begin(), offsets.end());
  spread.measure(whole_block_);
  return &spread;
}

}  // namespace casebook::simulator::fast_path
