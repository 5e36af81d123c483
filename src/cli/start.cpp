#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/lesson.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/markdown.hpp"
#include "cli/shared/sharing.hpp"
#include "workshop/course/brief.hpp"

namespace casebook::cli {
namespace {

const workshop::Case& case_to_start(const Context& context, const std::string& case_name) {
  if (!case_name.empty()) return context.catalogue.find(case_name);
  const workshop::Case& current = context.workspace.current(context.catalogue);
  if (!context.workspace.progress().of(current.name).solved) return current;
  if (const workshop::Case* next = context.workspace.next_unsolved(context.catalogue)) return *next;
  warn("you have solved every case. To try one again, reset it.");
  return current;
}

/// The picture follows the opening words, which say what the kernel is for.
void print_brief(const workshop::Case& exercise) {
  using Kind = markdown::Block::Kind;
  std::vector<markdown::Block> brief = workshop::read_brief(exercise);
  markdown::Block picture{.kind = Kind::code, .after_blank = !brief.empty()};
  for (const std::string& line : exercise.picture) picture.text += line + '\n';
  if (!picture.text.empty()) {
    brief.insert(std::ranges::find(brief, "##", &markdown::Block::marker), std::move(picture));
  }
  print_markdown(brief);
}

std::string what_to_edit(const Context& context, const workshop::Case& exercise, bool resumed) {
  const std::filesystem::path file = context.workspace.file_of(exercise);
  if (exercise.build.editable.empty()) {
    return fmt::format("Edit {}{}.", shown_path(file), resumed ? ", which is as you left it" : "");
  }
  return fmt::format("Edit any of {} in {}.{}", fmt::join(exercise.own_files(), ", "),
                     shown_path(file.parent_path()), resumed ? " They are as you left them." : "");
}

}  // namespace

int run_start(const Context& context, const std::string& case_name) {
  const workshop::Case& exercise = case_to_start(context, case_name);
  const bool resumed = context.workspace.has_started(exercise);
  const bool is_lesson_due = context.workspace.is_lesson_due(exercise, context.catalogue);
  context.start(exercise);
  share(context);
  if (context.json) {
    print_case_json(context, exercise);
    return exit_code::done;
  }
  const std::string& module = context.catalogue.module_of(exercise).name;
  const std::optional<workshop::Lesson> lesson = read_lesson(context.catalogue, module);
  if (lesson && is_lesson_due) {
    print_lesson(context, *lesson);
    fmt::print("\n{}\n\n", paint(Style::dim, std::string(60, '-')));
  }
  print_brief(exercise);
  const bool has_several = !exercise.build.editable.empty();
  std::vector<Step> steps{
      {context.command("show " + exercise.short_name()),
       "read the evidence; `view` opens it in a window"},
      {context.command("run"), "run the failure, at any size and under any tool"},
      {context.command(has_several ? "diagnose --file NAME --line N" : "diagnose --line N"),
       "say where the cause is"},
      {context.command("check"), "judge your fix"},
      {context.command("watch"), "judge it at every save"}};
  if (!exercise.hints.empty()) steps.push_back({context.command("hint"), "get a nudge"});
  if (lesson) steps.push_back({context.command("lesson " + module), "read this module's lesson"});
  print_next(steps, what_to_edit(context, exercise, resumed));
  return exit_code::done;
}

}  // namespace casebook::cli
