#include "simulator/checks/undefined/matrix_flow.hpp"

#include <algorithm>
#include <vector>

#include "simulator/checks/undefined/exchanges.hpp"
#include "simulator/machine/matrix/meeting.hpp"
#include "simulator/machine/matrix/sparse.hpp"

namespace casebook::simulator::undefined {
namespace {

using RegisterShadows = std::vector<WarpShadow>;

RegisterShadows dealt(const Instruction& exchange, const RegisterShadows& sources) {
  RegisterShadows results(exchange.destination_count);
  for (unsigned operand = 0; operand < results.size(); ++operand) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      Shadow joined;
      for (unsigned half = 0; half < 2; ++half) {
        const HalfPlace from = dealt_from(exchange, {operand, lane, half});
        const Shadow word = sources[from.operand].at(from.lane);
        joined.join({(word.bits >> 16 * from.half & 0xffff) << 16 * half, word.origin});
      }
      results[operand].set(lane, joined);
    }
  }
  return results;
}

std::uint64_t bits_of_element(const Fragment& fragment, unsigned index) {
  const unsigned bits = bits_in(fragment.element);
  return ~std::uint64_t{0} >> (64 - bits) << index % fragment.per_register() * bits;
}

/// One operand of a product, row after row.
struct MatrixShadow {
  MatrixShadow(const Fragment& fragment, std::size_t first_source, const RegisterShadows& sources,
               const MatrixSources& registers)
      : shadows(fragment.places.size() * warp_size), values(shadows.size()) {
    unpack(fragment, std::span(registers).subspan(first_source), values);
    for (unsigned index = 0; index < fragment.places.size(); ++index) {
      const WarpShadow& word = sources[first_source + index / fragment.per_register()];
      for (const unsigned lane : EachLane{word.lanes}) {
        shadows[fragment.places[index][lane]] = {
            word.each[lane].bits & bits_of_element(fragment, index), word.each[lane].origin};
      }
    }
  }

  bool is_zero(std::size_t place) const { return shadows[place].bits == 0 && values[place] == 0; }

  std::vector<Shadow> shadows;
  std::vector<double> values;
};

RegisterShadows multiplied(const MatrixProduct& product, const RegisterShadows& sources,
                           const MatrixSources& registers) {
  const MatrixShadow a(product.a, 0, sources, registers);
  const MatrixShadow b(product.b, product.a.registers, sources, registers);
  const MatrixShadow c(product.c, product.a.registers + product.b.registers, sources, registers);
  // Not for floats, where the undefined factor can be a NaN.
  const bool zero_settles = is_whole_number(product.a.element) && !product.counts_differences;
  const auto sum_at = [&](unsigned place) {
    const auto [m, n, k] = product.shape;
    const unsigned row = place / n;
    Shadow sum = c.shadows[place];
    for (unsigned term = 0; term < product.terms() && sum.bits == 0; ++term) {
      unsigned column = term;
      if (product.is_sparse) {
        const SparseTerm chosen = sparse_term(product, registers, {row, term});
        const Shadow metadata = sources[product.metadata_source()].at(chosen.lane);
        sum.join({metadata.bits & chosen.bits, metadata.origin});
        column = chosen.column;
      }
      const unsigned in_a = row * product.terms() + term;
      const unsigned in_b = (row / m * k + column) * n + place % n;
      if (zero_settles && (a.is_zero(in_a) || b.is_zero(in_b))) continue;
      sum.join(a.shadows[in_a]);
      sum.join(b.shadows[in_b]);
    }
    sum.origin.state = Origin::State::computed;
    return sum;
  };

  RegisterShadows results(product.d.registers);
  for (unsigned index = 0; index < product.d.places.size(); ++index) {
    WarpShadow& result = results[index / product.d.per_register()];
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const Shadow sum = sum_at(product.d.places[index][lane]);
      if (sum.bits != 0)
        result.set(lane, {result.at(lane).bits | bits_of_element(product.d, index), sum.origin});
    }
  }
  return results;
}

bool any_is_undefined(const RegisterShadows& shadows) {
  return std::ranges::any_of(shadows, [](const WarpShadow& shadow) { return shadow.lanes != 0; });
}

}  // namespace

bool follow_matrix(const Warp& warp, std::span<const Strand> strands, WarpCalls& calls) {
  const Instruction& instruction = *strands[0].at;
  if (instruction.destinations().empty()) return false;
  RegisterShadows sources(instruction.sources().size());
  for (std::size_t source = 0; source < sources.size(); ++source)
    sources[source] = offered(strands, source, calls);

  RegisterShadows results(instruction.destination_count);
  if (instruction.opcode == Opcode::matrix_exchange) {
    results = dealt(instruction, sources);
  } else if (any_is_undefined(sources)) {
    MatrixSources registers;
    gather_sources(warp, strands, registers);
    results = multiplied(product_at(strands[0]), sources, registers);
  }
  for (const Strand& strand : strands) {
    for (std::size_t n = 0; n < results.size(); ++n)
      calls.of(*strand.activation).assign(instruction.destinations()[n], strand.lanes, results[n]);
  }
  return any_is_undefined(results);
}

}  // namespace casebook::simulator::undefined
