#pragma once

#include <cstdint>

namespace casebook::simulator {

/// How many bytes the x86-64 instruction moves to or from memory. A fault gives only the first, so
/// the answer is 1 for anything but a plain move of a whole register.
unsigned access_width(const std::uint8_t* code);

}  // namespace casebook::simulator
