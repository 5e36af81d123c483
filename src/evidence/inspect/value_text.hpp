#pragma once

#include <cstdint>
#include <string>

#include "evidence/inspect/moment.hpp"

namespace casebook::evidence::inspect {

/// A value in words, all printable.
struct ValueText {
  enum class Look : std::uint8_t {
    plain,
    absent,  ///< not set, or not recorded
    wrong,   ///< a pointer outside its allocation or into a freed one, or a part that is such
  };

  std::string text;
  Look look = Look::plain;

  bool operator==(const ValueText&) const = default;
};

struct TextOptions {
  bool names = true;       ///< `{x = 1, y = 2}`, or else `{1, 2}`
  bool addresses = false;  ///< a pointer's number too, as cuda-gdb prints it
  bool hex = false;
  bool rounded = false;  ///< reals to four digits, for a narrow cell
  int most_scalars = 16;
};

inline constexpr TextOptions cell_text{.names = false, .rounded = true, .most_scalars = 4};

ValueText text_of(const Moment& moment, const Value& value, TextOptions options = {});

/// `<output> + 30`, in elements of that type.
ValueText pointer_text(const Moment& moment, Id element, std::uint64_t address);

/// `tile[3][7]`, and for bytes that are no whole element, `tile + 6 bytes`.
std::string element_name(const Playback& playback, Offset where);

}  // namespace casebook::evidence::inspect
