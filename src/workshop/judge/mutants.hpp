#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "workshop/judge/bench.hpp"
#include "workshop/judge/mutations.hpp"
#include "workshop/judge/verdict.hpp"
#include "workshop/system/parallel.hpp"

namespace casebook::workshop {

/// In a case's solution folder: the survivors that are harmless, each with its reason.
inline constexpr const char* harmless_mutants_file = "mutants.toml";

struct MutantResult {
  enum class Fate : std::uint8_t {
    killed,
    uncompilable,
    harmless,  ///< it passes, and the case says why it may
    survived,
    not_judged,
  };

  Mutant mutant;
  Fate fate = Fate::survived;
  std::string detail;  ///< what killed it, or why it is harmless
  std::string header;  ///< the editable one that it breaks; empty for fixed.cu

  /// "24: drop a guard", or "choose.cuh:24: drop a guard"
  std::string name() const;
};

std::string_view name_of(MutantResult::Fate fate);

struct CaseMutants {
  std::string case_name;
  std::vector<MutantResult> mutants;
  /// That fixed.cu itself does not pass, or a record of a mutant that is no survivor.
  std::vector<std::string> problems;

  std::size_t count(MutantResult::Fate fate) const;
};

/// Checks each mutant of each case's fix whose name holds one of `only`, if there are any.
/// The bench must be the simulator's. Throws InputError, EnvironmentError and Cancelled.
std::vector<CaseMutants> try_mutants(const Bench& bench, const std::vector<const Case*>& cases,
                                     const std::vector<std::string>& only,
                                     const ParallelOptions& parallel);

/// A failure if anything survived or is amiss; else not judged if some mutant was not.
Verdict verdict_on(const std::vector<CaseMutants>& cases);

}  // namespace casebook::workshop
