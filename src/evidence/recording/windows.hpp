#pragma once

#include <cstdint>

namespace casebook::evidence::recording {

/// A block may be stopped so many windows after the recorded one, and then has more than are known.
inline constexpr std::uint32_t windows_counted = 8;

}  // namespace casebook::evidence::recording
