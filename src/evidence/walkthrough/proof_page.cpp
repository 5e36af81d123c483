#include "evidence/walkthrough/proof_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/pack/snapshots.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/walkthrough/run_choices.hpp"
#include "evidence/walkthrough/run_wording.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::string fate_text(const ErrorFate& fate) {
  if (fate.finding == nullptr) {
    return fmt::format("The program fails, with exit code {}", fate.exit_status);
  }
  std::string text = finding_title(*fate.finding);
  if (!fate.where.file.empty() && fate.where.line > 0) {
    text += fmt::format(" at {}:{}", ellipsize(base_name(fate.where.file), 200), fate.where.line);
  }
  if (fate.count > 1) text += fmt::format(" ({})", counted(fate.count, "time"));
  return printable_line(text);
}

std::string where_it_ran(const Pack& capture) {
  const Run& first = capture.runs.front();
  std::string text = produced_by(first);
  for (const Run& run : std::span(capture.runs).subspan(1)) {
    if (run.tool != first.tool) text += ", " + tool_label(run.tool);
    if (run.schedule != first.schedule) text = "CPU simulator, under both schedules";
  }
  const std::string& date = first.provenance.date;
  if (!date.empty()) text += ", " + date.substr(0, date.find('T'));
  return printable_line(ellipsize(text, 300));
}

std::vector<Diff> snapshot_changes(const Pack& before, const Pack& after) {
  std::vector<Diff> changes;
  const SourceFile no_file{"(no file)"};
  for (const SnapshotPair& pair : pair_snapshots(before, after)) {
    const SourceFile& old_file = pair.before != nullptr ? *pair.before : no_file;
    const SourceFile& new_file = pair.after != nullptr ? *pair.after : no_file;
    if (split_lines(old_file.text) != split_lines(new_file.text)) {
      changes.push_back(side_by_side(old_file, new_file));
    }
  }
  return changes;
}

/// Against the whole snapshot, wherever it fits that.
std::vector<Diff> patch_changes(const Pack& pack, std::vector<std::string>& remarks) {
  std::vector<Diff> changes;
  for (const FilePatch& change : read_file_patches(pack.patch)) {
    const SourceFile* const source = noted_source(pack, change.file);
    try {
      changes.push_back(
          source == nullptr
              ? side_by_side(change)
              : side_by_side(*source, {source->name,
                                       apply_patch(change.patch, source->text, source->name)}));
    } catch (const InputError& error) {
      changes.push_back(side_by_side(change));
      remarks.push_back(printable_line(fmt::format("The patch does not apply to the snapshot: {}.",
                                                   ellipsize(error.what(), 300))));
    }
  }
  return changes;
}

bool make_the_same(const std::vector<Diff>& one, const std::vector<Diff>& other) {
  const auto results = [](const std::vector<Diff>& changes) {
    std::vector<std::string> texts;
    for (const Diff& diff : changes) {
      std::string& text = texts.emplace_back();
      for (const DiffRow& row : diff.rows) {
        if (row.right.change != Change::absent) text += plain_text(row.right.code) + '\n';
      }
    }
    std::ranges::sort(texts);
    return texts;
  };
  return results(one) == results(other);
}

std::string flags_text(const Recipe& recipe) {
  std::vector<std::string> words = recipe.flags;
  const auto add = [&](std::string_view flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) words.push_back(std::string(flag) + value);
  };
  add("-D", recipe.definitions);
  add("-arch=", recipe.architectures);
  add("-Xcompiler=", recipe.host_flags);
  if (recipe.is_relocatable) words.emplace_back("-rdc");
  if (words.empty()) return "no flags";
  return printable_line(fmt::format("`{}`", ellipsize(fmt::to_string(fmt::join(words, " ")), 400)));
}

std::optional<Diff> output_change(const Pack& before, const Pack& after) {
  constexpr std::size_t most_lines = 60;
  const auto printed = [](const Pack& pack) {
    return SourceFile{
        "the program's output",
        fmt::to_string(fmt::join(excerpt(primary_run(pack).program_output, most_lines), "\n"))};
  };
  const SourceFile old_output = printed(before);
  const SourceFile new_output = printed(after);
  if (old_output.text == new_output.text) return std::nullopt;
  Diff diff = side_by_side(old_output, new_output);
  for (DiffRow& row : diff.rows) {
    for (CodeLine* const code : {&row.left.code, &row.right.code}) {
      *code = {{TokenKind::plain, plain_text(*code)}};
    }
  }
  return diff;
}

void add_proof(ProofPage& page, const Pack& pack) {
  constexpr std::size_t most_fates = 200;
  const Pack& fixed = pack.after.back();
  const Proof proof = prove_fix(pack, pack.after.size() - 1);
  page.verdict = proof.verdict;
  page.reason = proof.reason;
  for (const ErrorFate& fate : proof.fates) {
    if (page.fates.size() < most_fates) page.fates.push_back({fate.kind, fate_text(fate)});
  }
  page.remarks = {"Run on: " + where_it_ran(fixed) + "."};
  if (proof.fates.size() > most_fates) {
    page.remarks.push_back(
        fmt::format("Only {} of {} errors are listed.", most_fates, proof.fates.size()));
  }
  for (const std::string& caveat : run_caveats(primary_run(fixed))) page.remarks.push_back(caveat);

  page.changes = snapshot_changes(pack, fixed);
  if (pack.recipe && fixed.recipe && flags_text(*pack.recipe) != flags_text(*fixed.recipe)) {
    page.build_change = fmt::format("It is built with {}, and was built with {}.",
                                    flags_text(*fixed.recipe), flags_text(*pack.recipe));
  }
  page.output = output_change(pack, fixed);
  for (std::size_t index = 0; index + 1 < pack.after.size(); ++index) {
    page.earlier.push_back(where_it_ran(pack.after[index]) + ". " + prove_fix(pack, index).reason);
  }
}

}  // namespace

std::optional<ProofPage> proof_page(const Pack& pack) {
  if (pack.after.empty() && pack.patch.empty()) return std::nullopt;
  ProofPage page{.reason = "This evidence holds no run of the fixed code."};
  if (!pack.after.empty()) add_proof(page, pack);
  std::vector<Diff> attached = patch_changes(pack, page.remarks);
  if (page.changes.empty()) {
    page.changes = std::move(attached);
  } else if (!attached.empty() && !make_the_same(attached, page.changes)) {
    page.patch = std::move(attached);
    page.remarks.emplace_back("The attached patch is not the very change that was run.");
  }
  return page;
}

}  // namespace casebook::evidence
