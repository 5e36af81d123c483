#pragma once

#include <vector_types.h>

#include <sstream>
#include <string>
#include <type_traits>

namespace harness {

// The arguments joined, as in text("row ", 3). Bytes appear as numbers, and a float with enough
// digits to tell it from its neighbours.
template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.precision(9);
  const auto append = [&stream](const auto& part) {
    using Part = std::decay_t<decltype(part)>;
    if constexpr (std::is_same_v<Part, unsigned char> || std::is_same_v<Part, signed char>) {
      stream << static_cast<int>(part);
    } else if constexpr (std::is_same_v<Part, dim3>) {
      stream << '(' << part.x << ',' << part.y << ',' << part.z << ')';
    } else {
      stream << part;
    }
  };
  (append(parts), ...);
  return stream.str();
}

// A shape or a coordinate: tuple(40, 40, 40) is "(40,40,40)".
template <typename First, typename... Rest>
std::string tuple(const First& first, const Rest&... rest) {
  return "(" + (text(first) + ... + text(',', rest)) + ")";
}

}  // namespace harness
