#include "workshop/judge/mutants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/toml_table.hpp"
#include "workshop/course/causes.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/judge/verify.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

using Fate = MutantResult::Fate;

struct Excuse {
  int line = 0;
  std::string becomes;
  std::string why;
  std::string header;

  bool is_for(const MutantResult& result) const {
    return header == result.header && line == result.mutant.line &&
           becomes == result.mutant.becomes;
  }
};

std::vector<Excuse> read_excuses(const Case& exercise) {
  const std::filesystem::path file = exercise.solution_folder / harmless_mutants_file;
  if (!is_present(file)) return {};
  const TomlTable top = TomlTable::parse(read_file(file), file.string());
  top.allow_only({"harmless"});
  std::vector<Excuse> excuses;
  for (const TomlTable& table : top.tables("harmless")) {
    table.allow_only({"line", "becomes", "why"});
    const CauseLines place = read_line(table, exercise.own_files());
    excuses.push_back({place.first, table.string("becomes"), table.string("why"),
                       place.file == broken_file_name ? "" : place.file});
    if (trim(excuses.back().why).empty()) table.fail("why", "needs a reason");
  }
  return excuses;
}

void judge_mutant(const Bench& bench, const Case& exercise, MutantResult& result) {
  Source kernel = fixed_kernel(exercise);
  const auto header = std::ranges::find(kernel.headers, result.header, &evidence::SourceFile::name);
  (header != kernel.headers.end() ? header->text : kernel.text) = result.mutant.text;
  const CheckResult check = check_source(bench, exercise, kernel).front();
  result.fate = !check.compiler_errors.empty()   ? Fate::uncompilable
                : check.verdict == Verdict::pass ? Fate::survived
                : check.verdict == Verdict::fail ? Fate::killed
                                                 : Fate::not_judged;
  if (result.fate != Fate::survived) result.detail = check.first_problem();
}

/// A record that excuses nothing would hide the day on which the mutant starts to matter.
void apply_excuses(const std::vector<Excuse>& excuses, bool tried_all, CaseMutants& tried) {
  for (const Excuse& excuse : excuses) {
    const auto found = std::find_if(tried.mutants.begin(), tried.mutants.end(),
                                    [&](const auto& result) { return excuse.is_for(result); });
    const bool is_missing = found == tried.mutants.end();
    if (!is_missing && found->fate == Fate::survived) {
      found->fate = Fate::harmless;
      found->detail = excuse.why;
    } else if (is_missing ? tried_all : found->fate != Fate::not_judged) {
      tried.problems.push_back(fmt::format("{} lists `{}` on line {}, which {}",
                                           harmless_mutants_file, excuse.becomes, excuse.line,
                                           is_missing ? "is no mutant" : "does not survive"));
    }
  }
}

}  // namespace

std::string MutantResult::name() const {
  return fmt::format("{}{}: {}", header.empty() ? "" : header + ":", mutant.line,
                     describe(mutant.kind));
}

std::string_view name_of(Fate fate) {
  constexpr std::array names = {"killed", "uncompilable", "harmless", "survived", "not_judged"};
  return names.at(static_cast<std::size_t>(fate));
}

std::size_t CaseMutants::count(Fate fate) const {
  return std::count_if(mutants.begin(), mutants.end(),
                       [fate](const MutantResult& result) { return result.fate == fate; });
}

std::vector<CaseMutants> try_mutants(const Bench& bench, const std::vector<const Case*>& cases,
                                     const std::vector<std::string>& only,
                                     const ParallelOptions& parallel) {
  std::vector<CaseMutants> results(cases.size());
  std::vector<std::vector<Excuse>> excuses(cases.size());
  std::transform(cases.begin(), cases.end(), excuses.begin(),
                 [](const Case* exercise) { return read_excuses(*exercise); });

  // Tests that fail the fix itself would kill every mutant.
  const auto prepare = [&](std::size_t index) {
    const Source fixed = fixed_kernel(*cases[index]);
    CaseMutants& tried = results[index];
    tried.case_name = cases[index]->name;
    const CheckResult check = check_source(bench, *cases[index], fixed).front();
    if (check.verdict == Verdict::not_judged) throw EnvironmentError(check.reason);
    if (check.verdict != Verdict::pass) {
      tried.problems.push_back(
          fmt::format("{} does not pass: {}", fixed_file_name, check.first_problem()));
      return;
    }
    for (const evidence::SourceFile& file : fixed.files()) {
      for (Mutant& mutant : mutants_of(file.text)) {
        MutantResult result{.mutant = std::move(mutant),
                            .header = file.name == fixed.name ? "" : file.name};
        if (is_chosen(result.name(), only)) tried.mutants.push_back(std::move(result));
      }
    }
  };
  for_each_in_parallel(cases.size(), {parallel.jobs}, prepare);

  std::vector<std::pair<const Case*, MutantResult*>> tasks;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (MutantResult& result : results[index].mutants) tasks.emplace_back(cases[index], &result);
  }
  for_each_in_parallel(tasks.size(), parallel, [&](std::size_t index) {
    judge_mutant(bench, *tasks[index].first, *tasks[index].second);
  });
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (results[index].problems.empty())
      apply_excuses(excuses[index], only.empty(), results[index]);
  }
  return results;
}

Verdict verdict_on(const std::vector<CaseMutants>& cases) {
  Verdict verdict = Verdict::pass;
  for (const CaseMutants& tried : cases) {
    if (!tried.problems.empty() || tried.count(Fate::survived) != 0) return Verdict::fail;
    if (tried.count(Fate::not_judged) != 0) verdict = Verdict::not_judged;
  }
  return verdict;
}

}  // namespace casebook::workshop
