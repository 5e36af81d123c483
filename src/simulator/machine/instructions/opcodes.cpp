#include "simulator/machine/instructions/opcodes.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <string_view>
#include <unordered_map>

namespace casebook::simulator {
namespace {

using RowsByStem = std::unordered_multimap<std::string_view, const OpcodeRow*>;

RowsByStem index_rows() {
  RowsByStem index;
  for (const OpcodeRow* row : all_opcode_rows()) index.emplace(stem_of(row->name), row);
  return index;
}

Domain domain_of(std::optional<ptx::Type> type) {
  if (!type) return Domain::any;
  if (type->is_half()) return Domain::half;
  return type->is_float() ? Domain::floating : Domain::integer;
}

bool fits(const OpcodeRow& row, Domain domain, const Decoder& decoder) {
  return (row.domain == Domain::any || row.domain == domain) &&
         std::ranges::all_of(modifiers_of(row.name),
                             [&](std::string_view modifier) { return decoder.has(modifier); });
}

}  // namespace

std::vector<const OpcodeRow*> all_opcode_rows() {
  std::vector<const OpcodeRow*> rows;
  for (const auto family :
       {async_copy_opcodes, atomic_opcodes, barrier_opcodes, bit_opcodes, cache_opcodes,
        compare_opcodes, control_opcodes, convert_opcodes, float_opcodes, half_opcodes,
        integer_opcodes, load_store_opcodes, matrix_opcodes, mbarrier_opcodes, move_opcodes,
        packed_opcodes, warp_sync_opcodes}) {
    for (const OpcodeRow& row : family()) rows.push_back(&row);
  }
  return rows;
}

const OpcodeRow& take_row(Decoder& decoder) {
  // Never destroyed: a static object's destructor in the host program may still launch a kernel.
  static const RowsByStem& index = *new RowsByStem(index_rows());
  const Domain domain = domain_of(decoder.last_type());
  const OpcodeRow* best = nullptr;
  for (auto [entry, last] = index.equal_range(decoder.stem()); entry != last; ++entry) {
    const OpcodeRow* row = entry->second;
    if (!fits(*row, domain, decoder)) continue;
    if (best == nullptr || std::strlen(row->name) > std::strlen(best->name)) best = row;
  }
  if (best == nullptr) decoder.reject();
  for (const std::string_view modifier : modifiers_of(best->name)) decoder.take(modifier);
  return *best;
}

}  // namespace casebook::simulator
