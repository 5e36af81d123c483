#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace casebook {

/// The place of one line in each of two texts, from 0.
using LinePair = std::pair<std::size_t, std::size_t>;

/// The lines that two texts share, in order: as many as can be. Long texts are first parted at the
/// lines that each has just once, and a long stretch with no such line shares nothing.
std::vector<LinePair> common_lines(std::span<const std::string_view> left,
                                   std::span<const std::string_view> right);

}  // namespace casebook
