// Single and double precision. The approximate instructions get the host's more exact results.
#include <array>
#include <cmath>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/instructions/lanewise.hpp"
#include "simulator/machine/instructions/opcodes.hpp"

namespace casebook::simulator {
namespace {

template <auto operation>
struct FloatLanewise;

template <typename T, typename... Arguments, T (*operation)(Arguments...)>
struct FloatLanewise<operation> {
  static constexpr std::size_t arity = sizeof...(Arguments);

  static void execute(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    std::array<const T*, arity> sources;
    std::array<Lanes<T>, arity> flushed_sources;
    for (std::size_t n = 0; n < arity; ++n) {
      sources[n] = warp.values<T>(instruction.operands[n + 1]);
      if (!instruction.flushes_subnormals) continue;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        flushed_sources[n][lane] = flushed(sources[n][lane]);
      sources[n] = flushed_sources[n].data();
    }
    const RoundingScope rounding(instruction.rounding, instruction.flushes_subnormals);
    Lanes<T> result;
    [&]<std::size_t... n>(std::index_sequence<n...>) {
      for (unsigned lane = 0; lane < warp_size; ++lane)
        result[lane] = canonical(operation(sources[n][lane]...));
    }
    (std::make_index_sequence<arity>());
    if (instruction.flushes_subnormals) {
      for (T& value : result) value = flushed(value);
    }
    if (instruction.saturates) {
      for (T& value : result) value = saturated(value);
    }
    commit(warp, instruction.operands[0], result, lanes);
  }

  static T canonical_result(Arguments... arguments) { return canonical(operation(arguments...)); }

