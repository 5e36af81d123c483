#pragma once

#include "testing/paths.hpp"
#include "workshop/course/catalogue.hpp"

namespace casebook::workshop {

inline const Catalogue& shipped_cases() {
  static const Catalogue catalogue = Catalogue::read(testing::source_dir() / "cases");
  return catalogue;
}

}  // namespace casebook::workshop
