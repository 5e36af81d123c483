#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "simulator/machine/lanes.hpp"

// Which elements of a matrix each lane of a warp holds, and in which of its registers.
namespace casebook::simulator {

enum class Element : std::uint8_t { f16, bf16, tf32, f32, f64, s32, s8, u8, s4, u4, b1 };

std::optional<Element> element_named(std::string_view name);
unsigned bits_in(Element element);
inline bool is_whole_number(Element element) { return element >= Element::s32; }

/// D = A * B + C, where A has m rows of k elements, and B has k rows of n.
struct MatrixShape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;

  bool operator==(const MatrixShape&) const = default;
};

/// From "m16n8k16".
std::optional<MatrixShape> shape_named(std::string_view name);
/// Whether sm_80 has that shape for factors of that type.
bool wmma_has(MatrixShape shape, Element factor);
bool mma_has(MatrixShape shape, Element factor);

enum class MatrixRole : std::uint8_t { a, b, accumulator };

struct Cell {
  unsigned row = 0;
  unsigned column = 0;
};

/// A matrix as patches of eight lines. Four lanes share a line, and each has `run` neighbours of
/// it.
struct Patchwork {
  unsigned rows = 0;
  unsigned columns = 0;
  unsigned run = 0;
  bool lines_are_columns = false;
  std::vector<Cell> corners;  ///< in the order of a lane's elements

  unsigned elements_per_lane() const { return static_cast<unsigned>(corners.size()) * run; }
  Cell cell_of(unsigned lane, unsigned element) const;
};

/// The ISA gives mma's layouts. It leaves wmma's open: these are an H100's.
Patchwork patchwork_of(MatrixRole role, MatrixShape shape, Element element);

/// One operand of a matrix instruction.
struct Fragment {
  Element element = Element::f32;
  /// More than its elements need if it repeats them, as wmma's factors of halves do.
  unsigned registers = 0;
  /// For each of a lane's elements, where it lies in the matrix, row after row.
  std::vector<Lanes<std::uint16_t>> places;

  unsigned register_bits() const { return element == Element::f64 ? 64 : 32; }
  unsigned per_register() const { return register_bits() / bits_in(element); }
};

Fragment mma_fragment(MatrixRole role, MatrixShape shape, Element element);
Fragment wmma_fragment(MatrixRole role, MatrixShape shape, Element element);
/// For mma.m8n8k4 on halves, which makes four products, each among eight lanes. Their matrices
/// follow one another.
Fragment eight_lane_fragment(MatrixRole role, Element element, bool is_column_major);

using LaneRegisters = std::span<Lanes<std::uint64_t>>;

/// A double holds every element exactly.
void unpack(const Fragment& fragment, std::span<const Lanes<std::uint64_t>> registers,
            std::span<double> matrix);
/// For an accumulator. A half is rounded to the nearest, and an integer wraps.
void pack(const Fragment& fragment, std::span<const double> matrix, LaneRegisters registers);

}  // namespace casebook::simulator
