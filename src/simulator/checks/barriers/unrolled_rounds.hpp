#pragma once

#include <cstdint>

#include "simulator/checks/barriers/code_path.hpp"

namespace casebook::simulator::barriers {

/// What it means that threads wait at two barriers of the PTX, which unrolling may have made of
/// one.
enum class Copies : std::uint8_t {
  unrelated,  ///< two places of the source, as far as can be told
  /// One is in a loop's unrolled body, and one in the remainder. Threads with different numbers of
  /// rounds can be in the same round there, and at any two copies from then on.
  of_two_loops,
  rounds_apart,  ///< `later` is some rounds after `earlier`
};

Copies compare_copies(const CodePath& earlier, const CodePath& later);

}  // namespace casebook::simulator::barriers
