#include "simulator/recorder/memory_recorder.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "simulator/machine/async/copy_queue.hpp"
#include "simulator/machine/machine.hpp"

namespace casebook::simulator::recorder {
namespace {

/// Shared variables and other objects up to this size are kept whole.
constexpr std::uint64_t small_object = 16 << 10;
constexpr std::uint64_t patch_size = 256;
/// Each element may have a writer of its own, which takes far more room than the element.
constexpr std::uint64_t most_patch_bytes = 512 << 10;
constexpr std::size_t most_unused_objects = 4096;

/// Which write a byte is from, and which of that one's threads.
using Origin = std::pair<std::uint64_t, std::uint32_t>;
constexpr Origin no_origin{UINT64_MAX, 0};

rec::OutsideWrite outside_write(const WriteLog::Write& write, std::uint32_t nth_thread,
                                const std::vector<rec::Launch>& launches) {
  if (write.call != nullptr) return {write.call, write.line};
  const auto [width, height, depth] = launches[write.launch].shape.block;
  const std::uint32_t thread = write.first_thread + nth_thread;
  return {"", write.line, write.launch, write.block,
          Index3{thread % width, thread / width % height, thread / width / height}};
}

/// The others start with a value, or the host writes them unseen.
bool starts_unwritten(const MemoryObject& object) {
  using enum MemoryObject::Kind;
  return object.kind == device || object.kind == heap || object.is_shared();
}

}  // namespace

void MemoryRecorder::start_window() {
  out_.accesses.clear();
  out_.offsets.clear();
  out_.bytes.clear();
  patches_.clear();
  patch_bytes_ = 0;
}

Id MemoryRecorder::object_of(const Allocation& allocation) {
  const auto [entry, is_new] = by_allocation_.try_emplace(allocation.id, next_id(out_.objects));
  if (is_new)
    out_.objects.push_back({simulator::object_of(allocation, symbolize_), allocation.base});
  return entry->second;
}

Id MemoryRecorder::shared_object_at(const Launch& launch, std::uint64_t address) {
  const auto [entry, is_new] =
      by_shared_slot_.try_emplace(address / address_space::shared_slot_size, next_id(out_.objects));
  if (is_new) {
    const MemoryObject object = shared_object(launch, address);
    out_.objects.push_back({object, address_space::shared.base + object.base});
  }
  return entry->second;
}

std::pair<std::uint64_t, std::uint64_t> MemoryRecorder::keep_around(Id id, const std::byte* start,
                                                                    std::uint64_t offset) {
  const rec::Object& object = out_.objects[id];
  const std::uint64_t size = object.memory.size;
  const bool is_whole = size <= small_object || object.memory.is_shared();
  const std::uint64_t begin = is_whole ? 0 : offset / patch_size * patch_size;
  const std::uint64_t end = is_whole ? size : std::min(begin + patch_size, size);
  if (patch_bytes_ >= most_patch_bytes && !object.memory.is_shared()) return {0, size};
  const Patch patch{id, static_cast<std::uint32_t>(end - begin), next_id(out_.bytes),
                    writes_.now()};
  if (patches_.try_emplace(object.address + begin, patch).second) {
    out_.bytes.insert(out_.bytes.end(), start + begin, start + end);
    patch_bytes_ += patch.size;
  }
  return {begin, end};
}

void MemoryRecorder::add(const MemoryAccess& access) {
  const Id id = access.allocation != nullptr
                    ? object_of(*access.allocation)
                    : shared_object_at(access.warp.block().launch(),
                                       access.base + access.offsets[first_lane(access.lanes)]);
  // The kernel's parameters change their size from launch to launch.
  if (access.allocation != nullptr) out_.objects[id].memory.size = access.allocation->size;
  const std::uint64_t object_offset = out_.objects[id].memory.base - access.base;
  const std::byte* const start = access.storage + object_offset;

  const Id offsets = next_id(out_.offsets);
  std::pair<std::uint64_t, std::uint64_t> kept;
  for (const unsigned lane : EachLane{access.lanes}) {
    const std::uint64_t offset = access.offsets[lane] - object_offset;
    out_.offsets.push_back(static_cast<std::int64_t>(offset));
    if (offset < kept.first || offset >= kept.second) kept = keep_around(id, start, offset);
  }
  out_.accesses.push_back(
      {access.access, id, access.lanes, access.size, false, offsets, next_id(out_.bytes)});
  out_.bytes.resize(out_.bytes.size() +
                    static_cast<std::size_t>(std::popcount(access.lanes)) * access.size);
  if (access.access == evidence::Access::read) return copy_values(out_.accesses.back(), start);
  unfinished_.push_back({next_id(out_.accesses) - 1, start});
}

void MemoryRecorder::copy_values(const rec::MemoryAccess& access, const std::byte* start) {
  const auto count = static_cast<unsigned>(std::popcount(access.lanes));
  for (unsigned nth = 0; nth < count; ++nth) {
    std::memcpy(&out_.bytes[access.bytes + nth * access.size],
                start + out_.offsets[access.offsets + nth], access.size);
  }
}

void MemoryRecorder::take_written() {
  for (const auto& [access, start] : unfinished_) copy_values(out_.accesses[access], start);
  unfinished_.clear();
}

void MemoryRecorder::take_copied(const AsyncCopy& copy) {
  std::byte* next = &out_.bytes[out_.accesses.back().bytes];
  for (const unsigned lane : EachLane{copy.lanes})
    next = std::copy_n(copy.bytes(lane).begin(), copy.size, next);
  unfinished_.pop_back();
}

void MemoryRecorder::add(const BadAccess& bad) {
  // The lanes that were served before this one have stored, and may have no instruction after it.
  finish_instruction();
  Id id = none;
  if (bad.allocation != nullptr) {
    id = object_of(*bad.allocation);
  } else if (bad.space == evidence::Space::shared && bad.object_base != 0) {
    id = shared_object_at(bad.warp.block().launch(), bad.object_base);
  }
  const std::uint64_t window = bad.space == evidence::Space::local    ? address_space::local.base
                               : bad.space == evidence::Space::shared ? address_space::shared.base
                                                                      : 0;
  const auto offset =
      static_cast<std::int64_t>(id != none ? bad.address - bad.object_base : bad.address + window);
  if (bad.allocation != nullptr && bad.allocation->bytes != nullptr && bad.object_size != 0) {
    const auto last = static_cast<std::int64_t>(bad.object_size - 1);
    keep_around(id, bad.allocation->bytes,
                static_cast<std::uint64_t>(std::clamp<std::int64_t>(offset, 0, last)));
  }

  const bool is_in_this_visit = out_.accesses.size() > out_.visits.back().first_access;
  rec::MemoryAccess* const last = is_in_this_visit ? &out_.accesses.back() : nullptr;
  if (last != nullptr && last->is_refused && last->object == id && last->access == bad.access &&
      last->size == bad.size && last->lanes < lane_bit(bad.lane)) {
    last->lanes |= lane_bit(bad.lane);
  } else {
    out_.accesses.push_back(
        {bad.access, id, lane_bit(bad.lane), bad.size, true, next_id(out_.offsets), none});
  }
  out_.offsets.push_back(offset);
}

void MemoryRecorder::finish(Machine& machine, const Launch& launch,
                            const std::vector<Planner::Static>& statics) {
  const std::deque<Allocation>& allocations = machine.memory().allocations();
  for (const auto& [allocation, id] : by_allocation_) {
    // A kernel may have freed it since.
    if (!allocations[allocation].live)
      out_.objects[id].memory = simulator::object_of(allocations[allocation], symbolize_);
  }
  for (std::size_t n = allocations.size() - std::min(allocations.size(), most_unused_objects);
       n < allocations.size(); ++n) {
    const bool is_compilers = allocations[n].kind == Allocation::Kind::parameters ||
                              allocations[n].name.starts_with('$') ||
                              allocations[n].name.starts_with("__");
    if (!is_compilers) object_of(allocations[n]);
  }
  for (auto [variable, address] : statics) {
    if (address_space::shared.contains(address)) {
      variable.object = shared_object_at(launch, address - address_space::shared.base);
    } else if (const Allocation* const allocation = machine.memory().find(address)) {
      variable.object = object_of(*allocation);
    }
    if (variable.object != none) out_.variables.push_back(std::move(variable));
  }
  add_extents();
}

void MemoryRecorder::add_extents() {
  std::map<std::uint64_t, std::vector<Origin>> origins;
  for (const auto& [address, patch] : patches_) origins[address].assign(patch.size, no_origin);
  for (std::uint64_t number = writes_.first_kept(); number < writes_.now(); ++number) {
    const WriteLog::Write& write = writes_[number];
    auto next = patches_.upper_bound(write.address);
    if (next != patches_.begin()) --next;
    for (; next != patches_.end() && next->first < write.address + write.size; ++next) {
      const auto& [address, patch] = *next;
      const std::uint64_t end = std::min(address + patch.size, write.address + write.size);
      if (number >= patch.taken_at || end <= write.address) continue;
      std::vector<Origin>& of_bytes = origins[address];
      for (std::uint64_t at = std::max(address, write.address); at < end; ++at) {
        const std::uint64_t nth = write.stride != 0 ? (at - write.address) / write.stride : 0;
        of_bytes[at - address] = {number, static_cast<std::uint32_t>(nth)};
      }
    }
  }

  std::map<Origin, Id> writers{{no_origin, none}};
  for (const auto& [address, patch] : patches_) {
    rec::Object& object = out_.objects[patch.object];
    const bool may_be_unwritten =
        starts_unwritten(object.memory) && !writes_.has_gaps(object.address, object.memory.size);
    const std::vector<Origin>& of_bytes = origins[address];
    for (std::uint32_t begin = 0, end = 0; begin < patch.size; begin = end) {
      const Origin origin = of_bytes[begin];
      while (end < patch.size && of_bytes[end] == origin) ++end;
      const auto [writer, is_new] = writers.try_emplace(origin, next_id(out_.outside_writes));
      if (is_new) {
        out_.outside_writes.push_back(
            outside_write(writes_[origin.first], origin.second, out_.launches));
      }
      const bool is_unwritten = origin == no_origin && may_be_unwritten;
      object.extents.push_back(
          {address - object.address + begin, end - begin,
           is_unwritten ? rec::Extent::State::unwritten : rec::Extent::State::written,
           writer->second, patch.bytes + begin});
    }
  }
}

}  // namespace casebook::simulator::recorder
