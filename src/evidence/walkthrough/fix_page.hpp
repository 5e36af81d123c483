#pragma once

#include <string>
#include <vector>

#include "evidence/walkthrough/diff.hpp"
#include "evidence/walkthrough/subject.hpp"

namespace casebook::evidence {

struct TemptingFix {
  std::string title;
  std::string reason;
  std::vector<DiffLine> patch;  ///< unified; an `absent` line parts its hunks
};

struct FixPage {
  std::vector<Diff> fixed;    ///< broken beside fixed, for each file that differs; at least one
  std::vector<Diff> learner;  ///< likewise, beside the learner's version; may be empty
  std::vector<TemptingFix> tempting;
};

FixPage make_fix_page(const FixMaterial& material);

}  // namespace casebook::evidence
