#pragma once

#include <optional>
#include <string_view>

#include "evidence/finding.hpp"

namespace casebook::evidence {

/// By the name that the sanitizer, cuda-memcheck or cuda-gdb gives an exception of the GPU, as in
/// "Warp Illegal Address". Nothing for any other text.
std::optional<Kind> kind_of_exception(std::string_view name);

}  // namespace casebook::evidence
