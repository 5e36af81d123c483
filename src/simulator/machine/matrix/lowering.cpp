#include "simulator/machine/matrix/lowering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "simulator/machine/decoder.hpp"
#include "simulator/machine/matrix/fragment.hpp"
#include "simulator/ptx/parser.hpp"

namespace casebook::simulator {
namespace {

using OperandShape = ptx::Operand::Shape;

/// A mnemonic's modifiers, which must all be taken.
class ModifierBag {
 public:
  explicit ModifierBag(std::string_view mnemonic) : left_(modifiers_of(mnemonic)) {}

  bool take(std::string_view modifier) { return std::erase(left_, modifier) == 1; }
  /// What `read` makes of the first one that it knows.
  template <typename Read>
  auto take_read(Read read) {
    const auto found =
        std::ranges::find_if(left_, [&](auto word) { return read(word).has_value(); });
    const auto value = found == left_.end() ? std::nullopt : read(*found);
    if (value) left_.erase(found);
    return value;
  }
  /// With its dot; empty for a generic address.
  std::string_view take_space() {
    if (take("shared") || take("shared::cta")) return ".shared";
    return take("global") ? ".global" : "";
  }
  bool is_empty() const { return left_.empty(); }

 private:
  std::vector<std::string_view> left_;
};

std::string spelled(const ptx::Term& term) {
  const auto number = static_cast<std::int64_t>(term.bits);
  if (term.name.empty()) return std::to_string(number);
  if (number == 0) return fmt::format("{}{}", term.negated ? "!" : "", term.name);
  return fmt::format("{}+{}", term.name, number);
}

/// A literal may be a float's bits, which `spelled` gives as an integer.
std::vector<std::string> spelled_terms(const ptx::Operand& operand) {
  std::vector<std::string> terms(operand.terms.size());
  std::ranges::transform(operand.terms, terms.begin(), spelled);
  return terms;
}

std::string in_braces(std::span<const std::string> terms) {
  std::string text;
  for (const std::string& term : terms) text += (text.empty() ? "{" : ", ") + term;
  return text + "}";
}

bool is_one(const ptx::Operand& operand, OperandShape shape) {
  return operand.shape == shape && operand.terms.size() == 1;
}

/// nvcc keeps a shared address in 32 bits.
bool is_narrow_register(const ptx::Body& body, std::string_view name, std::uint32_t scope) {
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  for (;; scope = body.scope_parents[scope]) {
    for (const ptx::Variable& variable : body.variables) {
      if (variable.scope == scope && variable.name == (variable.numbered != 0 ? stem : name))
        return variable.space == ptx::StateSpace::reg && variable.type.bytes == 4;
    }
    if (scope == 0) return false;
  }
}

/// A wmma.load or a wmma.store.
struct TileAccess {
  bool is_store = false;
  std::string_view space;
  Element element = Element::f32;
  Patchwork patchwork;
  bool is_column_major = false;
  std::vector<std::string> registers;
  ptx::Term pointer;
  bool has_narrow_pointer = false;
  std::string stride;

  /// The elements of one row or column, as they lie in memory.
  unsigned line_length() const { return is_column_major ? patchwork.rows : patchwork.columns; }
  /// Whether a lane's neighbouring elements are neighbours in memory too.
  bool runs_lie_in_lines() const { return patchwork.lines_are_columns == is_column_major; }
};

bool is_tile_of_wmma(MatrixRole role, MatrixShape shape, Element element) {
  using enum Element;
  if (role != MatrixRole::accumulator) return wmma_has(shape, element);
  if (element == f32) return wmma_has(shape, f16) || wmma_has(shape, tf32);
  if (element == s32) return wmma_has(shape, s8) || wmma_has(shape, s4) || wmma_has(shape, b1);
  return (element == f16 || element == f64) && wmma_has(shape, element);
}

std::optional<TileAccess> read_tile_access(const ptx::Body& body, const ptx::Instruction& syntax) {
  ModifierBag modifiers(syntax.mnemonic);
  TileAccess tile{.is_store = modifiers.take("store"), .space = modifiers.take_space()};
  std::optional<MatrixRole> role;
  if (tile.is_store ? modifiers.take("d") : modifiers.take("load")) {
    role = tile.is_store || modifiers.take("c") ? std::optional(MatrixRole::accumulator)
           : modifiers.take("a")                ? std::optional(MatrixRole::a)
           : modifiers.take("b")                ? std::optional(MatrixRole::b)
                                                : std::nullopt;
  }
  const std::optional<MatrixShape> shape = modifiers.take_read(shape_named);
  const std::optional<Element> element = modifiers.take_read(element_named);
  tile.is_column_major = modifiers.take("col");
  const bool is_whole = (tile.is_column_major || modifiers.take("row")) && modifiers.take("sync") &&
                        modifiers.take("aligned") && modifiers.is_empty();
  const std::vector<ptx::Operand>& operands = syntax.operands;
  if (!is_whole || !role || !shape || !element || !is_tile_of_wmma(*role, *shape, *element) ||
      operands.size() < 2 || operands.size() > 3)
    return std::nullopt;

  const ptx::Operand& address = operands[tile.is_store ? 0 : 1];
  tile.element = *element;
  tile.patchwork = patchwork_of(*role, *shape, *element);
  tile.registers = spelled_terms(operands[tile.is_store ? 1 : 0]);
  if (!is_one(address, OperandShape::address) ||
      (operands.size() == 3 && !is_one(operands[2], OperandShape::scalar)) ||
      tile.registers.size() != wmma_fragment(*role, *shape, *element).registers ||
      (bits_in(*element) < 8 && !tile.runs_lie_in_lines()))
    return std::nullopt;
  tile.pointer = address.terms[0];
  tile.has_narrow_pointer = is_narrow_register(body, tile.pointer.name, syntax.scope);
  tile.stride =
      operands.size() == 3 ? spelled(operands[2].terms[0]) : std::to_string(tile.line_length());
  return tile;
}

/// Each lane's loads or stores of a tile, as PTX.
class TileWriter {
 public:
  explicit TileWriter(const TileAccess& tile) : tile_(tile), bits_(bits_in(tile.element)) {}

