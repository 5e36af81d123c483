#pragma once

#include <optional>
#include <string>
#include <vector>

#include "evidence/cause_claim.hpp"
#include "evidence/pack/pack.hpp"
#include "support/markdown.hpp"

namespace casebook::evidence {

/// The texts behind the Fix page.
struct FixMaterial {
  struct File {
    SourceFile broken;
    SourceFile fixed;
    std::optional<std::string> learner;
  };

  std::vector<File> files;  ///< each that a learner may edit
  /// Whole `wrong/*.patch` files: a title line, a paragraph, then a unified diff.
  std::vector<std::string> wrong_patches;
};

/// A pack and what its case adds to it. For a plain pack or log, only `pack` is set.
struct Subject {
  Pack pack;
  std::string case_name;  ///< "case01_adaptive_avg_pool"
  std::string symptom;
  std::string upstream;  ///< "re-creates AdaptiveAveragePooling.cu of PyTorch"
  std::optional<FixMaterial> fix;
  /// False in an unsolved exercise: the walkthrough then holds nothing that gives the cause away.
  bool spoilers = true;
  std::vector<markdown::Block> brief;  ///< printable, and without its spoiler
  std::vector<CauseClaim> claims;      ///< the learner's, the newest last
  /// The learner is to pick the tool, so no run's outcome is told until that run is opened.
  bool withholds_tool = false;
  std::vector<std::string> picture;  ///< of what the kernel computes, in ASCII
  bool is_exam = false;              ///< it has no answer to open
};

}  // namespace casebook::evidence
