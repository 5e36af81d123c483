#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "simulator/machine/decoder.hpp"
#include "simulator/machine/warp.hpp"

// Turns a function of scalars into an instruction's handler. The handler computes all 32 lanes, so
// that its loop is vectorised, and keeps the active ones: the function must be safe on any input.
namespace casebook::simulator {

/// How a register holds a T.
template <typename T>
using Stored = std::conditional_t<std::is_floating_point_v<T>, T,
                                  std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>;

/// In pieces as wide as the loads that follow: one that spans two narrower stores must wait for
/// them, and GCC's own memcpy is narrower.
template <std::size_t bytes>
[[gnu::always_inline]] inline void copy_in_vectors(void* to, const void* from) {
  using Piece [[gnu::vector_size(32), gnu::aligned(1)]] = std::uint32_t;
#pragma GCC unroll 8
  for (std::size_t piece = 0; piece < bytes / sizeof(Piece); ++piece)
    static_cast<Piece*>(to)[piece] = static_cast<const Piece*>(from)[piece];
}

template <typename T>
[[gnu::always_inline]] inline void copy_lanes(void* to, const void* from) {
  copy_in_vectors<sizeof(Lanes<T>)>(to, from);
}

inline constexpr Lanes<LaneMask> lane_bits = [] {
  Lanes<LaneMask> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

template <typename T>
[[gnu::always_inline]] inline void commit(const Warp& warp, Operand destination,
                                          const Lanes<T>& result, LaneMask lanes) {
  T* target = warp.values<T>(destination);
  if (lanes == all_lanes) [[likely]] {
    copy_lanes<T>(target, result.data());
  } else {
    // By masks, since the compiler turns a choice into a branch for each lane.
    using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const Bits kept = Bits{(lanes & lane_bits[lane]) != 0} - 1;
      target[lane] = std::bit_cast<T>((std::bit_cast<Bits>(target[lane]) & kept) |
                                      (std::bit_cast<Bits>(result[lane]) & ~kept));
    }
  }
}

template <typename T>
constexpr ptx::Type type_of() {
  using enum ptx::Type::Family;
  return {std::is_floating_point_v<T> ? floating
          : std::is_signed_v<T>       ? signed_integer
                                      : unsigned_integer,
          sizeof(T)};
}

template <auto operation>
struct Lanewise;

template <typename Result, typename... Arguments, Result (*operation)(Arguments...)>
struct Lanewise<operation> {
  static void execute(Warp& warp, const Instruction& instruction, LaneMask lanes) {
    execute_with(warp, instruction, lanes, std::index_sequence_for<Arguments...>());
  }

  template <std::size_t... n>
  [[gnu::always_inline]] static void execute_with(const Warp& warp, const Instruction& instruction,
                                                  LaneMask lanes, std::index_sequence<n...>) {
    const std::array<const void*, sizeof...(n)> sources{
        warp.values<std::byte>(instruction.operands[n + 1])...};
    alignas(32) Lanes<Stored<Result>> result;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      result[lane] = static_cast<Stored<Result>>(operation(
          static_cast<Arguments>(static_cast<const Stored<Arguments>*>(sources[n])[lane])...));
    }
    commit(warp, instruction.operands[0], result, lanes);
  }

  static Handler bind(Decoder& decoder) {
    decoder.destination(type_of<Result>());
    (decoder.source(type_of<Arguments>()), ...);
    return execute;
  }
};

/// Binds a destination and a source for each of the function's parameters.
template <auto operation>
Handler bind(Decoder& decoder) {
  return Lanewise<operation>::bind(decoder);
}

template <typename... Types>
struct TypeList {};

/// For operations whose result does not depend on the sign.
using Words = TypeList<std::uint16_t, std::uint32_t, std::uint64_t>;
using LongWords = TypeList<std::uint32_t, std::uint64_t>;
using Integers =
    TypeList<std::int16_t, std::int32_t, std::int64_t, std::uint16_t, std::uint32_t, std::uint64_t>;
using LongIntegers = TypeList<std::int32_t, std::int64_t, std::uint32_t, std::uint64_t>;
using Floats = TypeList<float, double>;

/// Calls `choose` with a value of the first type in the list that can stand for `type`. An
/// unsigned one stands for any of its size.
template <typename... Types, typename Choose>
Handler choose_type(const Decoder& decoder, ptx::Type type, TypeList<Types...>, Choose choose) {
  Handler handler = nullptr;
  const auto offer = [&]<typename T>(T value) {
    const bool matches = type == type_of<T>() || (std::is_unsigned_v<T> && type.bytes == sizeof(T));
    if (handler == nullptr && matches) handler = choose(value);
  };
  (offer(Types{}), ...);
  decoder.require(handler != nullptr);
  return handler;
}

/// Decodes an instruction with one type, as `Operation::apply<T>`.
template <typename Operation, typename Types>
Handler typed(Decoder& decoder) {
  return choose_type(decoder, decoder.take_type(), Types(),
                     [&]<typename T>(T) { return bind<Operation::template apply<T>>(decoder); });
}

/// The low `bytes` of a value, extended to 64 bits as the type says.
inline std::uint64_t extend(std::uint64_t bits, ptx::Type type) {
  const std::uint64_t top = 1ULL << (8 * type.bytes - 1);
  const std::uint64_t sign = type.is_signed() ? top : 0;
  return ((bits & (2 * top - 1)) ^ sign) - sign;
}

}  // namespace casebook::simulator
