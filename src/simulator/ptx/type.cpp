#include "simulator/ptx/type.hpp"

#include <array>
#include <utility>

namespace casebook::ptx {

std::optional<Type> type_named(std::string_view name) {
  using enum Type::Family;
  static constexpr auto named_types = std::to_array<std::pair<std::string_view, Type>>({
      {"b8", {bits, 1}},
      {"b16", {bits, 2}},
      {"b32", {bits, 4}},
      {"b64", {bits, 8}},
      {"u8", {unsigned_integer, 1}},
      {"u16", {unsigned_integer, 2}},
      {"u32", types::u32},
      {"u64", types::u64},
      {"s8", {signed_integer, 1}},
      {"s16", {signed_integer, 2}},
      {"s32", types::s32},
      {"s64", {signed_integer, 8}},
      {"f16", types::f16},
      {"f32", types::f32},
      {"f64", types::f64},
      {"f16x2", {half_pair, 4}},
      {"bf16", types::bf16},
      {"bf16x2", {half_pair, 4, true}},
      {"pred", types::pred},
  });
  for (const auto& [known, type] : named_types) {
    if (known == name) return type;
  }
  return std::nullopt;
}

}  // namespace casebook::ptx
