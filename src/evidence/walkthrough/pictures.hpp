#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evidence/finding.hpp"

namespace casebook::evidence {

/// An address against its allocation on one axis, from 0 (left) to 1. The allocation is linear and
/// the distance from it logarithmic, so that both 1 byte and 7 GB can be read.
struct AddressPicture {
  struct Tick {
    double position = 0;
    std::string label;  ///< "1 KiB"

    bool operator==(const Tick&) const = default;
  };

  double allocation_begin = 0;
  double allocation_end = 0;
  double address = 0;
  std::vector<Tick> ticks;
  std::string allocation_label;  ///< "allocation, 10.0 GiB"
  std::string address_label;     ///< "7.2 GiB before"
  std::string caption;

  bool operator==(const AddressPicture&) const = default;
};

/// Blocks or threads as at most 64 x 16 cells; a cell may stand for several.
struct CellMap {
  std::string title;  ///< "Blocks", "Threads of block (35,0,0)"
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::vector<std::uint32_t> counts;  ///< findings in each cell, row by row
  std::vector<std::string> labels;    ///< such as "(35,0,0)"; empty for a cell that only pads
  std::string caption;
};

/// "(35,0,0): 32 errors"
std::string cell_text(const CellMap& map, std::size_t cell);

struct GridPicture {
  CellMap blocks;
  CellMap threads;
};

/// None unless the finding says where the address lies.
std::optional<AddressPicture> address_picture(const Finding& finding);

/// Without a launch shape, the picture reaches as far as the findings do.
std::optional<GridPicture> grid_picture(std::span<const Finding* const> findings,
                                        const std::optional<LaunchShape>& launch);

}  // namespace casebook::evidence
