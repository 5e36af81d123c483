#pragma once

#include <cstdint>

// What an instruction's modifiers mean. Its handler and the observers read the same values.
namespace casebook::simulator {

enum class Rounding : std::uint8_t { nearest, zero, down, up };

/// What an integer multiplication keeps. A floating one counts as `low`.
enum class ProductPart : std::uint8_t { low, high, wide };

/// Two values are in exactly one of four relations: less, equal, greater or unordered. A comparison
/// is the set of those that it accepts, with a bit for each.
enum class Comparison : std::uint8_t {
  none,
  less,
  equal,
  less_equal,
  greater,
  not_equal,
  greater_equal,
  ordered,
  unordered,
  less_or_unordered,
  equal_or_unordered,
  less_equal_or_unordered,
  greater_or_unordered,
  not_equal_or_unordered,
  greater_equal_or_unordered,
};

/// How a comparison's result is combined with a third source.
enum class Combiner : std::uint8_t { none, conjunction, disjunction, difference };

enum class Ordering : std::uint8_t { weak, relaxed, acquire, release, acquire_release };

constexpr bool releases(Ordering ordering) {
  return ordering == Ordering::release || ordering == Ordering::acquire_release;
}

/// There is one device, so `.sys` is `device` too.
enum class Scope : std::uint8_t { block, device };

enum class AtomicUpdate : std::uint8_t {
  none,
  add,
  minimum,
  maximum,
  increment,
  decrement,
  bit_and,
  bit_or,
  bit_xor,
  exchange,
  compare_and_swap,
};

struct BarrierForm {
  /// The last three also wait, and reduce a predicate.
  enum class Mode : std::uint8_t { sync, arrive, count, all, any };

  Mode mode = Mode::sync;
  bool is_aligned = false;  ///< the threads promise to meet at this very instruction
  bool has_thread_count = false;
};

/// What the lanes of a warp meet for: four shuffles, four votes, two matches, a reduction, a matrix
/// instruction, or only to wait.
enum class Meeting : std::uint8_t {
  none,
  up,
  down,
  butterfly,
  index,
  all,
  any,
  uniform,
  ballot,
  match_any,
  match_all,
  reduce,
  matrix,
  barrier,
};

}  // namespace casebook::simulator
