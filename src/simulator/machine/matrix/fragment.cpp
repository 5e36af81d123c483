#include "simulator/machine/matrix/fragment.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <string>

#include "simulator/machine/instructions/float_format.hpp"

namespace casebook::simulator {
namespace {

struct ElementRow {
  std::string_view name;
  unsigned bits;
};

/// In the order of Element.
constexpr auto element_rows = std::to_array<ElementRow>({{"f16", 16},
                                                         {"bf16", 16},
                                                         {"tf32", 32},
                                                         {"f32", 32},
                                                         {"f64", 64},
                                                         {"s32", 32},
                                                         {"s8", 8},
                                                         {"u8", 8},
                                                         {"s4", 4},
                                                         {"u4", 4},
                                                         {"b1", 1}});

bool is_factor(Element element) { return element != Element::f32 && element != Element::s32; }

/// In the order of the registers: tile after tile, and in each down before across.
std::vector<Cell> corners_by_tile(unsigned height, unsigned width, unsigned patch_width,
                                  unsigned tile_height) {
  std::vector<Cell> corners;
  for (unsigned top = 0; top < height; top += tile_height) {
    for (unsigned column = 0; column < width; column += patch_width) {
      for (unsigned row = top; row < std::min(top + tile_height, height); row += 8)
        corners.push_back({row, column});
    }
  }
  return corners;
}

Patchwork transposed(Patchwork patchwork) {
  std::swap(patchwork.rows, patchwork.columns);
  patchwork.lines_are_columns = !patchwork.lines_are_columns;
  for (Cell& corner : patchwork.corners) std::swap(corner.row, corner.column);
  return patchwork;
}

template <typename PlaceOf>
Fragment fragment_from(Element element, unsigned count, PlaceOf place_of) {
  Fragment fragment{.element = element, .places = std::vector<Lanes<std::uint16_t>>(count)};
  fragment.registers = count / fragment.per_register();
  for (unsigned index = 0; index < count; ++index) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      fragment.places[index][lane] = static_cast<std::uint16_t>(place_of(lane, index));
  }
  return fragment;
}

/// `bits` has the element at its low end.
double element_value(Element element, std::uint64_t bits) {
  const auto word = static_cast<std::uint32_t>(bits);
  switch (element) {
    case Element::f16:
      return half_value(static_cast<std::uint16_t>(bits));
    case Element::bf16:
      return std::bit_cast<float>(word << 16);
    case Element::tf32:
      return std::bit_cast<float>(word & 0xffff'e000);
    case Element::f32:
      return std::bit_cast<float>(word);
    case Element::f64:
      return std::bit_cast<double>(bits);
    case Element::s32:
      return static_cast<std::int32_t>(word);
    case Element::s8:
      return static_cast<std::int32_t>(word << 24) >> 24;
    case Element::u8:
      return word & 0xff;
    case Element::s4:
      return static_cast<std::int32_t>(word << 28) >> 28;
    case Element::u4:
      return word & 0xf;
    case Element::b1:
      break;
  }
  return word & 1;
}

std::uint64_t accumulator_bits(Element element, double value) {
  if (element == Element::f16) return half_bits(value);
  if (element == Element::f32)
    return std::bit_cast<std::uint32_t>(canonical(static_cast<float>(value)));
  if (element == Element::f64) return std::bit_cast<std::uint64_t>(value);
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

}  // namespace

std::optional<Element> element_named(std::string_view name) {
  const auto* const found = std::ranges::find(element_rows, name, &ElementRow::name);
  if (found == element_rows.end()) return std::nullopt;
  return static_cast<Element>(found - element_rows.begin());
}

unsigned bits_in(Element element) { return element_rows[static_cast<std::size_t>(element)].bits; }

std::optional<MatrixShape> shape_named(std::string_view name) {
  MatrixShape shape;
  char more = 0;
  const int parts =
      std::sscanf(std::string(name).c_str(), "m%3un%3uk%3u%c", &shape.m, &shape.n, &shape.k, &more);
  return parts == 3 ? std::optional(shape) : std::nullopt;
}

bool wmma_has(MatrixShape shape, Element factor) {
  if (!is_factor(factor)) return false;
  if (factor == Element::tf32) return shape == MatrixShape{16, 16, 8};
  if (factor == Element::f64) return shape == MatrixShape{8, 8, 4};
  if (bits_in(factor) < 8) return shape == MatrixShape{8, 8, 128 / bits_in(factor)};
  return shape == MatrixShape{16, 16, 16} || shape == MatrixShape{32, 8, 16} ||
         shape == MatrixShape{8, 32, 16};
}

bool mma_has(MatrixShape shape, Element factor) {
  if (!is_factor(factor)) return false;
  if (shape == MatrixShape{8, 8, 4}) return factor == Element::f16 || factor == Element::f64;
  // So many elements take one register in each of four lanes.
  const unsigned line = 128 / bits_in(factor);
  if (shape == MatrixShape{8, 8, line}) return is_whole_number(factor);
  return factor != Element::f64 &&
         (shape == MatrixShape{16, 8, line} || shape == MatrixShape{16, 8, 2 * line});
}

Cell Patchwork::cell_of(unsigned lane, unsigned element) const {
  const Cell corner = corners[element / run];
  const unsigned line = lane / 4;
  const unsigned along = lane % 4 * run + element % run;
  return lines_are_columns ? Cell{corner.row + along, corner.column + line}
                           : Cell{corner.row + line, corner.column + along};
}

Patchwork patchwork_of(MatrixRole role, MatrixShape shape, Element element) {
  const auto [m, n, k] = shape;
  // A wide product is made as the transpose of a tall one, with the factors exchanged.
  if (n > m) {
    const MatrixRole other = role == MatrixRole::a   ? MatrixRole::b
                             : role == MatrixRole::b ? MatrixRole::a
                                                     : role;
    return transposed(patchwork_of(other, {n, m, k}, element));
  }
  if (role == MatrixRole::accumulator) return {m, n, 2, false, corners_by_tile(m, n, 8, 16)};
  const unsigned run = std::max(32 / bits_in(element), 1U);
  if (role == MatrixRole::a) return {m, k, run, false, corners_by_tile(m, k, 4 * run, 16)};
  return transposed({n, k, run, false, corners_by_tile(n, k, 4 * run, 8)});
}

Fragment mma_fragment(MatrixRole role, MatrixShape shape, Element element) {
  const Patchwork patchwork = patchwork_of(role, shape, element);
  return fragment_from(element, patchwork.elements_per_lane(), [&](unsigned lane, unsigned index) {
    const Cell cell = patchwork.cell_of(lane, index);
    return cell.row * patchwork.columns + cell.column;
  });
}

Fragment wmma_fragment(MatrixRole role, MatrixShape shape, Element element) {
  Fragment fragment = mma_fragment(role, shape, element);
  if (element == Element::f16 && role != MatrixRole::accumulator) fragment.registers = 8;
  return fragment;
}

Fragment eight_lane_fragment(MatrixRole role, Element element, bool is_column_major) {
  const unsigned count = role == MatrixRole::accumulator ? 8 : 4;
  return fragment_from(element, count, [&](unsigned lane, unsigned index) {
    const unsigned product = lane / 4 % 4;
    const unsigned upper = lane / 16 * 4;
    if (role == MatrixRole::accumulator) {
      const Cell cell = element == Element::f16 ? Cell{lane % 4, index}
                                                : Cell{(lane & 1) + (index & 2),
                                                       (index & 4) + (lane & 2) + (index & 1)};
      return (product * 8 + cell.row + upper) * 8 + cell.column;
    }
    const Cell cell = is_column_major ? Cell{index, lane % 4} : Cell{lane % 4, index};
    return role == MatrixRole::a ? (product * 8 + cell.row + upper) * 4 + cell.column
                                 : (product * 4 + cell.row) * 8 + cell.column + upper;
  });
}

void unpack(const Fragment& fragment, std::span<const Lanes<std::uint64_t>> registers,
            std::span<double> matrix) {
  const unsigned per_register = fragment.per_register();
  const unsigned bits = bits_in(fragment.element);
  for (unsigned index = 0; index < fragment.places.size(); ++index) {
    const Lanes<std::uint64_t>& words = registers[index / per_register];
    const unsigned shift = index % per_register * bits;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      matrix[fragment.places[index][lane]] = element_value(fragment.element, words[lane] >> shift);
  }
}

void pack(const Fragment& fragment, std::span<const double> matrix, LaneRegisters registers) {
  const unsigned per_register = fragment.per_register();
  for (unsigned index = 0; index < fragment.places.size(); ++index) {
    Lanes<std::uint64_t>& words = registers[index / per_register];
    const unsigned shift = index % per_register * bits_in(fragment.element);
    if (shift == 0) words.fill(0);
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      words[lane] |= accumulator_bits(fragment.element, matrix[fragment.places[index][lane]])
                     << shift;
    }
  }
}

}  // namespace casebook::simulator
