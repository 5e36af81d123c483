#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/shared/gate_flags.hpp"
#include "evidence/gate/gate.hpp"
#include "evidence/pack/pack.hpp"

namespace casebook::cli {

/// `--fail-on` and `--suppressions`, ready to use.
class Gate {
 public:
  /// Throws InputError, so make it before anything slow.
  explicit Gate(const GateFlags& flags);

  bool fails_on_every_kind() const { return !fail_on_ || fail_on_->has_every_kind(); }
  /// Whether it may let a finding through, so that those after it matter.
  bool is_selective() const { return !rules_.empty() || !fails_on_every_kind(); }
  bool passes(evidence::Run run) const;

  /// Suppresses findings in the pack, says so in its warnings, and with --fail-on rules on the
  /// rest: on the run that was asked for, or else on all.
  evidence::GateReport apply(evidence::Pack& pack) const;

  /// To standard error, since the pages or the JSON have the other stream.
  void print(const evidence::GateReport& report) const;

 private:
  std::string count_sentence(const evidence::Suppressed& suppressed) const;

  std::optional<evidence::FailOn> fail_on_;
  std::string file_;
  std::vector<evidence::Suppression> rules_;
};

}  // namespace casebook::cli
