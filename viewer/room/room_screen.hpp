#pragma once

#include "viewer/state/room_board.hpp"
#include "viewer/widgets/ui.hpp"

namespace casebook::viewer {

/// Lays out the whole window of a class. It changes only the board's scrolling.
void draw_room(Ui& ui, RoomBoard& board);

// Its two pages, a file each.
void learners_page(const Column& canvas, const Rect& area, RoomBoard& board);
void tally_page(const Column& canvas, const Rect& area, const evidence::CaseTally& tally,
                RoomBoard& board);

}  // namespace casebook::viewer
