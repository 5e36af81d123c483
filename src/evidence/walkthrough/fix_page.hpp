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
  Diff fixed;                   ///< broken beside fixed
  std::optional<Diff> learner;  ///< broken beside the learner's version, if that differs
  std::vector<TemptingFix> tempting;
};

FixPage make_fix_page(const FixMaterial& material);

}  // namespace casebook::evidence
