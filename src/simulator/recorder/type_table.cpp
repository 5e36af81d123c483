#include "simulator/recorder/type_table.hpp"

#include <dwarf.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "simulator/machine/function.hpp"

namespace casebook::simulator::recorder {
namespace {

using TypeKind = rec::Type::Kind;

bool is_alias(int tag) {
  return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
         tag == DW_TAG_restrict_type;
}

std::optional<Die> beneath_aliases(std::optional<Die> die) {
  while (die && is_alias(die->tag())) die = die->type();
  return die;
}

/// Outermost first. 0 is an unknown length.
std::vector<std::uint64_t> lengths_of(const Die& array) {
  std::vector<std::uint64_t> lengths;
  for (const Die& range : array.children()) {
    const std::optional<std::uint64_t> last = range.number(DW_AT_upper_bound);
    lengths.push_back(range.number(DW_AT_count).value_or(last ? *last + 1 : 0));
  }
  if (lengths.empty()) lengths.push_back(0);
  return lengths;
}

/// A further length goes in front of those that the element has.
std::string array_name(std::string element, std::uint64_t length) {
  const std::size_t angle = element.rfind('>');
  const std::size_t bracket = element.find('[', angle == std::string::npos ? 0 : angle);
  return element.insert(element.ends_with(']') ? bracket : element.size(),
                        length == 0 ? "[]" : fmt::format("[{}]", length));
}

std::string qualified(std::string_view qualifier, const std::string& name) {
  const bool is_pointer = name.ends_with('*') || name.ends_with("* const") ||
                          name.ends_with("* volatile") || name.ends_with("__restrict__");
  return is_pointer ? fmt::format("{} {}", name, qualifier) : fmt::format("{} {}", qualifier, name);
}

/// nvcc gives some types and enumerators their mangled names.
std::string plain_name(const Die& die) {
  const std::string name = die.name();
  return name.starts_with("_Z") ? demangle(name) : name;
}

std::string spelling(const std::optional<Die>& die) {
  if (!die) return "void";
  switch (die->tag()) {
    case DW_TAG_const_type:
      return qualified("const", spelling(die->type()));
    case DW_TAG_volatile_type:
      return qualified("volatile", spelling(die->type()));
    case DW_TAG_restrict_type:
      return spelling(die->type()) + " __restrict__";
    case DW_TAG_pointer_type: {
      std::string name = spelling(die->type());
      return name.ends_with(']') ? name.insert(name.find('['), "(*)") : name + "*";
    }
    case DW_TAG_reference_type:
      return spelling(die->type()) + "&";
    case DW_TAG_rvalue_reference_type:
      return spelling(die->type()) + "&&";
    case DW_TAG_subroutine_type:
      return spelling(die->type()) + "(...)";
    case DW_TAG_array_type: {
      std::string name = spelling(die->type());
      const std::vector<std::uint64_t> lengths = lengths_of(*die);
      std::for_each(lengths.rbegin(), lengths.rend(),
                    [&](std::uint64_t length) { name = array_name(name, length); });
      return name;
    }
    default:
      return die->name().empty() ? "(unnamed)" : plain_name(*die);
  }
}

TypeKind scalar_kind(const Die& die, std::uint32_t size) {
  if (!std::has_single_bit(size) || size > 8) return TypeKind::opaque;
  if (die.tag() == DW_TAG_enumeration_type) return TypeKind::enumeration;
  switch (die.number(DW_AT_encoding).value_or(0)) {
    case DW_ATE_boolean:
      return TypeKind::boolean;
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return TypeKind::signed_integer;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
      return TypeKind::unsigned_integer;
    case DW_ATE_float:
      return size >= 4 ? TypeKind::real : size == 2 ? TypeKind::half : TypeKind::opaque;
    default:
      return TypeKind::opaque;
  }
}

}  // namespace

Id TypeTable::add(const std::optional<Die>& die) {
  const Id id = convert(die, 1);
  while (!pointees_.empty()) {
    const auto [pointer, pointee] = pointees_.back();
    pointees_.pop_back();
    const Id element = convert(pointee, 1);
    types_[pointer].element = element;
  }
  return id;
}

Id TypeTable::fitted(Id type, std::uint64_t size) {
  if (types_[type].kind != TypeKind::array || types_[type].size != 0) return type;
  const Id element = types_[type].element;
  const std::uint64_t length = size / types_[element].size;
  return push({TypeKind::array, array_name(types_[element].name, length),
               static_cast<std::uint32_t>(length * types_[element].size), element});
}

Id TypeTable::push(rec::Type type) {
  types_.push_back(std::move(type));
  return next_id(types_) - 1;
}

Id TypeTable::convert(const std::optional<Die>& die, unsigned depth) {
  if (!die) return push({.name = "void"});
  if (const auto known = ids_.find(*die); known != ids_.end()) return known->second;
  const std::optional<Die> beneath = beneath_aliases(die);
  rec::Type type = beneath ? describe(*beneath, depth) : rec::Type{};
  type.name = spelling(die);
  if (beneath && (type.kind == TypeKind::pointer || type.kind == TypeKind::reference)) {
    const std::optional<Die> pointee = beneath->type();
    if (pointee && beneath_aliases(pointee)) pointees_.emplace_back(next_id(types_), *pointee);
  }
  return ids_[*die] = push(std::move(type));
}

rec::Type TypeTable::describe(const Die& die, unsigned depth) {
  rec::Type type{.size = static_cast<std::uint32_t>(die.number(DW_AT_byte_size).value_or(0))};
  // A known type may nest as deep again.
  if (depth >= rec::deepest_type / 4) return type;
  switch (die.tag()) {
    case DW_TAG_pointer_type:
      return {.kind = TypeKind::pointer, .size = 8};
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return {.kind = TypeKind::reference, .size = 8};
    case DW_TAG_array_type:
      return describe_array(die, depth);
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      if (type.size == 2 && (die.name() == "__half" || die.name() == "__nv_bfloat16")) {
        type.kind = die.name() == "__half" ? TypeKind::half : TypeKind::bfloat16;
        return type;
      }
      type.kind = TypeKind::structure;
      add_members(die, 0, type, depth);
      return type;
    case DW_TAG_enumeration_type:
      for (const Die& enumerator : die.children()) {
        const std::string name = plain_name(enumerator);
        type.enumerators.push_back(
            {name.substr(name.rfind(':') + 1),
             static_cast<std::int64_t>(enumerator.number(DW_AT_const_value).value_or(0))});
      }
      [[fallthrough]];
    default:
      type.kind = scalar_kind(die, type.size);
      return type;
  }
}

rec::Type TypeTable::describe_array(const Die& die, unsigned depth) {
  const std::vector<std::uint64_t> lengths = lengths_of(die);
  Id element = convert(die.type(), depth + 1);
  for (auto length = lengths.rbegin();; ++length) {
    const std::uint32_t element_size = types_[element].size;
    if (element_size == 0) return {};
    // Of an array of over 4 GiB, the start.
    const auto size = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(*length, UINT32_MAX / element_size) * element_size);
    rec::Type array{TypeKind::array, array_name(types_[element].name, *length), size, element};
    if (length + 1 == lengths.rend()) return array;
    element = push(std::move(array));
  }
}

