#include <algorithm>

#include "evidence/pages/composer.hpp"

namespace casebook::evidence {
namespace {

block::TemptingFixes::Entry tempting_entry(const TemptingFix& fix,
                                           std::span<const Diff> reference) {
  block::TemptingFixes::Entry entry{fix};
  for (const DiffLine& line : fix.patch) {
    const auto does_the_same = [&](const DiffRow& row) {
      const DiffLine& theirs = line.change == Change::added ? row.right : row.left;
      return theirs.change == line.change && theirs.code == line.code;
    };
    entry.as_reference.push_back(std::ranges::any_of(reference, [&](const Diff& diff) {
      return std::ranges::any_of(diff.rows, does_the_same);
    }));
  }
  return entry;
}

void add_changes(Composer& out, const std::vector<Diff>& changes) {
  for (const Diff& diff : changes) out.add(block::Comparison{{{.diffs = {diff}}}});
}

void add_fates(Composer& out, const ProofPage& proof) {
  const auto add = [&](std::string_view heading, ErrorFate::Kind kind, Tone tone) {
    std::vector<std::string> errors;
    for (const ProofPage::Fate& fate : proof.fates) {
      if (fate.kind == kind) errors.push_back(fate.text);
    }
    out.section<block::Bullets>(heading, std::move(errors), tone);
  };
  add("Stayed", ErrorFate::Kind::stayed, Tone::bad);
  add("New", ErrorFate::Kind::is_new, Tone::bad);
  add("Not judged", ErrorFate::Kind::not_judged, Tone::caution);
  add("Went", ErrorFate::Kind::went, Tone::good);
}

void compose_proof(Composer& out, const ProofPage& proof) {
  const Tone tone = tone_of(proof.verdict);
  out.title(tone, tone == Tone::good  ? "The Fix Is Confirmed"
                  : tone == Tone::bad ? "The Changed Code Still Fails"
                                      : "The Fix Is Not Confirmed");
  if (!out.reader.reads_report) out.add(block::Ruling{tone, proof.reason, proof.remarks});
  add_fates(out, proof);
  out.add(block::Heading{"The change"});
  if (!proof.build_change.empty()) out.add(block::Paragraph{proof.build_change});
  if (proof.changes.empty()) {
    out.add(block::Paragraph{"No source in this evidence has changed.", Tone::quiet});
  }
  add_changes(out, proof.changes);
  if (!proof.patch.empty()) out.add(block::Heading{"The attached patch"});
  add_changes(out, proof.patch);
  if (proof.output) {
    out.add(block::Heading{"What the program printed"});
    add_changes(out, {*proof.output});
  }
  out.section<block::Bullets>("Earlier tries", proof.earlier, Tone::quiet);
}

}  // namespace

Tone tone_of(Proof::Verdict verdict) {
  if (verdict == Proof::Verdict::confirmed) return Tone::good;
  return verdict == Proof::Verdict::failed ? Tone::bad : Tone::caution;
}

void compose_fix(Composer& out) {
  if (const auto& proof = out.walkthrough.proof) return compose_proof(out, *proof);
  const std::optional<FixPage>& fix = out.walkthrough.fix;
  if (!fix) {
    out.title(Tone::good, "No Fix Comes With This Evidence");
    out.add(
        block::Paragraph{"`casebook capture --after` adds a run of the fixed code to a pack, and "
                         "`fix = \"fix.patch\"` in its notes.toml attaches a patch.",
                         Tone::quiet});
    return;
  }
  out.title(Tone::good, "");
  block::Comparison comparison;
  comparison.versions.push_back({"", "Show the reference fix", fix->fixed});
  if (!fix->learner.empty()) {
    comparison.versions.push_back({"Your version", "Show yours", fix->learner});
  }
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
