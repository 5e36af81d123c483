#pragma once

#include <string_view>

#include "evidence/frame.hpp"

namespace casebook::evidence {

/// What follows `at`, `Device Frame:` or `Host Frame:`, in the form of any version of the tools.
Frame parse_location(std::string_view text);

}  // namespace casebook::evidence
