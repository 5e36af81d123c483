#include "simulator/recorder/die.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <cstring>

#include "simulator/machine/function.hpp"

namespace casebook::simulator::recorder {
namespace {

Dwarf_Die entry_at(Dwarf* dwarf, std::uint64_t offset) {
  Dwarf_Die die{};
  dwarf_offdie(dwarf, offset, &die);
  return die;
}

std::optional<Dwarf_Attribute> attribute_of(Dwarf* dwarf, std::uint64_t offset, unsigned name) {
  Dwarf_Die die = entry_at(dwarf, offset);
  Dwarf_Attribute attribute;
  if (dwarf_attr_integrate(&die, name, &attribute) == nullptr) return std::nullopt;
  return attribute;
}

std::string text_of(std::optional<Dwarf_Attribute> attribute) {
  const char* const text = attribute ? dwarf_formstring(&*attribute) : nullptr;
  return text != nullptr ? text : "";
}

std::optional<Die::Location> location_of(std::span<const Dwarf_Op> steps) {
  using enum Die::Location::Kind;
  if (steps.empty() || steps.size() > 2) return std::nullopt;
  const Dwarf_Op& first = steps.front();
  const Dwarf_Op& last = steps.back();
  if (last.atom == DW_OP_regx && steps.size() == 1) return {{in_register, first.number}};
  if (last.atom == DW_OP_addr) return {{at_address, first.number}};
  if (first.atom == DW_OP_addr && last.atom == DW_OP_plus_uconst)
    return {{at_address, first.number + last.number}};
  if (steps.size() == 2 && last.atom != DW_OP_stack_value) return std::nullopt;
  if (first.atom == DW_OP_constu || first.atom == DW_OP_consts) return {{constant, first.number}};
  if (first.atom >= DW_OP_lit0 && first.atom <= DW_OP_lit31)
    return {{constant, static_cast<std::uint64_t>(first.atom - DW_OP_lit0)}};
  return std::nullopt;
}

}  // namespace

int Die::tag() const {
  Dwarf_Die die = entry_at(dwarf_, offset_);
  return dwarf_tag(&die);
}

std::vector<Die> Die::children() const {
  std::vector<Die> all;
  Dwarf_Die die = entry_at(dwarf_, offset_);
  for (int status = dwarf_child(&die, &die); status == 0; status = dwarf_siblingof(&die, &die))
    all.emplace_back(dwarf_, dwarf_dieoffset(&die));
  return all;
}

std::string Die::name() const { return text_of(attribute_of(dwarf_, offset_, DW_AT_name)); }

std::string Die::full_name() const {
  const std::string symbol = text_of(attribute_of(dwarf_, offset_, DW_AT_MIPS_linkage_name));
  return symbol.empty() ? name() : demangle(symbol);
}

std::optional<std::uint64_t> Die::number(unsigned attribute) const {
  std::optional<Dwarf_Attribute> found = attribute_of(dwarf_, offset_, attribute);
  if (!found) return std::nullopt;
  Dwarf_Word value = 0;
  if (dwarf_formudata(&*found, &value) == 0) return value;
  // A floating-point constant.
  Dwarf_Block block;
  if (dwarf_formblock(&*found, &block) != 0 || block.length > sizeof value) return std::nullopt;
  std::memcpy(&value, block.data, block.length);
  return value;
}

bool Die::has(unsigned attribute) const {
  return attribute_of(dwarf_, offset_, attribute).has_value();
}

std::optional<Die> Die::type() const {
  std::optional<Dwarf_Attribute> found = attribute_of(dwarf_, offset_, DW_AT_type);
  Dwarf_Die die;
  if (!found || dwarf_formref_die(&*found, &die) == nullptr) return std::nullopt;
  if (dwarf_tag(&die) == DW_TAG_unspecified_type) return std::nullopt;
  return Die(dwarf_, dwarf_dieoffset(&die));
}

std::uint32_t Die::member_offset() const {
  std::optional<Dwarf_Attribute> found = attribute_of(dwarf_, offset_, DW_AT_data_member_location);
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  if (!found || dwarf_getlocation(&*found, &steps, &count) != 0 || count != 1) return 0;
  return static_cast<std::uint32_t>(steps->number);
}

std::vector<Die::Range> Die::ranges() const {
  std::vector<Range> all;
  Dwarf_Die die = entry_at(dwarf_, offset_);
  Dwarf_Addr base = 0;
  Range range;
  for (std::ptrdiff_t next = 0;
       (next = dwarf_ranges(&die, next, &base, &range.begin, &range.end)) > 0;) {
    all.push_back(range);
  }
  return all;
}

std::vector<Die::Location> Die::locations() const {
  if (const auto value = number(DW_AT_const_value)) return {{Location::Kind::constant, *value}};
  std::vector<Location> all;
  std::optional<Dwarf_Attribute> found = attribute_of(dwarf_, offset_, DW_AT_location);
  if (!found) return all;
  Dwarf_Addr base = 0;
  Range range;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_getlocations(&*found, next, &base, &range.begin,
                                                           &range.end, &steps, &count)) > 0;) {
    if (const auto location = location_of({steps, count}))
      all.push_back({location->kind, location->value, range.begin});
  }
  return all;
}

}  // namespace casebook::simulator::recorder
