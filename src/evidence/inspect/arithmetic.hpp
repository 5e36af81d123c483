#pragma once

#include <cstdint>
#include <string_view>

#include "evidence/inspect/moment.hpp"

namespace casebook::evidence::inspect {

/// C++'s operators on values, with its conversions. Signed integers wrap, as they do on the device.
/// Each throws InputError for an operand that is not known or does not suit.
class Arithmetic {
 public:
  explicit Arithmetic(const Moment& moment) : moment_(moment), types_(moment.types()) {}

  /// One of `- + ! ~ * &`.
  Value unary(std::string_view sign, const Value& operand) const;
  /// Any but `&&` and `||`.
  Value binary(std::string_view sign, const Value& left, const Value& right) const;
  Value element(const Value& array, const Value& index) const;
  Value member(const Value& structure, std::string_view name) const;
  Value cast(Id type, const Value& operand) const;

  bool is_true(const Value& value) const { return number(value) != 0; }
  std::int64_t integer(const Value& value) const;
  Value truth(bool holds) const;

 private:
  /// An array stands for a pointer to its first element.
  Value decayed(const Value& value) const;
  std::uint64_t bits(const Value& value) const;
  double number(const Value& value) const;
  Id promoted(Id left, Id right) const;
  Value from_number(Id type, double number) const;
  Value on_addresses(std::string_view sign, const Value& left, const Value& right) const;
  Value on_integers(std::string_view sign, const Value& left, const Value& right) const;

  const Moment& moment_;
  const Types& types_;
};

}  // namespace casebook::evidence::inspect
