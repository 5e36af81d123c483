#pragma once

#include <bit>
#include <cstdint>

#include "simulator/ptx/syntax.hpp"

namespace casebook::simulator {

/// A number's bits as a value of the type that its context gives it.
inline std::uint64_t literal_bits(const ptx::Term& term, ptx::Type type) {
  using Number = ptx::Term::Number;
  if (type.is_predicate()) return term.bits != 0 ? 1 : 0;
  if (term.number == Number::binary64 && type.bytes == 4) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(term.bits)));
  }
  if (term.number == Number::binary32 && type.bytes == 8) {
    return std::bit_cast<std::uint64_t>(
        double{std::bit_cast<float>(static_cast<std::uint32_t>(term.bits))});
  }
  return term.bits;
}

}  // namespace casebook::simulator
