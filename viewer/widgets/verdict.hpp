#pragma once

#include <string_view>

#include "viewer/widgets/icons.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::viewer {

struct VerdictLook {
  std::string_view headline;
  Icon icon;
  Color color;
};

inline VerdictLook look_of(workshop::Verdict verdict, const Palette& colors) {
  if (verdict == workshop::Verdict::pass) return {"Passed", Icon::tick, colors.good};
  if (verdict == workshop::Verdict::fail) return {"Not Fixed Yet", Icon::cross, colors.fault};
  return {"Could Not Be Judged", Icon::warning, colors.origin};
}

}  // namespace casebook::viewer
