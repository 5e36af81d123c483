#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workshop/judge/bench.hpp"
#include "workshop/judge/verdict.hpp"
#include "workshop/system/parallel.hpp"

namespace casebook::workshop {

/// One thing that must be true of a case.
struct Claim {
  std::string name;  ///< "broken", "fixed", "wrong/unsigned" or "evidence"
  /// Whether the claim holds. A wrong fix that fails, as it should, is a pass here.
  Verdict outcome = Verdict::pass;
  std::string detail;
  std::optional<Verdict> verdict;  ///< of the variant itself
  std::string signature;           ///< of its failure, if it failed as it should
};

struct CaseVerification {
  std::string case_name;
  std::vector<Claim> claims;
  std::vector<std::string> warnings;  ///< they change no verdict
};

struct VerifyOptions {
  ParallelOptions parallel;
  int repeats = 1;
  std::vector<std::string> only;  ///< if any: just the claims with one of these in their name
  bool record = false;            ///< write the known failures, in place of checking them
};

/// Whether `VerifyOptions::only` takes this name.
bool is_chosen(const std::string& name, const std::vector<std::string>& only);

/// Proves that broken.cu fails as expected, that fixed.cu and each right fix pass, that each wrong
/// fix compiles and fails, and that the evidence, the causes and the known failures are current.
/// Throws Cancelled.
std::vector<CaseVerification> verify(const Bench& bench, const std::vector<const Case*>& cases,
                                     const VerifyOptions& options);

}  // namespace casebook::workshop
