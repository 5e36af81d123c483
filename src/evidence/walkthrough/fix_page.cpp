#include "evidence/walkthrough/fix_page.hpp"

#include "evidence/walkthrough/wording.hpp"
#include "support/patch.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// Each file's hunks stand under a comment that names it, on a line with no number.
std::vector<DiffLine> lines_by_file(std::string_view text) {
  std::vector<DiffLine> lines;
  for (const FilePatch& change : read_file_patches(text)) {
    if (!lines.empty()) lines.emplace_back();
    lines.push_back({Change::same, 0, {{TokenKind::comment, "// " + printable_line(change.file)}}});
    const std::vector<DiffLine> hunks = patch_lines(change.patch);
    lines.insert(lines.end(), hunks.begin(), hunks.end());
  }
  return lines;
}

TemptingFix tempting_fix(std::string_view text, bool names_files) {
  const Patch patch = read_patch(text);
  TemptingFix fix{.title = printable_line(patch.title),
                  .patch = names_files ? lines_by_file(text) : patch_lines(patch)};
  for (const std::string& paragraph : paragraphs(patch.reason)) {
    fix.reason += (fix.reason.empty() ? "" : " ") + paragraph;
  }
  return fix;
}

}  // namespace

FixPage make_fix_page(const FixMaterial& material) {
  FixPage page;
  const bool has_several = material.files.size() > 1;
  for (const auto& [broken, fixed, learner] : material.files) {
    const bool is_last_chance = page.fixed.empty() && &broken == &material.files.back().broken;
    if (fixed.text != broken.text || is_last_chance) {
      page.fixed.push_back(side_by_side(broken, fixed));
    }
    if (learner && split_lines(*learner) != split_lines(broken.text)) {
      page.learner.push_back(
          side_by_side(broken, {has_several ? "your " + broken.name : "your version", *learner}));
    }
  }
  for (const std::string& patch : material.wrong_patches) {
    page.tempting.push_back(tempting_fix(patch, has_several));
  }
  return page;
}

}  // namespace casebook::evidence
