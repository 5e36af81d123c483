#pragma once

#include <span>
#include <string_view>

#include "viewer/widgets/ui.hpp"

// The parts of a finding that several pages show.
namespace casebook::viewer {

/// Puts a place against the row's right end, in at most half of it. Returns the room that is left.
Rect put_place(const Column& column, Rect row, std::string_view place, Color color);

/// The record cut down to its few lines, with the run's summary below it, and then its cards.
void error_record(Column& column, const evidence::ErrorView& error, std::string_view summary);

void error_suggestions(Column& column, const evidence::ErrorView& error);

/// A frame that moves the source when pressed, and gives its whole name on hover.
void frame_row(Column& column, const evidence::FrameView& frame);
void error_stacks(Column& column, const evidence::ErrorView& error);

/// Each group with its count, the follow-on ones apart. A press selects one.
void error_list(Column& column, std::span<const evidence::ErrorView> errors, std::size_t selected);

/// An audience is spared the frames.
enum class Detail : bool { brief, full };

/// All of the above for the selected error of a run that has any.
void error_report(Column& column, const evidence::ErrorPage& page, std::size_t selected,
                  Detail detail);

}  // namespace casebook::viewer
