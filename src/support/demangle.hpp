#pragma once

#include <string>
#include <string_view>

namespace casebook {

/// A mangled C++ name, made readable. Any other text is returned as it is.
std::string demangle_symbol(std::string_view symbol);

}  // namespace casebook
