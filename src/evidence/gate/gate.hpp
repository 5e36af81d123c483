#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "evidence/gate/suppression.hpp"
#include "evidence/run.hpp"
#include "evidence/verdict.hpp"

// What a CI job makes of a pack.
namespace casebook::evidence {

/// The kinds of finding that fail the job.
class FailOn {
 public:
  /// From words such as `race`, `any` and `-leak`. Throws InputError, which lists the kinds.
  explicit FailOn(std::span<const std::string> words);

  bool has(Kind kind) const { return is_any_ != named_.contains(kind); }
  bool has_every_kind() const { return is_any_ && named_.empty(); }

 private:
  bool is_any_ = false;
  std::set<Kind> named_;  ///< with `any`, the exceptions
};

struct Suppressed {
  std::uint64_t findings = 0;
  std::vector<std::size_t> unused;  ///< the rules that matched nothing, from 1
};

/// Takes the findings that a rule matches out of the runs and their totals. The logs stay whole.
Suppressed suppress(std::span<Run> runs, std::span<const Suppression> rules);

struct GateRuling {
  Verdict verdict = Verdict::pass;
  std::uint64_t failing = 0;  ///< findings
  std::string reason;
};

/// It passes only if each run is whole, and shows every error that could be of those kinds.
GateRuling rule_on(std::span<const Run> runs, const FailOn& fail_on, const Suppressed& suppressed);

/// Each part is there if it was asked for.
struct GateReport {
  std::optional<Suppressed> suppressed;
  std::optional<GateRuling> ruling;
};

}  // namespace casebook::evidence
