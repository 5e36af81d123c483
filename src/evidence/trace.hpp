#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evidence/frame.hpp"

namespace casebook::evidence {

enum class OriginKind : std::uint8_t {
  wrap,
  narrowing,
  saturation,
  dead_frame,
  freed,
  not_finite,
  host_pointer,
  division_by_zero
};

enum class ValueType : std::uint8_t { signed_integer, unsigned_integer, floating, address };

/// A number that the traced thread held.
struct TraceValue {
  std::string name;
  ValueType type = ValueType::signed_integer;
  int width = 32;  ///< in bits; 1 for a truth value
  std::uint64_t bits = 0;
  std::optional<std::string> true_value;  ///< in decimal, where the register could not hold it

  bool operator==(const TraceValue&) const = default;
};

std::uint64_t low_bits(std::uint64_t bits, int width);
std::int64_t sign_extended(std::uint64_t bits, int width);
/// As C++ would write it, and an address in hex.
std::string text_of(const TraceValue& value);

/// What happened on one source line.
struct TraceStep {
  Frame where;
  std::string text;  ///< a sentence with the values in it
  std::vector<TraceValue> values;
  std::optional<OriginKind> mark;  ///< the first marked step of a trace is its origin

  bool operator==(const TraceStep&) const = default;
};

/// From the parameters to the fault. Empty if the run was not traced.
using Trace = std::vector<TraceStep>;

}  // namespace casebook::evidence
