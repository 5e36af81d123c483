#pragma once

#include <span>
#include <string>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"

// What the media of plain text draw alike, in a fixed-width font.
namespace casebook::evidence {

std::vector<std::string> address_art(const AddressPicture& picture);
std::vector<std::string> cell_art(const CellMap& map);
/// As in a patch file, with "@@" between hunks.
std::vector<std::string> patch_art(std::span<const DiffLine> lines);
/// With ">" before the user's frame.
std::vector<std::string> stack_lines(const Stack& stack);

/// "Blocks: 7 blocks in the printed errors, of (40,1,1)."
std::string cell_caption(const CellMap& map);

/// The whole of the file on the right, which is what one would paste.
std::string newer_text(const Diff& diff);

/// "From broken.cu to fixed.cu:"
std::string diff_caption(const Diff& diff);

/// An item's own number, or a dash; indented if it is nested.
std::string item_lead(const markdown::Block& item);

/// "pool<float> in blur.cu:31"
std::string frame_line(const FrameView& frame);

/// "offset = -5 (true value 4294967291)"
std::string value_line(const ValueView& value);

char change_sign(Change change);

}  // namespace casebook::evidence