  std::string write() && {
    begin();
    const unsigned per_register = std::max(32 / bits_, 1U);
    const unsigned distinct = tile_.patchwork.elements_per_lane() / per_register;
    // A GPU moves an accumulator's two neighbours at once.
    const unsigned at_once = tile_.runs_lie_in_lines() ? tile_.patchwork.run / per_register : 1;
    for (unsigned first = 0; first < distinct; first += at_once) {
      if (tile_.runs_lie_in_lines() || per_register == 1) {
        const auto registers = std::span(tile_.registers).subspan(first, at_once);
        move(fmt::format("{}.b{}", at_once == 2 ? ".v2" : "", std::max(bits_, 32U)),
             in_braces(registers), first * per_register);
      } else {
        move_in_parts(tile_.registers[first], first * per_register, per_register);
      }
    }
    for (std::size_t copy = distinct; copy < tile_.registers.size(); ++copy)
      text_ +=
          fmt::format("mov.b32 {}, {};", tile_.registers[copy], tile_.registers[copy % distinct]);
    return text_;
  }

 private:
  /// Leaves the place of the lane's first element in `$line` and `$along`.
  void begin() {
    const unsigned pointer_bits = tile_.has_narrow_pointer ? 32 : 64;
    const bool is_along = tile_.runs_lie_in_lines();
    const std::string pointer =
        fmt::format("mov.b{0} $tile, {1}; add.s{0} $tile, $tile, {2};", pointer_bits,
                    tile_.pointer.name.empty() ? "0" : tile_.pointer.name,
                    static_cast<std::int64_t>(tile_.pointer.bits));
    text_ = fmt::format(
        ".reg .b{0} $tile, $start<32>; .reg .b32 $line, $along, $next, $index;"
        ".reg .b16 $part<4>;"
        "{1}"
        "wmma.meet{2}.b{0} $tile, {3}, {4}, {5};"
        "shr.u32 {6}, %laneid, 2; and.b32 {7}, %laneid, 3; mul.lo.u32 {7}, {7}, {8};",
        pointer_bits, pointer, tile_.space, tile_.stride, bits_, tile_.line_length() * bits_ / 8,
        is_along ? "$line" : "$along", is_along ? "$along" : "$line", tile_.patchwork.run);
  }

  /// The address of that element of a lane's.
  std::string address_of(unsigned element) {
    Cell cell = tile_.patchwork.cell_of(0, element);
    if (tile_.is_column_major) std::swap(cell.row, cell.column);
    if (lines_begun_.insert(cell.row).second) {
      if (cell.row != 0) text_ += fmt::format("add.u32 $next, $line, {};", cell.row);
      text_ += fmt::format("mad.lo.u32 $index, {}, {}, $along;", cell.row != 0 ? "$next" : "$line",
                           tile_.stride);
      if (bits_ < 8) text_ += fmt::format("div.u32 $index, $index, {};", 8 / bits_);
      text_ +=
          fmt::format("mad.{}.u32 $start{}, $index, {}, $tile;",
                      tile_.has_narrow_pointer ? "lo" : "wide", cell.row, std::max(bits_ / 8, 1U));
    }
    return fmt::format("[$start{}+{}]", cell.row, cell.column * bits_ / 8);
  }

