#include "evidence/walkthrough/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "evidence/names.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::uint64_t most_columns = 64;
constexpr std::uint64_t most_rows = 16;

void place_outside(AddressPicture& picture, Relation relation, std::uint64_t distance) {
  const bool before = relation == Relation::before;
  picture.allocation_begin = before ? 0.66 : 0.04;
  picture.allocation_end = before ? 0.96 : 0.34;
  const double bits = std::log2(static_cast<double>(std::max<std::uint64_t>(distance, 1)));
  const double scale_bits = std::max(bits + 2, 10.0);
  const auto position = [&](double at_bits) {
    const double gap = 0.03 + 0.55 * at_bits / scale_bits;
    return before ? picture.allocation_begin - gap : picture.allocation_end + gap;
  };
  picture.address = position(bits);
  for (int tick = 0; tick <= scale_bits && tick < 64; tick += scale_bits < 20 ? 5 : 10) {
    picture.ticks.push_back({position(tick), tick < 10 ? fmt::format("{} B", 1 << tick)
                                                       : byte_size(std::uint64_t{1} << tick)});
  }
  picture.address_label = fmt::format("{} {}", byte_size(distance), name_of(relation));
  picture.caption = "The address against the nearest allocation. The distance is on a log scale.";
}

std::uint64_t divide_up(std::uint64_t count, std::uint64_t parts) {
  return count / parts + (count % parts != 0 ? 1 : 0);
}

/// A row of indices is wrapped like text; more dimensions keep x across, with y and z down.
class CellLayout {
 public:
  explicit CellLayout(const Index3& extent)
      : extent_(extent), height_(std::uint64_t{extent[1]} * extent[2]) {
    const std::uint64_t width = extent[0];
    if (height_ == 1) {
      step_x_ = divide_up(width, most_columns * most_rows);
      const std::uint64_t cells = divide_up(width, step_x_);
      columns =
          cells <= most_columns / 2 * most_rows && cells > 48 ? 32 : std::min(cells, most_columns);
      rows = divide_up(cells, columns);
    } else {
      step_x_ = divide_up(width, most_columns);
      step_y_ = divide_up(height_, most_rows);
      columns = divide_up(width, step_x_);
      rows = divide_up(height_, step_y_);
    }
  }

  std::size_t cell_of(const Index3& index) const {
    return (index[1] + std::uint64_t{index[2]} * extent_[1]) / step_y_ * columns +
           index[0] / step_x_;
  }

  /// Empty for a cell that only pads the last row.
  std::string label(std::uint64_t cell) const {
    const std::uint64_t x = (height_ == 1 ? cell : cell % columns) * step_x_;
    const std::uint64_t y = height_ == 1 ? 0 : cell / columns * step_y_;
    if (x >= extent_[0]) return "";
    return fmt::format("{}({},{},{})", per_cell() > 1 ? "from " : "", x, y % extent_[1],
                       y / extent_[1]);
  }

  std::uint64_t per_cell() const { return step_x_ * step_y_; }

  std::uint64_t columns = 1;
  std::uint64_t rows = 1;

 private:
  Index3 extent_;
  std::uint64_t height_;
  std::uint64_t step_x_ = 1;
  std::uint64_t step_y_ = 1;
};

CellMap cell_map(std::string title, std::string_view noun, std::vector<Index3> indices,
                 const std::optional<Index3>& launched) {
  constexpr std::uint32_t largest = 1u << 31;  // No launch is larger, though a log could say so.
  Index3 extent = launched.value_or(Index3{});
  for (Index3& index : indices) {
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
      index[axis] = std::min(index[axis], axis == 0 ? largest : 1u << 16);
      extent[axis] = std::max(extent[axis], index[axis] + 1);
    }
  }
  const CellLayout layout(extent);
  CellMap map{.title = std::move(title),
              .columns = static_cast<std::uint32_t>(layout.columns),
              .rows = static_cast<std::uint32_t>(layout.rows)};
  map.counts.resize(layout.columns * layout.rows);
  for (const Index3& index : indices) ++map.counts[layout.cell_of(index)];
  for (std::size_t cell = 0; cell < map.counts.size(); ++cell) {
    map.labels.push_back(layout.label(cell));
  }
  const std::set<Index3> distinct(indices.begin(), indices.end());
  map.caption = counted(distinct.size(), noun) + " in the printed errors";
  map.caption += launched == extent ? ", of " + format_index(extent) : "; the launch may be larger";
  if (layout.per_cell() > 1) map.caption += ". A cell is " + counted(layout.per_cell(), noun);
  map.caption += '.';
  return map;
}

}  // namespace

std::string cell_text(const CellMap& map, std::size_t cell) {
  return map.labels[cell] + ": " + counted(map.counts[cell], "error");
}

std::optional<AddressPicture> address_picture(const Finding& finding) {
  if (!finding.nearest || finding.nearest->size == 0) return std::nullopt;
  const NearestAllocation& nearest = *finding.nearest;
  AddressPicture picture{.allocation_label = "allocation, " + byte_size(nearest.size)};
  if (nearest.relation != Relation::inside) {
    if (!nearest.distance) return std::nullopt;
    place_outside(picture, nearest.relation, *nearest.distance);
    return picture;
  }
  if (!finding.address || *finding.address < nearest.base) return std::nullopt;
  const std::uint64_t offset = *finding.address - nearest.base;
  if (offset >= nearest.size) return std::nullopt;
  picture.allocation_begin = 0.08;
  picture.allocation_end = 0.92;
  picture.address = 0.08 + 0.84 * static_cast<double>(offset) / static_cast<double>(nearest.size);
  picture.ticks = {{picture.allocation_begin, "0"},
                   {picture.allocation_end, byte_size(nearest.size)}};
  picture.address_label = "at byte " + std::to_string(offset);
  picture.caption = "The address within its allocation.";
  return picture;
}

std::optional<GridPicture> grid_picture(std::span<const Finding* const> findings,
                                        const std::optional<LaunchShape>& launch) {
  std::vector<Index3> blocks;
  std::vector<Index3> threads;
  for (const Finding* finding : findings) {
    if (!finding->block || !finding->thread) continue;
    blocks.push_back(*finding->block);
    if (blocks.back() == blocks.front()) threads.push_back(*finding->thread);
  }
  // One cell on its own shows nothing.
  if (blocks.empty() || (!launch && blocks.size() == 1)) return std::nullopt;
  return GridPicture{
      cell_map("Blocks", "block", blocks, launch ? std::optional(launch->grid) : std::nullopt),
      cell_map("Threads of block " + format_index(blocks.front()), "thread", threads,
               launch ? std::optional(launch->block) : std::nullopt)};
}

}  // namespace casebook::evidence
