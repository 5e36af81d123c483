#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Paths as logs print them: from any machine, with either kind of slash.
namespace casebook::evidence {

std::string_view base_name(std::string_view path);

/// With a slash before each name, so that a folder is found alike anywhere in it: `/a/k.cu` for
/// `.\a\k.cu`.
std::string slashed_path(std::string_view path);

/// How many names two paths share at their ends: 2 for `a/src/k.cu` and `C:\b\src\k.cu`.
std::size_t shared_path_end(std::string_view left, std::string_view right);

}  // namespace casebook::evidence
