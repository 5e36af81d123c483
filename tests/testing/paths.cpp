#include "testing/paths.hpp"

namespace casebook::testing {

std::filesystem::path source_dir() { return CASEBOOK_SOURCE_DIR; }

std::filesystem::path binary_dir() { return CASEBOOK_BINARY_DIR; }

}  // namespace casebook::testing