  void move(const std::string& type, const std::string& data, unsigned element) {
    const std::string address = address_of(element);
    text_ += tile_.is_store ? fmt::format("st{}{} {}, {};", tile_.space, type, address, data)
                            : fmt::format("ld{}{} {}, {};", tile_.space, type, data, address);
  }

  void move_in_parts(const std::string& whole, unsigned first_element, unsigned count) {
    const char* const parts = count == 2 ? "{$part0, $part1}" : "{$part0, $part1, $part2, $part3}";
    if (tile_.is_store) text_ += fmt::format("mov.b32 {}, {};", parts, whole);
    for (unsigned part = 0; part < count; ++part)
      move(fmt::format(".u{}", bits_), fmt::format("$part{}", part), first_element + part);
    if (!tile_.is_store) text_ += fmt::format("mov.b32 {}, {};", whole, parts);
  }

  const TileAccess& tile_;
  unsigned bits_;
  std::string text_;
  std::set<unsigned> lines_begun_;
};

std::optional<std::string> write_out_ldmatrix(const ptx::Instruction& syntax) {
  ModifierBag modifiers(syntax.mnemonic);
  const std::string_view space = modifiers.take_space();
  const bool transposes = modifiers.take("trans");
  const std::size_t count = modifiers.take("x4")   ? 4
                            : modifiers.take("x2") ? 2
                                                   : std::size_t{modifiers.take("x1")};
  const bool is_whole = modifiers.take("sync") && modifiers.take("aligned") &&
                        modifiers.take("m8n8") && modifiers.take("b16") && modifiers.is_empty();
  if (!is_whole || count == 0 || space == ".global" || syntax.operands.size() != 2 ||
      syntax.operands[0].terms.size() != count ||
      !is_one(syntax.operands[1], OperandShape::address))
    return std::nullopt;
  // Only eight lanes for each matrix name a row. The others' addresses are not looked at.
  return fmt::format(
      ".reg .b32 $row<4>; .reg .pred $names_a_row;"
      "setp.lt{0}.u32 $names_a_row, %laneid, {1}{2};"
      "@$names_a_row ld{3}.v4.b32 {{$row0, $row1, $row2, $row3}}, [{4}];"
      "ldmatrix.deal{5} {6}, {{$row0, $row1, $row2, $row3}};",
      syntax.guard ? ".and" : "", 8 * count, syntax.guard ? ", " + spelled(*syntax.guard) : "",
      space, spelled(syntax.operands[1].terms[0]), transposes ? ".trans" : "",
      in_braces(spelled_terms(syntax.operands[0])));
}

std::optional<std::string> written_out(const ptx::Body& body, const ptx::Instruction& syntax) {
  const std::string_view stem = stem_of(syntax.mnemonic);
  if (!syntax.is_readable) return std::nullopt;
  if (stem == "ldmatrix") return write_out_ldmatrix(syntax);
  const std::optional<TileAccess> tile =
      stem == "wmma" ? read_tile_access(body, syntax) : std::nullopt;
  return tile ? std::optional(TileWriter(*tile).write()) : std::nullopt;
}

/// Puts the text in a scope of its own, with the original's line and guard.
void append_in_place_of(const ptx::Instruction& original, const std::string& text,
                        ptx::Body& body) {
  ptx::Body part = ptx::parse_body(
      *body.written_out.emplace_back(std::make_shared<const std::string>("{" + text + "}")));
  const auto scope = static_cast<std::uint32_t>(body.scope_parents.size());
  body.scope_parents.push_back(original.scope);
  for (ptx::Variable& variable : part.variables) {
    variable.scope = scope;
    body.variables.push_back(std::move(variable));
  }
  for (ptx::Instruction& instruction : part.instructions) {
    instruction.scope = scope;
    instruction.location = original.location;
    // A comparison makes a guard for others, and so takes the original's in as a source.
    if (!instruction.guard && stem_of(instruction.mnemonic) != "setp")
      instruction.guard = original.guard;
    body.instructions.push_back(std::move(instruction));
  }
}

}  // namespace

void write_out_matrix_accesses(ptx::Body& body) {
  std::vector<ptx::Instruction> originals = std::exchange(body.instructions, {});
  body.instructions.reserve(originals.size());
  std::vector<std::uint32_t> moved_to(originals.size() + 1);
  for (std::size_t index = 0; index < originals.size(); ++index) {
    if (const std::optional<std::string> text = written_out(body, originals[index])) {
      append_in_place_of(originals[index], *text, body);
    } else {
      body.instructions.push_back(std::move(originals[index]));
    }
    moved_to[index + 1] = static_cast<std::uint32_t>(body.instructions.size());
  }
  for (ptx::Label& label : body.labels) label.instruction = moved_to[label.instruction];
}

}  // namespace casebook::simulator
