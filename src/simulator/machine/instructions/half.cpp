// Half precision and bfloat16, single and in pairs. A double holds each result exactly enough to
// round once.
#include <array>
#include <bit>
#include <cmath>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/machine/warp.hpp"

namespace casebook::simulator {
namespace {

using HalfArguments = std::array<double, 3>;
using HalfOperation = double (*)(const HalfArguments&);

template <HalfOperation operation>
void execute_half(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const auto flush = [&](std::uint16_t bits) {
    return instruction.flushes_subnormals ? flushed_half(bits) : bits;
  };
  const std::span<const Operand> sources = instruction.sources();
  for (const unsigned lane : EachLane{lanes}) {
    std::uint64_t packed = 0;
    for (unsigned shift = 0; shift < 8U * instruction.type.bytes; shift += 16) {
      HalfArguments arguments{};
      for (std::size_t n = 0; n < sources.size(); ++n) {
        arguments[n] =
            half_value(flush(static_cast<std::uint16_t>(warp.read(sources[n], lane) >> shift)),
                       instruction.type);
      }
      double result = operation(arguments);
      // `.ftz` asks whether the result is below 2^-14 when rounded as a normal number would be.
      if (instruction.flushes_subnormals && std::fabs(result) < 0x1.ffep-15) result *= 0;
      if (instruction.passes_on_nan && std::isunordered(arguments[0], arguments[1])) result = NAN;
      if (instruction.rectifies) result = rectified(result);
      if (instruction.saturates) result = saturated(result);
      packed |= std::uint64_t{half_bits(result, Rounding::nearest, instruction.type)} << shift;
    }
    warp.write(instruction.operands[0], lane, packed);
  }
}

template <int arity, HalfOperation operation>
Handler decode_half(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  const bool chooses =
      instruction.opcode == Opcode::minimum || instruction.opcode == Opcode::maximum;
  const bool fuses = instruction.opcode == Opcode::multiply_add;
  const bool takes_bfloat = chooses || fuses || instruction.opcode == Opcode::negate ||
                            instruction.opcode == Opcode::absolute;
  const ptx::Type type = takes_bfloat ? decoder.take_type_or_bfloat() : decoder.take_type();
  decoder.take_one_of({"rn", "approx"});
  instruction.flushes_subnormals = !type.is_bfloat && decoder.take("ftz");
  instruction.saturates = !type.is_bfloat && decoder.take("sat");
  instruction.rectifies = fuses && decoder.take("relu");
  instruction.passes_on_nan = chooses && decoder.take("NaN");
  decoder.destination(type);
  for (int n = 0; n < arity; ++n) decoder.source(type);
  return execute_half<operation>;
}

double half_add(const HalfArguments& x) { return x[0] + x[1]; }
double half_subtract(const HalfArguments& x) { return x[0] - x[1]; }
double half_multiply(const HalfArguments& x) { return x[0] * x[1]; }
double half_negate(const HalfArguments& x) { return -x[0]; }
double half_absolute(const HalfArguments& x) { return std::fabs(x[0]); }
double half_min(const HalfArguments& x) { return float_minimum(x[0], x[1]); }
double half_max(const HalfArguments& x) { return float_maximum(x[0], x[1]); }
double half_exp2(const HalfArguments& x) { return std::exp2(x[0]); }
double half_tanh(const HalfArguments& x) { return std::tanh(x[0]); }

/// A bfloat16 addend can be too small to show in a double, and still decide a tie. So an inexact
/// sum gets an odd last place, on the side of the true one.
double half_fma(const HalfArguments& x) {
  const double product = x[0] * x[1];
  const double sum = product + x[2];
  const double added = sum - product;
  const double lost = (product - (sum - added)) + (x[2] - added);
  const bool is_settled =
      !std::isfinite(sum) || lost == 0 || (std::bit_cast<std::uint64_t>(sum) & 1) != 0;
  return is_settled ? sum : std::nextafter(sum, std::copysign(HUGE_VAL, lost));
}

constexpr auto half_table = std::to_array<OpcodeRow>({
    {"add", Domain::half, Opcode::add, decode_half<2, half_add>},
    {"sub", Domain::half, Opcode::subtract, decode_half<2, half_subtract>},
    {"mul", Domain::half, Opcode::multiply, decode_half<2, half_multiply>},
    {"fma", Domain::half, Opcode::multiply_add, decode_half<3, half_fma>},
    {"neg", Domain::half, Opcode::negate, decode_half<1, half_negate>},
    {"abs", Domain::half, Opcode::absolute, decode_half<1, half_absolute>},
    {"min", Domain::half, Opcode::minimum, decode_half<2, half_min>},
    {"max", Domain::half, Opcode::maximum, decode_half<2, half_max>},
    {"ex2", Domain::half, Opcode::compute, decode_half<1, half_exp2>},
    {"tanh", Domain::half, Opcode::compute, decode_half<1, half_tanh>},
});

}  // namespace

std::span<const OpcodeRow> half_opcodes() { return half_table; }

}  // namespace casebook::simulator
