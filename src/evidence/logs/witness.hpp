#pragma once

#include <cstdint>
#include <string_view>

#include "evidence/run.hpp"

namespace casebook::evidence {

/// Who saw what a run's log tells.
enum class Witness : std::uint8_t {
  checker,  ///< a sanitizer or the simulator
  debugger,
  assertions,  ///< the program's own
};

// A log that no checker wrote has one of these as its only remark.
inline constexpr std::string_view debugger_remark =
    "cuda-gdb stops at the first exception. Compute Sanitizer would also give the thread, the "
    "address and the nearest allocation: casebook capture -o PACK -- PROGRAM ARGS";
inline constexpr std::string_view assertions_remark =
    "No tool watched this run. Compute Sanitizer would also give the call that launched the "
    "kernel: casebook capture -o PACK -- PROGRAM ARGS";

inline Witness witness_of(const Run& run) {
  if (run.remarks.size() != 1) return Witness::checker;
  if (run.remarks[0] == debugger_remark) return Witness::debugger;
  return run.remarks[0] == assertions_remark ? Witness::assertions : Witness::checker;
}

}  // namespace casebook::evidence
