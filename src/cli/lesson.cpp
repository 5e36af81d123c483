#include "cli/lesson.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "cli/shared/markdown.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/learner/module_record.hpp"

namespace casebook::cli {
namespace {

/// Takes a whole name, or a part that only one has.
std::string lesson_named(const workshop::Catalogue& catalogue, const std::string& query) {
  std::vector<std::string> all;
  all.reserve(catalogue.modules.size() + 1);
  for (const workshop::Module& module : catalogue.modules) all.push_back(module.name);
  if (read_lesson(catalogue, workshop::cheat_sheet_name))
    all.emplace_back(workshop::cheat_sheet_name);
  if (std::ranges::count(all, query) != 0) return query;
  std::vector<std::string> matching = all;
  std::erase_if(matching, [&](const std::string& name) { return !contains(name, query); });
  if (matching.size() == 1) return matching[0];
  throw InputError(
      matching.empty()
          ? fmt::format("no lesson is called '{}': there are {}", query, fmt::join(all, ", "))
          : fmt::format("'{}' could mean {}", query, fmt::join(matching, " or ")));
}

void print_module_record(const evidence::ModuleRecord& record) {
  fmt::print("\n{}\n", paint(Style::bold, record.heading));
  print_paragraph(record.totals);
  std::size_t width = 0;
  for (const evidence::Card& row : record.cases) width = std::max(width, text_width(row.value));
  for (const evidence::Card& row : record.cases) {
    fmt::print("  {}  {}  {}\n", paint(Style::cyan, row.label), fit(row.value, width),
               paint(Style::dim, row.detail));
  }
}

void list_lessons(const Context& context) {
  const std::vector<workshop::Lesson> lessons = read_lessons(context.catalogue);
  const std::vector<workshop::Transcript> transcripts = transcripts_of(context.catalogue);
  if (context.json) return print_lessons_json(context, lessons, transcripts);

  std::size_t width = 0;
  for (const auto& lesson : lessons) width = std::max(width, text_width(lesson.name));
  for (const auto& transcript : transcripts) width = std::max(width, text_width(transcript.name));
  const workshop::Progress progress = context.workspace.progress();
  std::vector<Step> steps;
  print_paragraph(lessons.empty() ? "These cases come with no lessons." : "Lessons", 0,
                  Style::bold);
  for (const workshop::Lesson& lesson : lessons) {
    fmt::print("  {}  {}{}\n", paint(Style::cyan, fit(lesson.name, width)), lesson.title,
               progress.lessons_read.contains(lesson.name) ? paint(Style::dim, "  (read)") : "");
  }
  if (!lessons.empty()) {
    steps.push_back({context.command("lesson NAME"), "read one, with your record in its module"});
  }
  if (!transcripts.empty()) {
    fmt::print("\n{}\n", paint(Style::bold, "Transcripts of the real tools"));
    steps.push_back(
        {context.command("show NAME"), "read a transcript; `view` opens it in a window"});
  }
  for (const workshop::Transcript& transcript : transcripts) {
    fmt::print("  {}  {}\n", paint(Style::cyan, fit(transcript.name, width)), transcript.title);
  }
  if (!steps.empty()) print_next(steps);
}

}  // namespace

void print_lesson(const Context& context, const workshop::Lesson& lesson) {
  print_paragraph("Lesson: " + lesson.title, 0, Style::cyan);
  fmt::print("\n");
  print_markdown(lesson.blocks());
  try {
    context.workspace.mark_lesson_read(lesson.name);
  } catch (const EnvironmentError& error) {
    warn(fmt::format("that you have read this lesson could not be recorded: {}", error.what()));
  }
}

int run_lesson(const Context& context, const std::string& name) {
  context.warn_of_damage();
  if (name.empty()) {
    list_lessons(context);
    return exit_code::done;
  }
  const workshop::Catalogue& catalogue = context.catalogue;
  const std::string whole_name = lesson_named(catalogue, name);
  const std::optional<workshop::Lesson> lesson = read_lesson(catalogue, whole_name);
  const auto found = std::ranges::find(catalogue.modules, whole_name, &workshop::Module::name);
  const workshop::Module* const module = found != catalogue.modules.end() ? &*found : nullptr;
  if (context.json) {
    print_lesson_json(context, whole_name, lesson, module);
    return exit_code::done;
  }
  if (lesson) {
    print_lesson(context, *lesson);
  } else {
    print_paragraph("This module has no lesson.");
  }
  const workshop::Progress progress = context.workspace.progress();
  if (module != nullptr && count_solved(*module, progress) != 0) {
    print_module_record(record_of(*module, catalogue, progress));
  }
  return exit_code::done;
}

}  // namespace casebook::cli
