#pragma once

#include <filesystem>

namespace casebook::testing {

/// The root of the checkout.
std::filesystem::path source_dir();

/// The root of the build tree, which holds bin/, lib/ and share/.
std::filesystem::path binary_dir();

}  // namespace casebook::testing