void TypeTable::add_members(const Die& die, std::uint32_t base, rec::Type& type, unsigned depth) {
  for (const Die& child : die.children()) {
    const std::uint32_t offset = base + child.member_offset();
    const bool is_member = child.tag() == DW_TAG_member && !child.has(DW_AT_declaration);
    if (!is_member && child.tag() != DW_TAG_inheritance) continue;
    // nvcc lays out a base class as a member with a name of its own making.
    if (!is_member || child.name().empty() || child.name().starts_with("__b_")) {
      if (const auto inner = beneath_aliases(child.type()))
        add_members(*inner, offset, type, depth);
      continue;
    }
    rec::Member member{child.name(), convert(child.type(), depth + 1), offset};
    const std::uint64_t size = types_[member.type].size;
    if (const std::optional<std::uint64_t> bits = child.number(DW_AT_bit_size)) {
      // DWARF 2 counts from the highest bit.
      const std::uint64_t end = 8 * size - child.number(DW_AT_bit_offset).value_or(0);
      if (end < *bits || end > 8 * std::min<std::uint64_t>(size, 8)) continue;
      member.first_bit = static_cast<std::uint8_t>(end - *bits);
      member.bits = static_cast<std::uint8_t>(*bits);
    }
    if (offset + size <= type.size) type.members.push_back(std::move(member));
  }
}

}  // namespace casebook::simulator::recorder
