#include "evidence/logs/hardware_exceptions.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace casebook::evidence {

std::optional<Kind> kind_of_exception(std::string_view name) {
  using enum Kind;
  static constexpr std::pair<std::string_view, Kind> exceptions[] = {
      {"out-of-range shared or local address", out_of_bounds},
      {"warp out-of-range address", out_of_bounds},
      {"cluster out-of-range address", out_of_bounds},
      {"warp illegal address", out_of_bounds},
      {"lane illegal address", out_of_bounds},
      {"device illegal address", out_of_bounds},
      {"misaligned shared or local address", misaligned},
      {"warp misaligned address", misaligned},
      {"lane misaligned address", misaligned},
      {"warp assert", assertion},
      {"trace/breakpoint trap", trap},
      {"invalid address space", other},
      {"invalid pc", other},
      {"user stack overflow", other},
      {"hardware warp stack overflow", other},
      {"hardware device stack overflow", other},
      {"lane syscall error", other},
  };
  if (name.ends_with('.')) name.remove_suffix(1);
  const auto lowered = [](unsigned char letter) { return std::tolower(letter); };
  for (const auto& [known, kind] : exceptions) {
    if (std::ranges::equal(name, known, {}, lowered, lowered)) return kind;
  }
  return std::nullopt;
}

}  // namespace casebook::evidence
