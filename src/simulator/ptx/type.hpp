#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace casebook::ptx {

/// A PTX scalar type, such as `.s32`.
struct Type {
  enum class Family : std::uint8_t {
    bits,
    unsigned_integer,
    signed_integer,
    floating,
    half_pair,
    predicate
  };

  Family family = Family::bits;
  std::uint8_t bytes = 0;
  bool is_bfloat = false;  ///< a half, or a pair of them, with a float's exponent

  bool is_signed() const { return family == Family::signed_integer; }
  bool is_float() const { return family == Family::floating; }
  bool is_integer() const { return family <= Family::signed_integer; }
  bool is_half() const { return family == Family::half_pair || (is_float() && bytes == 2); }
  bool is_predicate() const { return family == Family::predicate; }
  bool operator==(const Type&) const = default;
};

namespace types {
inline constexpr Type pred{Type::Family::predicate, 1};
inline constexpr Type u32{Type::Family::unsigned_integer, 4};
inline constexpr Type s32{Type::Family::signed_integer, 4};
inline constexpr Type u64{Type::Family::unsigned_integer, 8};
inline constexpr Type f16{Type::Family::floating, 2};
inline constexpr Type bf16{Type::Family::floating, 2, true};
inline constexpr Type f32{Type::Family::floating, 4};
inline constexpr Type f64{Type::Family::floating, 8};
}  // namespace types

/// `name` has no leading dot.
std::optional<Type> type_named(std::string_view name);

}  // namespace casebook::ptx
