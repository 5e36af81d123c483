#pragma once

#include <string_view>

#include "evidence/pages/attempt.hpp"
#include "viewer/widgets/icons.hpp"

namespace casebook::viewer {

struct VerdictLook {
  std::string_view headline;
  Icon icon;
  Color color;
};

inline VerdictLook look_of(evidence::Verdict verdict, const Palette& colors) {
  if (verdict == evidence::Verdict::pass) return {headline_of(verdict), Icon::tick, colors.good};
  if (verdict == evidence::Verdict::fail) return {headline_of(verdict), Icon::cross, colors.fault};
  return {headline_of(verdict), Icon::warning, colors.origin};
}

}  // namespace casebook::viewer
