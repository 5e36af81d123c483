#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "evidence/recording/ids.hpp"

namespace casebook::evidence {

/// A timeline, laid out on a grid whose cells hold one character each. A medium chooses the size of
/// a cell, and draws the strokes, then the labels, then the boxes. Every string is printable.
struct TimelinePicture {
  static constexpr int most_columns = 76;

  enum class Ink : std::uint8_t { quiet, plain, fault, here };

  struct Cell {
    int column = 0;
    int row = 0;

    bool operator==(const Cell&) const = default;
  };

  /// Runs level or upright from the centre of each cell to that of the next.
  struct Stroke {
    enum class Kind : std::uint8_t {
      track,    ///< a warp or a stream goes on
      barrier,  ///< threads meet
      edge,     ///< an order that exists
      missing,  ///< one that does not
    };

    Kind kind = Kind::track;
    std::vector<Cell> path;
    bool starts_with_dot = false;
    bool ends_in_arrow = false;  ///< which points at the last cell, and stays out of it
  };

  struct Label {
    Cell start;
    int width = 0;
    std::string text;
    Ink ink = Ink::quiet;
    bool is_centred = false;
  };

  /// Where a click on a box leads. A box has one of them, or neither.
  struct Target {
    std::optional<recording::Spot> spot;
    std::optional<recording::Id> launch;
  };

  /// A row for each line, within a frame one cell wide. With no lines it is a piece of a barrier.
  struct Box {
    Cell start;
    int width = 1;
    std::vector<std::string> lines;
    Ink ink = Ink::plain;
    std::string detail;  ///< for a tooltip
    Target target;

    int height() const { return lines.empty() ? 1 : static_cast<int>(lines.size()); }
  };

  std::string title;  ///< "Warps of block (0,0,0) against its barriers"
  int columns = 0;
  int rows = 0;
  std::vector<Stroke> strokes;
  std::vector<Label> labels;
  std::vector<Box> boxes;
  std::vector<std::string> findings;  ///< sentences on what is marked
  std::string caption;                ///< how to read it, and what it leaves out
};

}  // namespace casebook::evidence
