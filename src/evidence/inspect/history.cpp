#include "evidence/inspect/history.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <tuple>

namespace casebook::evidence::inspect {
namespace {

using ReadingState = Reading::State;

/// Puts a value together from the writes that overlap it, taken from the newest to the oldest.
class Patchwork {
 public:
  Patchwork(std::int64_t offset, std::uint32_t size)
      : offset_(offset), size_(std::min<std::uint32_t>(size, 8)), missing_((1U << size_) - 1) {}

  void fill(std::int64_t offset, std::uint32_t size, const std::byte* bytes) {
    const std::int64_t end = std::min(offset + size, offset_ + size_);
    for (std::int64_t at = std::max(offset, offset_); at < end; ++at) {
      if (!lacks(at)) continue;
      bytes_[static_cast<std::size_t>(at - offset_)] = bytes[at - offset];
      missing_ &= ~(1U << (at - offset_));
    }
  }
  bool lacks(std::int64_t at) const { return (missing_ >> (at - offset_) & 1U) != 0; }
  bool is_whole() const { return missing_ == 0; }
  std::int64_t end() const { return offset_ + size_; }
  std::uint64_t bits() const { return number_from(bytes_); }

 private:
  std::int64_t offset_;
  std::uint32_t size_;
  unsigned missing_;
  std::array<std::byte, 8> bytes_{};
};

template <typename Store>
auto order_of(const Store& store) {
  return std::tie(store.object, store.offset, store.access, store.lane);
}

Id visit_holding(const Recording& recording, Id item, Id recording::Visit::*first) {
  const auto after =
      std::partition_point(recording.visits.begin(), recording.visits.end(),
                           [&](const recording::Visit& visit) { return visit.*first <= item; });
  return static_cast<Id>(std::max<std::ptrdiff_t>(after - recording.visits.begin() - 1, 0));
}

}  // namespace

std::uint64_t number_from(std::span<const std::byte> bytes) {
  std::uint64_t number = 0;
  std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
  return number;
}

History::History(const Recording& recording)
    : recording_(recording), assignments_(recording.assignments.size()) {
  std::iota(assignments_.begin(), assignments_.end(), Id{0});
  std::sort(assignments_.begin(), assignments_.end(), [&](Id left, Id right) {
    const auto& all = recording.assignments;
    return std::tie(all[left].call, all[left].variable, left) <
           std::tie(all[right].call, all[right].variable, right);
  });

  for (Id id = 0; id < recording.accesses.size(); ++id) {
    const recording::MemoryAccess& access = recording.accesses[id];
    if (access.access == Access::read || access.is_refused || access.object == none) continue;
    widest_store_ = std::max(widest_store_, access.size);
    Id offset = access.offsets;
    for_each_lane(access.lanes, [&](unsigned lane) {
      stores_.push_back(
          {access.object, recording.offsets[offset++], id, static_cast<std::uint8_t>(lane)});
    });
  }
  std::sort(stores_.begin(), stores_.end(),
            [](const Store& left, const Store& right) { return order_of(left) < order_of(right); });
}

std::span<const Id> History::assignments(Id call, Id variable, Id time) const {
  const auto first_from = [&](Id from) {
    return std::partition_point(assignments_.begin(), assignments_.end(), [&](Id id) {
      const recording::Assignment& made = recording_.assignments[id];
      return std::tie(made.call, made.variable, id) < std::tie(call, variable, from);
    });
  };
  return {first_from(0), first_from(time)};
}

Reading History::read_variable(Thread thread, std::span<const Id> assignments, std::uint64_t offset,
                               std::uint32_t size) const {
  Patchwork value(static_cast<std::int64_t>(offset), size);
  for (auto id = assignments.rbegin(); id != assignments.rend() && !value.is_whole(); ++id) {
    const recording::Assignment& made = recording_.assignments[*id];
    if (!thread.is_in(made.lanes)) continue;
    value.fill(made.offset, made.size,
               recording_.bytes.data() + made.bytes + thread.rank_in(made.lanes) * made.size);
  }
  return value.is_whole() ? Reading{.bits = value.bits()} : Reading{ReadingState::unwritten};
}

std::vector<History::Store> History::last_stores(Id object, std::int64_t offset, std::uint32_t size,
                                                 Id time) const {
  const auto first_from = [&](std::int64_t address, Id access) {
    const Store bound{object, address, access};
    return std::partition_point(stores_.begin(), stores_.end(), [&](const Store& store) {
      return order_of(store) < order_of(bound);
    });
  };
  std::vector<Store> found;
  for (auto run = first_from(offset - widest_store_ + 1, 0);
       run != stores_.end() && run->object == object && run->offset < offset + size;
       run = first_from(run->offset, none)) {
    // A narrow store hides only a part of a wider one before it.
    std::uint32_t covered = 0;
    const auto needed = static_cast<std::uint64_t>(offset + size - run->offset);
    constexpr int most_looked_at = 4096;
    auto store = first_from(run->offset, time);
    for (int looked = 0; store != run && covered < std::min<std::uint64_t>(needed, widest_store_) &&
                         looked < most_looked_at;
         ++looked) {
      const std::uint32_t width = recording_.accesses[(--store)->access].size;
      if (width > covered && store->offset + width > offset) found.push_back(*store);
      covered = std::max(covered, width);
    }
  }
  std::sort(found.begin(), found.end(), [](const Store& left, const Store& right) {
    return std::tie(left.access, left.lane) < std::tie(right.access, right.lane);
  });
  return found;
}

const recording::Extent* History::extent_at(Id object, std::uint64_t offset) const {
  const auto& extents = recording_.objects[object].extents;
  const auto found = std::partition_point(extents.begin(), extents.end(), [&](const auto& extent) {
    return extent.offset + extent.size <= offset;
  });
  return found != extents.end() && found->offset <= offset ? &*found : nullptr;
}

bool History::is_inside(Id object, std::int64_t offset, std::uint32_t size) const {
  const facts::MemoryObject& memory = recording_.objects[object].memory;
  return offset >= 0 && memory.holds(memory.base + static_cast<std::uint64_t>(offset), size);
}

Reading History::read_memory(Id object, std::int64_t offset, std::uint32_t size, Id time) const {
  if (!is_inside(object, offset, size)) return {ReadingState::outside};
  Patchwork value(offset, size);
  const std::vector<Store> stores = last_stores(object, offset, size, time);
  for (auto store = stores.rbegin(); store != stores.rend(); ++store) {
    const recording::MemoryAccess& access = recording_.accesses[store->access];
    value.fill(store->offset, access.size,
               recording_.bytes.data() + access.bytes +
                   Thread{store->lane}.rank_in(access.lanes) * access.size);
  }
  for (std::int64_t at = offset; at < value.end(); ++at) {
    if (!value.lacks(at)) continue;
    const recording::Extent* extent = extent_at(object, static_cast<std::uint64_t>(at));
    if (extent == nullptr) return {ReadingState::unrecorded};
    if (extent->state == recording::Extent::State::unwritten) return {ReadingState::unwritten};
    value.fill(static_cast<std::int64_t>(extent->offset), extent->size,
               recording_.bytes.data() + extent->bytes);
  }
  return {.bits = value.bits()};
}

Writer History::writer(Id object, std::int64_t offset, std::uint32_t size, Id time) const {
  if (!is_inside(object, offset, size)) return {ReadingState::outside};
  const std::vector<Store> stores = last_stores(object, offset, size, time);
  if (!stores.empty()) return {.access = stores.back().access, .lane = stores.back().lane};
  const recording::Extent* extent = extent_at(object, static_cast<std::uint64_t>(offset));
  if (extent == nullptr) return {ReadingState::unrecorded};
  if (extent->state == recording::Extent::State::unwritten) return {ReadingState::unwritten};
  return {.outside = extent->writer};
}

Id History::visit_of_access(Id access) const {
  return visit_holding(recording_, access, &recording::Visit::first_access);
}

Id History::visit_of_assignment(Id assignment) const {
  return visit_holding(recording_, assignment, &recording::Visit::first_assignment);
}

}  // namespace casebook::evidence::inspect
