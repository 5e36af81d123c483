#include "cli/shared/json_reports.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "evidence/names.hpp"
#include "evidence/render/json.hpp"
#include "workshop/learner/module_record.hpp"

namespace casebook::cli {
namespace {

using Json = nlohmann::ordered_json;

void print_document(const Json& document, int indent = 2) {
  fmt::print("{}\n", document.dump(indent, ' ', true, Json::error_handler_t::replace));
}

template <typename Enum>
Json word_or_null(const std::optional<Enum>& value) {
  return value ? Json(name_of(*value)) : Json();
}

template <typename Items, typename Convert>
Json array_of(const Items& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

Json case_json(const Context& context, const workshop::Progress& progress,
               const workshop::Case& exercise) {
  const workshop::CaseProgress state = progress.of(exercise.name);
  const bool started = context.workspace.has_started(exercise);
  return {{"name", exercise.name},
          {"title", exercise.title},
          {"symptom", exercise.symptom},
          {"difficulty", exercise.difficulty},
          {"started", started},
          {"solved", state.solved},
          {"revealed", state.revealed},
          {"hints_taken", state.hints_taken},
          {"topics", state.spoilers_open() ? Json(exercise.topics) : Json()},
          {"folder", exercise.folder.string()},
          {"file", started ? Json(context.workspace.file_of(exercise).string()) : Json()},
          {"editable", exercise.own_files()},
          {"exam", exercise.is_exam}};
}

Json names_json(const std::vector<const workshop::Case*>& cases) {
  return array_of(cases, [](const workshop::Case* exercise) { return exercise->name; });
}

Json module_json(const workshop::Module& module, const workshop::Progress& progress) {
  const auto record_json = [&](const std::string& name) -> Json {
    const workshop::CaseProgress state = progress.of(name);
    return {{"name", name},
            {"solved", state.solved},
            {"hints_taken", state.hints_taken},
            {"diagnosis", name_of(diagnosed(state))}};
  };
  return {{"name", module.name},
          {"title", module.title},
          {"complete", count_solved(module, progress) == module.cases.size()},
          {"cases", array_of(module.cases, record_json)}};
}

Json diagnostic_json(const workshop::Diagnostic& error) {
  return {{"file", error.file.empty() ? Json() : Json(error.file)},
          {"line", error.line == 0 ? Json() : Json(error.line)},
          {"message", error.message}};
}

Json test_json(const workshop::TestResult& test) {
  return {{"name", test.name}, {"status", name_of(test.status)}, {"message", test.message}};
}

Json claim_json(const workshop::Claim& claim) {
  return {{"name", claim.name},
          {"holds", claim.outcome == workshop::Verdict::pass},
          {"verdict", word_or_null(claim.verdict)},
          {"detail", claim.detail}};
}

}  // namespace

void print_list_json(const Context& context) {
  const workshop::Progress progress = context.workspace.progress();
  Json cases = Json::array();
  for (const workshop::Module& module : context.catalogue.modules) {
    for (const std::string& name : module.cases) {
      cases.push_back(case_json(context, progress, context.catalogue.find(name)));
      cases.back()["module"] = module.name;
    }
  }
  const auto with_progress = [&](const auto& module) { return module_json(module, progress); };
  print_document({{"current", context.workspace.current(context.catalogue).name},
                  {"cases", cases},
                  {"modules", array_of(context.catalogue.modules, with_progress)}});
}

void print_case_json(const Context& context, const workshop::Case& exercise,
                     const std::vector<std::filesystem::path>& backups) {
  Json document = case_json(context, context.workspace.progress(), exercise);
  document["backup"] = backups.empty() ? Json() : Json(backups[0].string());
  document["backups"] = array_of(backups, [](const auto& backup) { return backup.string(); });
  document["picture"] = exercise.picture;
  print_document(document);
}

void print_lessons_json(const Context& context, const std::vector<workshop::Lesson>& lessons,
                        const std::vector<workshop::Transcript>& transcripts) {
  const workshop::Progress progress = context.workspace.progress();
  const auto lesson_json = [&](const workshop::Lesson& lesson) -> Json {
    return {{"name", lesson.name},
            {"title", lesson.title},
            {"read", progress.lessons_read.contains(lesson.name)}};
  };
  const auto transcript_json = [](const workshop::Transcript& transcript) -> Json {
    return {{"name", transcript.name},
            {"title", transcript.title},
            {"folder", transcript.folder.string()}};
  };
  print_document({{"lessons", array_of(lessons, lesson_json)},
                  {"transcripts", array_of(transcripts, transcript_json)}});
}

void print_lesson_json(const Context& context, const std::string& name,
                       const std::optional<workshop::Lesson>& lesson,
                       const workshop::Module* module) {
  print_document({{"name", name},
                  {"title", lesson ? Json(lesson->title) : Json()},
                  {"text", lesson ? Json(lesson->text) : Json()},
                  {"module", module != nullptr ? module_json(*module, context.workspace.progress())
                                               : Json()}});
}

void print_hints_json(const workshop::Case& exercise, const std::vector<std::string>& taken,
                      std::size_t available) {
  print_document({{"case", exercise.name}, {"hints", taken}, {"available", available}});
}

void print_claim_json(const workshop::Case& exercise, const evidence::CauseClaim& claim) {
  print_document({{"case", exercise.name},
                  {"file", claim.file.empty() ? workshop::broken_file_name : claim.file},
                  {"line", claim.line},
                  {"because", claim.because},
                  {"result", word_or_null(claim.role)},
                  {"answer", answer_to(claim)}});
}

void print_solution_json(const workshop::Case& exercise, const std::string& write_up) {
  print_document(
      {{"case", exercise.name},
       {"write_up", exercise.is_exam ? Json() : Json(write_up)},
       {"fixed_file", exercise.is_exam ? Json() : Json(exercise.fixed_file().string())}});
}

void print_check_json(const Context& context, const workshop::Case& exercise,
                      const std::filesystem::path& file, const workshop::CheckResult& result,
                      bool completes_module) {
  const std::string findings =
      evidence::findings_json(result.findings(), evidence::frame_judge(result.attempt));
  const bool ran = !result.attempt.runs.empty();
  print_document(
      {{"verdict", name_of(result.verdict)},
       {"reason", result.reason},
       {"next_step", result.next_step},
       {"backend", word_or_null(result.backend)},
       {"case", exercise.name},
       {"file", file.string()},
       {"line", result.line == 0 ? Json() : Json(result.line)},
       {"source", result.line == 0 ? Json() : Json(result.source)},
       {"compiler_errors", array_of(result.compiler_errors, diagnostic_json)},
       {"tests", array_of(result.tests, test_json)},
       {"samples", result.samples},
       {"remarks", result.remarks},
       {"schedule", ran && result.backend == evidence::Backend::cpu
                        ? Json(name_of(evidence::primary_run(result.attempt).schedule))
                        : Json()},
       {"findings", Json::parse(findings)},
       {"program_output", ran ? evidence::primary_run(result.attempt).program_output : ""},
       {"completed_module", completes_module ? module_json(context.catalogue.module_of(exercise),
                                                           context.workspace.progress())
                                             : Json()}},
      -1);
}

void print_exam_json(const std::vector<const workshop::Case*>& cases,
                     const std::filesystem::path& folder) {
  print_document({{"folder", folder.string()}, {"cases", names_json(cases)}});
}

void print_precompile_json(const std::vector<const workshop::Case*>& cases,
                           const workshop::Precompiled& result) {
  print_document({{"folder", result.folder.string()},
                  {"cases", names_json(cases)},
                  {"problems", result.problems}});
}

void print_mutants_json(const std::vector<workshop::CaseMutants>& cases,
                        workshop::Verdict verdict) {
  const auto mutant_json = [](const workshop::MutantResult& result) -> Json {
    return {{"file", result.header.empty() ? workshop::fixed_file_name : result.header},
            {"line", result.mutant.line},
            {"change", describe(result.mutant.kind)},
            {"becomes", result.mutant.becomes},
            {"fate", name_of(result.fate)},
            {"detail", result.detail}};
  };
  const auto case_json = [&](const workshop::CaseMutants& tried) -> Json {
    return {{"name", tried.case_name},
            {"mutants", array_of(tried.mutants, mutant_json)},
            {"problems", tried.problems}};
  };
  print_document({{"verdict", name_of(verdict)},
                  {"backend", name_of(evidence::Backend::cpu)},
                  {"cases", array_of(cases, case_json)}});
}

void print_verify_json(const std::vector<workshop::CaseVerification>& cases,
                       workshop::Verdict verdict, evidence::Backend backend) {
  const auto verification_json = [](const workshop::CaseVerification& verification) -> Json {
    return {{"name", verification.case_name},
            {"claims", array_of(verification.claims, claim_json)},
            {"warnings", verification.warnings}};
  };
  print_document({{"verdict", name_of(verdict)},
                  {"backend", name_of(backend)},
                  {"cases", array_of(cases, verification_json)}});
}

void print_grades_json(const workshop::Grades& grades) {
  const auto learner_json = [&](const workshop::LearnerGrades& learner) -> Json {
    Json scores = Json::array();
    for (const workshop::Score& score : learner.scores) {
      scores.push_back({{"case", grades.cases[scores.size()]->name},
                        {"verdict", score.word()},
                        {"reason", score.reason},
                        {"read_solution", name_of(score.solution)}});
    }
    return {{"name", learner.name},
            {"passed", learner.count(workshop::Verdict::pass)},
            {"cases", scores}};
  };
  print_document({{"learners", array_of(grades.learners, learner_json)}});
}

void print_doctor_json(const std::vector<Diagnosis>& parts, bool ready) {
  const auto part_json = [](const Diagnosis& part) -> Json {
    return {{"name", part.part},
            {"works", part.works},
            {"required", part.required},
            {"detail", part.detail}};
  };
  print_document({{"ready", ready}, {"parts", array_of(parts, part_json)}});
}

void print_compile_failure_json(const std::vector<workshop::Diagnostic>& errors) {
  print_document({{"compiler_errors", array_of(errors, diagnostic_json)}});
}

}  // namespace casebook::cli
