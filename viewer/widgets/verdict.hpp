#pragma once

#include <string_view>

#include "evidence/verdict.hpp"
#include "viewer/widgets/icons.hpp"

namespace casebook::viewer {

struct VerdictLook {
  std::string_view headline;
  Icon icon;
  Color color;
};

inline VerdictLook look_of(evidence::Verdict verdict, const Palette& colors) {
  if (verdict == evidence::Verdict::pass) return {"Passed", Icon::tick, colors.good};
  if (verdict == evidence::Verdict::fail) return {"Not Fixed Yet", Icon::cross, colors.fault};
  return {"Could Not Be Judged", Icon::warning, colors.origin};
}

}  // namespace casebook::viewer
