#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/shared/context.hpp"
#include "workshop/course/lessons.hpp"
#include "workshop/judge/grade.hpp"
#include "workshop/judge/mutants.hpp"
#include "workshop/judge/precompile.hpp"
#include "workshop/judge/verify.hpp"

// What each command prints under --json. Scripts depend on these fields: add, but never rename.
namespace casebook::cli {

/// One line of `doctor`.
struct Diagnosis {
  std::string part;
  bool works = false;
  bool required = false;
  std::string detail;
};

void print_list_json(const Context& context);
/// For `start`, `reset`, `new` and the bare command: the case, and where its files are.
void print_case_json(const Context& context, const workshop::Case& exercise,
                     const std::vector<std::filesystem::path>& backups = {});
void print_lessons_json(const Context& context, const std::vector<workshop::Lesson>& lessons,
                        const std::vector<workshop::Transcript>& transcripts);
/// A module may have no lesson, and the cheat sheet has no module.
void print_lesson_json(const Context& context, const std::string& name,
                       const std::optional<workshop::Lesson>& lesson,
                       const workshop::Module* module);
void print_hints_json(const workshop::Case& exercise, const std::vector<std::string>& taken,
                      std::size_t available);
void print_claim_json(const workshop::Case& exercise, const evidence::CauseClaim& claim);
/// An exam has no write-up.
void print_solution_json(const workshop::Case& exercise, const std::string& write_up);
/// On one line, so that `watch` gives JSON Lines.
void print_check_json(const Context& context, const workshop::Case& exercise,
                      const std::filesystem::path& file, const workshop::CheckResult& result,
                      bool completes_module);
void print_exam_json(const std::vector<const workshop::Case*>& cases,
                     const std::filesystem::path& folder);
void print_precompile_json(const std::vector<const workshop::Case*>& cases,
                           const workshop::Precompiled& result);
void print_mutants_json(const std::vector<workshop::CaseMutants>& cases, workshop::Verdict verdict);
void print_verify_json(const std::vector<workshop::CaseVerification>& cases,
                       workshop::Verdict verdict, evidence::Backend backend);
void print_grades_json(const workshop::Grades& grades);
void print_doctor_json(const std::vector<Diagnosis>& parts, bool ready);
void print_compile_failure_json(const std::vector<workshop::Diagnostic>& errors);

}  // namespace casebook::cli
