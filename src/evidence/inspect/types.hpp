#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/inspect/threads.hpp"

namespace casebook::evidence::inspect {

using recording::Type;

/// What an expression can give, whatever types the program has. Of two operands', C++ takes the
/// later.
enum class Builtin : std::uint8_t {
  boolean,
  uint8,
  int8,
  uint16,
  int16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64,
  index3,
};

/// A member or an element, or one of theirs.
struct Part {
  std::string suffix;  ///< ".first" or "[2].x"
  Id type = none;
  std::uint64_t offset = 0;
  std::uint8_t first_bit = 0;
  std::uint8_t bits = 0;
};

/// A recording's types under their own Ids, then the built-in ones, then a pointer to each.
class Types {
 public:
  explicit Types(const Recording& recording);

  /// `none` is void.
  const Type& operator[](Id id) const { return id == none ? void_ : all_[id]; }
  Id builtin(Builtin which) const { return first_builtin_ + static_cast<Id>(which); }
  Id pointer_to(Id id) const;
  std::optional<Id> named(std::string_view name) const;

  bool is_aggregate(Id id) const;
  bool is_address(Id id) const;
  bool is_floating(Id id) const;
  std::uint64_t part_count(Id id) const;
  Part part(Id id, std::uint64_t index) const;
  /// The scalars that overlap `size` bytes from `offset`, in order, until `take` returns false.
  bool for_each_scalar(const Part& whole, std::uint64_t offset, std::uint64_t size,
                       const std::function<bool(const Part&)>& take) const;

  /// A scalar's bits as a number; an integer is extended by its sign.
  std::int64_t integer_of(Id id, std::uint64_t bits) const;
  double number_of(Id id, std::uint64_t bits) const;
  /// Of a scalar; an address comes in hex.
  std::string text_of(Id id, std::uint64_t bits) const;

 private:
  std::vector<Type> all_;
  Type void_{.name = "void"};
  Id first_builtin_ = 0;
  Id first_pointer_ = 0;
};

std::int64_t extend_sign(std::uint64_t bits, unsigned width);

}  // namespace casebook::evidence::inspect
