#pragma once

#include <span>
#include <string_view>

#include "evidence/pages/blocks.hpp"
#include "viewer/widgets/ui.hpp"

// The looks of what went wrong.
namespace casebook::viewer {

/// Puts a place against the row's right end, in at most half of it. Returns the room that is left.
Rect put_place(const Column& column, Rect row, std::string_view place, Color color);

void error_record(Column& column, const evidence::block::Record& record);

/// A frame moves the source when pressed, and gives its whole name on hover.
void frame_list(Column& column, std::span<const evidence::FrameView> frames);

/// Each group with its count in that colour. A press selects one.
void error_list(Column& column, std::span<const evidence::block::ErrorList::Row> rows, Color color);

/// A press on one that has a place moves the source there.
void problem_list(Column& column, std::span<const evidence::Problem> problems);

}  // namespace casebook::viewer
