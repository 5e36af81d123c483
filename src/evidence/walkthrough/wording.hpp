#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/frame_judge.hpp"

// The words for one finding. Text from the log is made printable.
namespace casebook::evidence {

/// "Out-of-bounds write"
std::string finding_title(const Finding& finding);

/// Names a frame's line, as in "blur.cu:31"; empty if it has none.
using PlaceNamer = std::function<std::string(const Frame&)>;

/// The record cut down to its few lines, as page 2 and a verdict show it.
std::vector<std::string> finding_lines(const Finding& finding, const FrameJudge& judge = {},
                                       const PlaceNamer& name_place = {});

/// "allocated", "freed", "other write"
std::string related_label(const RelatedPlace& place);

/// "7784664204 bytes before"
std::string distance_text(const Finding& finding);

/// "4 bytes", "7.2 GiB"
std::string byte_size(std::uint64_t bytes);

/// Printable, and each on one line. Blank lines part them.
std::vector<std::string> paragraphs(std::string_view text);

}  // namespace casebook::evidence
