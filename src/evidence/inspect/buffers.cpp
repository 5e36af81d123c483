#include "evidence/inspect/buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "evidence/inspect/history.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

Builtin unsigned_of_size(std::uint32_t size) {
  if (size == 1) return Builtin::uint8;
  return size == 2 ? Builtin::uint16 : size == 8 ? Builtin::uint64 : Builtin::uint32;
}

/// From the nearer end of an object of that size.
std::uint64_t bytes_outside(std::int64_t offset, std::uint64_t size) {
  const auto unsigned_offset = static_cast<std::uint64_t>(offset);
  return offset < 0 ? 0 - unsigned_offset : unsigned_offset - std::min(unsigned_offset, size);
}

}  // namespace

Buffers::Buffers(const Recording& recording, const Types& types)
    : recording_(recording),
      types_(types),
      all_(recording.objects.size()),
      by_address_(all_.size()) {
  std::iota(by_address_.begin(), by_address_.end(), Id{0});
  // Where a freed allocation's address was given out again, the live one is found.
  std::stable_sort(by_address_.begin(), by_address_.end(), [&](Id left, Id right) {
    const auto& objects = recording.objects;
    return std::pair(objects[left].address, !objects[left].memory.is_freed) <
           std::pair(objects[right].address, !objects[right].memory.is_freed);
  });

  for (const recording::Variable& variable : recording.variables) {
    if (variable.object != none)
      adopt(variable.object, printable_line(variable.name), variable.type);
  }
  follow_pointers();
  for (const recording::MemoryAccess& access : recording.accesses) {
    if (access.object == none) continue;
    Buffer& buffer = all_[access.object];
    buffer.is_in_use = true;
    if (buffer.element == none) buffer.element = types.builtin(unsigned_of_size(access.size));
  }

  std::map<std::string, int> uses;
  for (Id id = 0; id < all_.size(); ++id) {
    Buffer& buffer = all_[id];
    if (buffer.name.empty()) buffer.name = printable_line(recording.objects[id].memory.name);
    if (buffer.name.empty()) buffer.name = fmt::format("allocation {}", id + 1);
    if (const int use = ++uses[buffer.name]; use > 1) buffer.name += fmt::format(" #{}", use);
    if (buffer.element == none) buffer.element = types.builtin(Builtin::uint8);
  }
}

void Buffers::adopt(Id object, const std::string& name, Id type) {
  Buffer& buffer = all_[object];
  if (buffer.name.empty()) buffer.name = name;
  // Bytes are what a program passes when it will say later what they are.
  if (buffer.element != none && types_[buffer.element].size > 1) return;
  for (int depth = 0; types_[type].kind == Type::Kind::array; ++depth) {
    if (depth > 0) buffer.row_size = static_cast<std::uint32_t>(types_.part_count(type));
    type = types_[type].element;
  }
  if (types_[type].size > 0) buffer.element = type;
}

void Buffers::follow_pointers() {
  constexpr int most_pointers = 256;  // of one variable
  std::map<Id, std::vector<Part>> pointers_in_type;
  for (const recording::Assignment& made : recording_.assignments) {
    const recording::Variable& variable = recording_.variables[made.variable];
    const auto [entry, is_new] = pointers_in_type.try_emplace(variable.type);
    if (is_new) {
      int looked_at = 0;
      types_.for_each_scalar({.type = variable.type}, 0, types_[variable.type].size,
                             [&, &pointers = entry->second](const Part& part) {
                               if (types_.is_address(part.type)) pointers.push_back(part);
                               return ++looked_at < most_pointers;
                             });
    }
    for (const Part& pointer : entry->second) {
      if (pointer.offset < made.offset || pointer.offset + 8 > made.offset + made.size) continue;
      const Offset found = holding(
          number_from({recording_.bytes.data() + made.bytes + pointer.offset - made.offset, 8}));
      if (found.object == none) continue;
      adopt(found.object, printable_line(variable.name) + pointer.suffix,
            types_[pointer.type].element);
      all_[found.object].is_in_use = true;
    }
  }
}

std::vector<Id> Buffers::in_use() const {
  std::vector<Id> found;
  for (Id id = 0; id < all_.size(); ++id) {
    if (all_[id].is_in_use) found.push_back(id);
  }
  std::stable_partition(found.begin(), found.end(),
                        [&](Id id) { return recording_.objects[id].memory.is_shared(); });
  return found;
}

Offset Buffers::holding(std::uint64_t address) const {
  const auto after = std::partition_point(by_address_.begin(), by_address_.end(), [&](Id id) {
    return recording_.objects[id].address <= address;
  });
  if (after == by_address_.begin()) return {};
  const recording::Object& object = recording_.objects[after[-1]];
  if (address - object.address > object.memory.size) return {};
  return {after[-1], static_cast<std::int64_t>(address - object.address)};
}

Offset Buffers::nearest(std::uint64_t address) const {
  Offset best = holding(address);
  if (best.object != none) return best;
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (Id id = 0; id < all_.size(); ++id) {
    const recording::Object& object = recording_.objects[id];
    const Offset where{id, static_cast<std::int64_t>(address - object.address)};
    const std::uint64_t distance = bytes_outside(where.bytes, object.memory.size);
    if (!all_[id].is_in_use || distance >= least || is_far(where)) continue;
    least = distance;
    best = where;
  }
  return best;
}

bool Buffers::is_far(Offset where) const {
  // An index that wraps at 2^31 strays no further than its allocation is long.
  constexpr std::uint64_t always_near = 1 << 20;
  const std::uint64_t size = recording_.objects[where.object].memory.size;
  return bytes_outside(where.bytes, size) > std::max(size, always_near);
}

}  // namespace casebook::evidence::inspect
