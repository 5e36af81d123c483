#include "evidence/inspect/types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence::inspect {
namespace {

using TypeKind = Type::Kind;

float from_half(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  const float special = fraction == 0 ? INFINITY : NAN;
  const float size = exponent == 0    ? std::ldexp(fraction, -24)
                     : exponent == 31 ? special
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

}  // namespace

std::int64_t extend_sign(std::uint64_t bits, unsigned width) {
  const unsigned spare = 64 - std::clamp(width, 1U, 64U);
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

Types::Types(const Recording& recording)
    : all_(recording.types), first_builtin_(static_cast<Id>(all_.size())) {
  for (Type& type : all_) {
    type.name = printable_line(type.name);
    for (recording::Member& member : type.members) member.name = printable_line(member.name);
  }
  const Id coordinate = builtin(Builtin::uint32);
  all_.insert(all_.end(), {{TypeKind::boolean, "bool", 1},
                           {TypeKind::unsigned_integer, "unsigned char", 1},
                           {TypeKind::signed_integer, "char", 1},
                           {TypeKind::unsigned_integer, "unsigned short", 2},
                           {TypeKind::signed_integer, "short", 2},
                           {TypeKind::signed_integer, "int", 4},
                           {TypeKind::unsigned_integer, "unsigned int", 4},
                           {TypeKind::signed_integer, "long", 8},
                           {TypeKind::unsigned_integer, "unsigned long", 8},
                           {TypeKind::real, "float", 4},
                           {TypeKind::real, "double", 8},
                           {TypeKind::structure,
                            "uint3",
                            12,
                            none,
                            {{"x", coordinate, 0}, {"y", coordinate, 4}, {"z", coordinate, 8}}}});
  first_pointer_ = static_cast<Id>(all_.size());
  for (Id id = 0; id < first_pointer_; ++id) {
    all_.push_back({TypeKind::pointer, all_[id].name + "*", 8, id});
  }
  all_.push_back({TypeKind::pointer, "void*", 8, none});
}

Id Types::pointer_to(Id id) const { return first_pointer_ + std::min(id, first_pointer_); }

std::optional<Id> Types::named(std::string_view name) const {
  for (Id id = first_pointer_; id-- > 0 && !name.empty();) {
    if (all_[id].name == name) return id;
  }
  return std::nullopt;
}

bool Types::is_aggregate(Id id) const {
  return (*this)[id].kind == TypeKind::structure || (*this)[id].kind == TypeKind::array;
}

bool Types::is_address(Id id) const {
  return (*this)[id].kind == TypeKind::pointer || (*this)[id].kind == TypeKind::reference;
}

bool Types::is_floating(Id id) const {
  const TypeKind kind = (*this)[id].kind;
  return kind == TypeKind::real || kind == TypeKind::half || kind == TypeKind::bfloat16;
}

std::uint64_t Types::part_count(Id id) const {
  const Type& type = (*this)[id];
  if (type.kind != TypeKind::array) return type.members.size();
  const std::uint32_t stride = (*this)[type.element].size;
  return stride == 0 ? 0 : type.size / stride;
}

Part Types::part(Id id, std::uint64_t index) const {
  const Type& type = (*this)[id];
  if (type.kind == TypeKind::array) {
    return {fmt::format("[{}]", index), type.element, index * (*this)[type.element].size};
  }
  const recording::Member& member = type.members[index];
  // The members of an anonymous union belong to the struct around it.
  return {member.name.empty() ? "" : "." + member.name, member.type, member.offset,
          member.first_bit, member.bits};
}

bool Types::for_each_scalar(const Part& whole, std::uint64_t offset, std::uint64_t size,
                            const std::function<bool(const Part&)>& take) const {
  const Type& type = (*this)[whole.type];
  if (whole.offset >= offset + size || whole.offset + type.size <= offset) return true;
  if (!is_aggregate(whole.type)) return take(whole);
  std::uint64_t first = 0;
  std::uint64_t end = part_count(whole.type);
  if (type.kind == TypeKind::array && end > 0) {
    const std::uint32_t stride = (*this)[type.element].size;
    first = (std::max(offset, whole.offset) - whole.offset) / stride;
    end = std::min(end, (offset + size - whole.offset + stride - 1) / stride);
  }
  for (std::uint64_t index = first; index < end; ++index) {
    Part inner = part(whole.type, index);
    inner.suffix.insert(0, whole.suffix);
    inner.offset += whole.offset;
    if (!for_each_scalar(inner, offset, size, take)) return false;
  }
  return true;
}

std::int64_t Types::integer_of(Id id, std::uint64_t bits) const {
  const Type& type = (*this)[id];
  const bool is_signed =
      type.kind == TypeKind::signed_integer ||
      std::any_of(type.enumerators.begin(), type.enumerators.end(),
                  [](const recording::Enumerator& one) { return one.value < 0; });
  return is_signed ? extend_sign(bits, 8 * type.size) : static_cast<std::int64_t>(bits);
}

double Types::number_of(Id id, std::uint64_t bits) const {
  const Type& type = (*this)[id];
  switch (type.kind) {
    case TypeKind::real:
      return type.size == 8 ? std::bit_cast<double>(bits)
                            : double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
    case TypeKind::half:
      return double{from_half(bits)};
    case TypeKind::bfloat16:
      return double{std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16))};
    case TypeKind::signed_integer:
    case TypeKind::enumeration:
      return static_cast<double>(integer_of(id, bits));
    default:
      return static_cast<double>(bits);
  }
}

std::string Types::text_of(Id id, std::uint64_t bits) const {
  const Type& type = (*this)[id];
  if (is_floating(id)) {
    const double number = number_of(id, bits);
    return type.size == 8 ? fmt::to_string(number) : fmt::to_string(static_cast<float>(number));
  }
  for (const recording::Enumerator& one : type.enumerators) {
    if (one.value == integer_of(id, bits)) return printable_line(one.name);
  }
  switch (type.kind) {
    case TypeKind::boolean:
      return bits > 1 ? fmt::to_string(bits) : fmt::to_string(bits != 0);
    case TypeKind::signed_integer:
    case TypeKind::enumeration:
      return fmt::to_string(integer_of(id, bits));
    case TypeKind::unsigned_integer:
      return fmt::to_string(bits);
    default:
      return format_address(bits);
  }
}

}  // namespace casebook::evidence::inspect
