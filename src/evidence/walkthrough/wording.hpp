#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/finding.hpp"

// The words for one finding. Text from the log is made printable.
namespace casebook::evidence {

/// "Out-of-bounds write"
std::string finding_title(const Finding& finding);

/// Names a frame's line, as in "broken.cu:31"; empty if it has none.
using PlaceNamer = std::function<std::string(const Frame&)>;

/// The record cut down to its few lines, as page 2 and a verdict show it.
std::vector<std::string> finding_lines(const Finding& finding,
                                       std::span<const std::string> own_files = {},
                                       const PlaceNamer& name_place = {});

/// "allocated", "freed", "other write"
std::string related_label(const RelatedPlace& place);

/// "7784664204 bytes before"
std::string distance_text(const Finding& finding);

/// "4 bytes", "7.2 GiB"
std::string byte_size(std::uint64_t bytes);

/// Printable, and each on one line. Blank lines part them.
std::vector<std::string> paragraphs(std::string_view text);

/// The user's frame if there is one, else the innermost; null if there are none.
const Frame* telling_frame(const Frames& frames, std::span<const std::string> own_files);

}  // namespace casebook::evidence
