#include <algorithm>

#include "evidence/pages/composer.hpp"

namespace casebook::evidence {
namespace {

block::TemptingFixes::Entry tempting_entry(const TemptingFix& fix, const Diff& reference) {
  block::TemptingFixes::Entry entry{fix};
  for (const DiffLine& line : fix.patch) {
    const auto does_the_same = [&](const DiffRow& row) {
      const DiffLine& theirs = line.change == Change::added ? row.right : row.left;
      return theirs.change == line.change && theirs.code == line.code;
    };
    entry.as_reference.push_back(
        std::any_of(reference.rows.begin(), reference.rows.end(), does_the_same));
  }
  return entry;
}

}  // namespace

void compose_fix(Composer& out) {
  const std::optional<FixPage>& fix = out.walkthrough.fix;
  if (!fix) {
    out.title(Tone::good, "No Fix Comes With This Evidence");
    out.add(block::Paragraph{"Only the workshop's cases carry a fixed file to compare with.",
                             Tone::quiet});
    return;
  }
  out.title(Tone::good, "");
  block::Comparison comparison;
  comparison.versions.push_back({"", "Show the reference fix", fix->fixed});
  if (fix->learner) comparison.versions.push_back({"Your version", "Show yours", *fix->learner});
  out.add(std::move(comparison));

  block::TemptingFixes tempting{"Tempting, but wrong"};
  for (const TemptingFix& wrong : fix->tempting) {
    tempting.entries.push_back(tempting_entry(wrong, fix->fixed));
  }
  if (!tempting.entries.empty()) out.add(std::move(tempting));
  if (const auto& learner = out.reader.learner) {
    out.section<block::Cards>("Where this bug comes from", learner->links);
  }
}

}  // namespace casebook::evidence
