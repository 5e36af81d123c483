#pragma once

#include <string>

#include "workshop/judge/bench.hpp"

namespace casebook::workshop {

/// Proves that a case's pack is current and, on the simulator, that its repro still traces as the
/// pack shows. Returns a line on what the pack holds. Throws InputError with what is wrong,
/// EnvironmentError if the repro could not be judged, and Cancelled.
std::string prove_evidence(const Bench& bench, const Case& exercise);

}  // namespace casebook::workshop