  static Handler bind(Decoder& decoder) {
    const Instruction& instruction = decoder.instruction;
    if (instruction.rounding == Rounding::nearest && !instruction.flushes_subnormals &&
        !instruction.saturates) {
      return Lanewise<canonical_result>::bind(decoder);
    }
    decoder.destination(type_of<T>());
    for (std::size_t n = 0; n < arity; ++n) decoder.source(type_of<T>());
    return execute;
  }
};

/// Makes a plain function of a generic lambda.
template <auto operation, typename... Arguments>
auto call_with(Arguments... arguments) {
  return operation(arguments...);
}

template <auto operation, typename Types = Floats>
Handler decode_float(Decoder& decoder) {
  Instruction& instruction = decoder.instruction;
  instruction.rounding =
      static_cast<Rounding>(decoder.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
  instruction.flushes_subnormals = decoder.take("ftz");
  instruction.saturates = decoder.take("sat");
  decoder.take_one_of({"approx", "full"});
  return choose_type(decoder, decoder.take_type(), Types(), [&]<typename T>(T) {
    if constexpr (std::is_invocable_v<decltype(operation), T>) {
      return FloatLanewise<call_with<operation, T>>::bind(decoder);
    } else if constexpr (std::is_invocable_v<decltype(operation), T, T>) {
      return FloatLanewise<call_with<operation, T, T>>::bind(decoder);
    } else {
      return FloatLanewise<call_with<operation, T, T, T>>::bind(decoder);
    }
  });
}

using Single = TypeList<float>;

constexpr auto float_add = [](auto a, auto b) { return a + b; };
constexpr auto float_subtract = [](auto a, auto b) { return a - b; };
constexpr auto float_multiply = [](auto a, auto b) { return a * b; };
constexpr auto float_divide = [](auto a, auto b) { return a / b; };
constexpr auto float_fma = [](auto a, auto b, auto c) { return std::fma(a, b, c); };
// A NaN keeps its sign, and becomes quiet as in any arithmetic.
constexpr auto float_negate = [](auto a) { return std::isnan(a) ? a + a : -a; };
constexpr auto float_absolute = [](auto a) { return std::isnan(a) ? a + a : std::fabs(a); };
constexpr auto float_min = [](auto a, auto b) { return float_minimum(a, b); };
constexpr auto float_max = [](auto a, auto b) { return float_maximum(a, b); };
constexpr auto float_reciprocal = [](auto a) { return 1 / a; };
constexpr auto float_root = [](auto a) { return std::sqrt(a); };
constexpr auto float_reciprocal_root = [](auto a) {
  return static_cast<decltype(a)>(1 / std::sqrt(double{a}));
};
constexpr auto float_sine = [](float a) { return std::sin(a); };
constexpr auto float_cosine = [](float a) { return std::cos(a); };
constexpr auto float_log2 = [](float a) { return std::log2(a); };
constexpr auto float_exp2 = [](float a) { return std::exp2(a); };
constexpr auto float_tanh = [](float a) { return std::tanh(a); };

/// div.approx multiplies by a reciprocal, which is 0 for a huge divisor.
constexpr auto float_divide_roughly = [](float a, float b) {
  return std::fabs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b;
};

Handler decode_float_div(Decoder& decoder) {
  return decoder.take("approx") ? decode_float<float_divide_roughly, Single>(decoder)
                                : decode_float<float_divide>(decoder);
}

template <auto operation>
constexpr auto unless_nan =
    [](float a, float b) { return std::isunordered(a, b) ? a + b : operation(a, b); };

template <auto operation>
Handler decode_extreme(Decoder& decoder) {
  decoder.instruction.passes_on_nan = decoder.take("NaN");
  return decoder.instruction.passes_on_nan ? decode_float<unless_nan<operation>, Single>(decoder)
                                           : decode_float<operation>(decoder);
}

/// The `.approx.ftz.f64` forms read and write only the upper word.
template <auto operation>
constexpr auto on_upper_word = [](double a) {
  const auto upper = [](double value) {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & ~0xffff'ffffULL);
  };
  const double result = operation(upper(a));
  return std::isnan(result) ? std::bit_cast<double>(0x7fff'ffffULL << 32) : upper(result);
};

template <auto operation>
Handler decode_reciprocal(Decoder& decoder) {
  const bool is_rough = decoder.last_type() == ptx::types::f64 && decoder.has("ftz");
  return is_rough ? decode_float<on_upper_word<operation>, TypeList<double>>(decoder)
                  : decode_float<operation>(decoder);
}

struct CopySign {
  template <typename T>
  static T apply(T sign, T magnitude) {
    return std::copysign(magnitude, sign);
  }
};

/// `classes` are the FP_ constants that pass. The ISA counts zero as normal.
template <int... classes>
struct IsInClass {
  template <typename T>
  static std::uint32_t apply(T a) {
    return ((std::fpclassify(a) == classes) || ...) ? 1 : 0;
  }
};

Handler decode_testp(Decoder& decoder) {
  if (decoder.take("finite"))
    return typed<IsInClass<FP_ZERO, FP_SUBNORMAL, FP_NORMAL>, Floats>(decoder);
  if (decoder.take("infinite")) return typed<IsInClass<FP_INFINITE>, Floats>(decoder);
  if (decoder.take("notanumber")) return typed<IsInClass<FP_NAN>, Floats>(decoder);
  if (decoder.take("normal")) return typed<IsInClass<FP_ZERO, FP_NORMAL>, Floats>(decoder);
  if (decoder.take("subnormal")) return typed<IsInClass<FP_SUBNORMAL>, Floats>(decoder);
  decoder.require(decoder.take("number"));
  return typed<IsInClass<FP_ZERO, FP_SUBNORMAL, FP_NORMAL, FP_INFINITE>, Floats>(decoder);
}

constexpr auto float_table = std::to_array<OpcodeRow>({
    {"add", Domain::floating, Opcode::add, decode_float<float_add>},
    {"sub", Domain::floating, Opcode::subtract, decode_float<float_subtract>},
    {"mul", Domain::floating, Opcode::multiply, decode_float<float_multiply>},
    {"fma", Domain::floating, Opcode::multiply_add, decode_float<float_fma>},
    {"mad", Domain::floating, Opcode::multiply_add, decode_float<float_fma>},
    {"div", Domain::floating, Opcode::divide, decode_float_div},
    {"neg", Domain::floating, Opcode::negate, decode_float<float_negate>},
    {"abs", Domain::floating, Opcode::absolute, decode_float<float_absolute>},
    {"min", Domain::floating, Opcode::minimum, decode_extreme<float_min>},
    {"max", Domain::floating, Opcode::maximum, decode_extreme<float_max>},
    {"rcp", Domain::floating, Opcode::compute, decode_reciprocal<float_reciprocal>},
    {"sqrt", Domain::floating, Opcode::compute, decode_float<float_root>},
    {"rsqrt", Domain::floating, Opcode::compute, decode_reciprocal<float_reciprocal_root>},
    {"sin", Domain::floating, Opcode::compute, decode_float<float_sine, Single>},
    {"cos", Domain::floating, Opcode::compute, decode_float<float_cosine, Single>},
    {"lg2", Domain::floating, Opcode::compute, decode_float<float_log2, Single>},
    {"ex2", Domain::floating, Opcode::compute, decode_float<float_exp2, Single>},
    {"tanh", Domain::floating, Opcode::compute, decode_float<float_tanh, Single>},
    {"copysign", Domain::floating, Opcode::compute, typed<CopySign, Floats>},
    {"testp", Domain::floating, Opcode::compute, decode_testp},
});

}  // namespace

std::span<const OpcodeRow> float_opcodes() { return float_table; }

}  // namespace casebook::simulator
