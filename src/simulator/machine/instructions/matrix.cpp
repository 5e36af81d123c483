// Tensor cores. Their loads and stores come here as matrix/lowering.hpp writes them out.
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "simulator/machine/instructions/memory_modifiers.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/matrix/meeting.hpp"
#include "simulator/machine/matrix/sparse.hpp"

namespace casebook::simulator {
namespace {

/// Takes each modifier that `read` knows, in order.
template <typename Value>
std::vector<Value> take_each(Decoder& decoder, std::optional<Value> (*read)(std::string_view)) {
  std::vector<Value> values;
  for (const std::string_view modifier : decoder.modifiers_left()) {
    const std::optional<Value> value = read(modifier);
    if (value && decoder.take(modifier)) values.push_back(*value);
  }
  return values;
}

std::optional<bool> names_column_major(std::string_view modifier) {
  return modifier == "row" || modifier == "col" ? std::optional(modifier == "col") : std::nullopt;
}

void take_sync(Decoder& decoder) {
  decoder.require(decoder.take("sync") && decoder.take("aligned"));
  decoder.instruction.meeting = Meeting::matrix;
}

bool accumulates(Element accumulator, Element factor) {
  if (is_whole_number(factor)) return accumulator == Element::s32;
  if (factor == Element::f64) return accumulator == Element::f64;
  return accumulator == Element::f32 || (accumulator == Element::f16 && factor == Element::f16);
}

/// Of D, A, B and C.
std::vector<Element> take_elements(Decoder& decoder, bool is_wmma) {
  std::vector<Element> elements = take_each(decoder, element_named);
  if (is_wmma && elements.size() == 2)
    elements = {elements[0], Element::f16, Element::f16, elements[1]};
  decoder.require(elements.size() == 4);
  const Element a = elements[1], b = elements[2];
  decoder.require(a == b || (is_whole_number(a) && bits_in(a) == bits_in(b)));
  decoder.require(accumulates(elements[0], b) && accumulates(elements[3], a));
  return elements;
}

void take_arithmetic(Decoder& decoder, MatrixProduct& product) {
  const Element factor = product.a.element;
  if (factor == Element::b1) {
    product.counts_differences = decoder.require_one_of({"and", "xor"}) == 1;
    decoder.require(decoder.take("popc"));
  } else if (is_whole_number(factor)) {
    product.saturates = decoder.take("satfinite");
  } else if (factor == Element::f64) {
    product.rounding =
        static_cast<Rounding>(decoder.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
  }
}

ptx::Type register_type(const Fragment& fragment) {
  if (fragment.element == Element::f64) return ptx::types::f64;
  if (fragment.element == Element::f16) return {ptx::Type::Family::half_pair, 4};
  return fragment.element == Element::f32 ? ptx::types::f32 : ptx::types::s32;
}

template <bool is_wmma>
Handler decode_matrix_product(Decoder& decoder) {
  take_sync(decoder);
  const bool is_sparse = !is_wmma && (decoder.take("sp") || decoder.take("sp::ordered_metadata"));
  const std::vector<MatrixShape> shapes = take_each(decoder, shape_named);
  const std::vector<bool> by_columns = take_each(decoder, names_column_major);
  const std::vector<Element> elements = take_elements(decoder, is_wmma);
  decoder.require(shapes.size() == 1 && by_columns.size() == 2);
  const MatrixShape shape = shapes[0];
  const Element factor = elements[1];
  decoder.require((is_wmma ? wmma_has : is_sparse ? sparse_mma_has : mma_has)(shape, factor));
  const MatrixShape stored{shape.m, shape.n, is_sparse ? shape.k / 2 : shape.k};
  const bool is_among_eight = factor == Element::f16 && shape.k == 4;
  decoder.require(is_wmma || is_among_eight || (!by_columns[0] && by_columns[1]));

  const auto fragment = [&](MatrixRole role, Element element) {
    if (is_among_eight)
      return eight_lane_fragment(role, element, by_columns[role == MatrixRole::a ? 0 : 1]);
    if (is_wmma) return wmma_fragment(role, shape, element);
    return mma_fragment(role, role == MatrixRole::a ? stored : shape, element);
  };
  MatrixProduct product{.shape = shape,
                        .count = is_among_eight ? 4U : 1U,
                        .a = fragment(MatrixRole::a, factor),
                        .b = fragment(MatrixRole::b, elements[2]),
                        .c = fragment(MatrixRole::accumulator, elements[3]),
                        .d = fragment(MatrixRole::accumulator, elements[0]),
                        .terms_at_once = is_wmma && factor == Element::tf32 ? 4 : stored.k,
                        .is_sparse = is_sparse};
  take_arithmetic(decoder, product);
  decoder.instruction.type = register_type(product.d);
  decoder.destinations(register_type(product.d), product.d.registers);
  for (const Fragment* source : {&product.a, &product.b, &product.c})
    decoder.sources(register_type(*source), source->registers);
  for (int more = 0; is_sparse && more < 2; ++more) decoder.source(ptx::types::u32);

  auto& products = decoder.symbols().function().matrix_products;
  decoder.instruction.detail = static_cast<std::uint32_t>(products.size());
  products.push_back(std::make_shared<const MatrixProduct>(std::move(product)));
  return execute_matrix;
}

Handler decode_tile_meeting(Decoder& decoder) {
  decoder.instruction.meeting = Meeting::matrix;
  take_space(decoder);
  decoder.source(decoder.take_type());
  for (int source = 0; source < 3; ++source) decoder.source(ptx::types::u32);
  return execute_matrix;
}

Handler decode_dealing(Decoder& decoder) {
  decoder.instruction.meeting = Meeting::matrix;
  decoder.instruction.type = ptx::types::u32;
  decoder.instruction.detail = decoder.take("trans") ? 1 : 0;
  const auto count = static_cast<unsigned>(decoder.peek().terms.size());
  decoder.require(count <= 4);
  decoder.destinations(ptx::types::u32, count);
  decoder.sources(ptx::types::u32, 4);
  return execute_matrix;
}

Handler decode_movmatrix(Decoder& decoder) {
  take_sync(decoder);
  decoder.require(decoder.take("m8n8") && decoder.take("trans") && decoder.take("b16"));
  decoder.instruction.type = ptx::types::u32;
  decoder.instruction.detail = 1;
  decoder.destination(ptx::types::u32);
  decoder.source(ptx::types::u32);
  return execute_matrix;
}

constexpr auto matrix_table = std::to_array<OpcodeRow>({
    {"mma", Domain::any, Opcode::matrix_product, decode_matrix_product<false>},
    {"wmma.mma", Domain::any, Opcode::matrix_product, decode_matrix_product<true>},
    {"wmma.meet", Domain::any, Opcode::matrix_meeting, decode_tile_meeting},
    {"ldmatrix.deal", Domain::any, Opcode::matrix_exchange, decode_dealing},
    {"movmatrix", Domain::any, Opcode::matrix_exchange, decode_movmatrix},
});

}  // namespace

std::span<const OpcodeRow> matrix_opcodes() { return matrix_table; }

}  // namespace casebook::simulator
