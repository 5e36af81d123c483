#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/pack/proof.hpp"
#include "evidence/walkthrough/diff.hpp"

namespace casebook::evidence {

/// The Fix page of a pack that has a run of the fixed code, a patch, or both.
struct ProofPage {
  struct Fate {
    ErrorFate::Kind kind = ErrorFate::Kind::went;
    std::string text;  ///< "Out-of-bounds write at blur.cu:31 (32 times)"
  };

  Proof::Verdict verdict = Proof::Verdict::not_judged;
  std::string reason;
  std::vector<std::string> remarks;  ///< where it ran, and what else a reader should weigh
  std::vector<Fate> fates;
  std::vector<Diff> changes;  ///< a file each
  std::vector<Diff> patch;    ///< the attached one, where `changes` are of the snapshots and differ
  std::string build_change;   ///< how the flags differ, if they do
  std::optional<Diff> output;        ///< if the program printed something else
  std::vector<std::string> earlier;  ///< a sentence for each capture before the newest
};

std::optional<ProofPage> proof_page(const Pack& pack);

}  // namespace casebook::evidence
