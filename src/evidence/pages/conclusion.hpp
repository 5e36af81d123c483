#pragma once

#include <string>
#include <vector>

#include "evidence/pages/blocks.hpp"

namespace casebook::evidence {

/// One answer of the four that open a report.
struct ConclusionPart {
  std::string label;  ///< "What failed"
  Tone tone = Tone::normal;
  std::string statement;  ///< may be empty
  std::vector<markdown::Block> prose;
  std::vector<DiffLine> change;  ///< if it is a few lines
};

/// What failed; and with spoilers, the cause, the fix, and whether that is confirmed.
std::vector<ConclusionPart> compose_conclusion(const Walkthrough& walkthrough);

/// Whether the conclusion has all of the explanation, so that the report need not repeat it.
bool concludes_with_explanation(const CausePage& cause);

}  // namespace casebook::evidence
