#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace casebook::workshop {

/// A right kernel, broken in one small way.
struct Mutant {
  enum class Kind : std::uint8_t { guard, barrier, fence, wait, release, type, bound };

  Kind kind = Kind::guard;
  int line = 0;
  std::string becomes;  ///< that line afterwards, trimmed: with `line`, it names the mutant
  std::string text;     ///< the whole file, with as many lines as before
};

/// "drop a guard"
std::string_view describe(Mutant::Kind kind);

/// In the order of their lines. It reads words, not types, so a mutant may fail to compile; and it
/// takes `<` for a comparison only with a space on either side.
std::vector<Mutant> mutants_of(std::string_view source);

}  // namespace casebook::workshop
