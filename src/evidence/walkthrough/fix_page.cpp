#include "evidence/walkthrough/fix_page.hpp"

#include "evidence/walkthrough/wording.hpp"
#include "support/patch.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

TemptingFix tempting_fix(const Patch& patch) {
  TemptingFix fix{.title = printable_line(patch.title), .patch = patch_lines(patch)};
  for (const std::string& paragraph : paragraphs(patch.reason)) {
    fix.reason += (fix.reason.empty() ? "" : " ") + paragraph;
  }
  return fix;
}

}  // namespace

FixPage make_fix_page(const FixMaterial& material) {
  FixPage page{.fixed = side_by_side(material.broken, material.fixed)};
  if (material.learner && split_lines(*material.learner) != split_lines(material.broken.text)) {
    page.learner = side_by_side(material.broken, {"your version", *material.learner});
  }
  for (const std::string& patch : material.wrong_patches) {
    page.tempting.push_back(tempting_fix(read_patch(patch)));
  }
  return page;
}

}  // namespace casebook::evidence
