#include "workshop/class/tally.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>

#include "evidence/walkthrough/wording.hpp"
#include "support/files.hpp"
#include "support/patch.hpp"
#include "support/text.hpp"
#include "workshop/course/causes.hpp"
#include "workshop/course/solution.hpp"

namespace casebook::workshop {

CaseCounter::CaseCounter(const Case& exercise) : exercise_(exercise) {
  for (const std::string& name : exercise.own_files()) {
    files_.push_back({name, evidence::highlight(read_file(exercise.folder / name))});
  }
  for (const std::filesystem::path& file : patch_files(exercise, "wrong")) {
    const std::string text = read_file(file);
    const Patch patch = read_patch(text);
    const std::string name = printable_line(file.stem().string());
    const std::vector<std::string> reason = evidence::paragraphs(patch.reason);
    fixes_[name] = {name, printable_line(patch.title), fmt::to_string(fmt::join(reason, " "))};
  }
}

evidence::CaseTally CaseCounter::count(std::span<const LearnerRecord* const> records) {
  evidence::CaseTally tally{.name = printable_line(exercise_.name),
                            .short_name = printable_line(exercise_.short_name()),
                            .title = printable_line(exercise_.title),
                            .files = files_};
  std::map<Line, int> blames;
  std::map<std::string, int> tries;
  for (const LearnerRecord* record : records) {
    const auto state = record->summary.cases.find(exercise_.name);
    if (state == record->summary.cases.end()) continue;
    tally.started += state->second.is_started ? 1 : 0;
    tally.solved += state->second.is_solved ? 1 : 0;
    tally.in_hand += record->summary.current == exercise_.name ? 1 : 0;
    std::set<Line> lines;
    std::set<std::string> fixes;
    for (const Deed& deed : record->journal) {
      if (deed.case_name != exercise_.name) continue;
      if (deed.kind == Deed::Kind::diagnosis) {
        lines.emplace(deed.claim.file.empty() ? broken_file_name : deed.claim.file,
                      deed.claim.line);
      }
      if (fixes_.contains(deed.tempting_fix)) fixes.insert(deed.tempting_fix);
    }
    for (const Line& line : lines) ++blames[line];
    for (const std::string& fix : fixes) ++tries[fix];
  }

  for (const auto& [line, learners] : blames) {
    if (std::optional<evidence::BlamedLine> blamed = described(line)) {
      blamed->learners = learners;
      tally.blamed.push_back(std::move(*blamed));
    }
  }
  for (const auto& [name, learners] : tries) {
    tally.tried.emplace_back(fixes_.at(name)).learners = learners;
  }
  std::ranges::stable_sort(tally.blamed, std::greater{}, &evidence::BlamedLine::learners);
  std::ranges::stable_sort(tally.tried, std::greater{}, &evidence::TriedFix::learners);
  return tally;
}

std::string CaseCounter::title_of_fix(const std::string& name) const {
  const auto found = fixes_.find(name);
  return found == fixes_.end() ? "" : found->second.title;
}

std::optional<evidence::BlamedLine> CaseCounter::described(const Line& line) {
  const auto& [name, number] = line;
  const auto file = std::ranges::find(files_, name, &evidence::ShippedFile::name);
  if (file == files_.end() || number < 1 || number > std::ssize(file->lines)) return std::nullopt;
  if (!roles_.contains(line)) roles_[line] = judge_claim(exercise_, number, "", name).role;
  std::string code;
  for (const evidence::Token& token : file->lines[number - 1]) code += token.text;
  return evidence::BlamedLine{name, number, std::string(trim(code)), roles_[line]};
}

}  // namespace casebook::workshop
