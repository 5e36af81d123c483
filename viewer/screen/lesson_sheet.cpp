#include <algorithm>
#include <vector>

#include "viewer/screen/screen.hpp"
#include "viewer/widgets/cards.hpp"
#include "viewer/widgets/choices.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/prose.hpp"

namespace casebook::viewer {
namespace {

void module_record(Column& column, const Course& course, const std::string& name) {
  const auto module = std::ranges::find(course.modules, name, &ModuleEntry::name);
  if (module == course.modules.end()) return;
  const std::optional<evidence::ModuleRecord>& record = module->record;
  if (!record) return;
  section(column, record->heading);
  paragraph(column, record->totals);
  column.gap(8);
  fact_table(column, record->cases);
}

void further_reading(Column& column, const Course& course, const std::string& shown) {
  std::vector<Choice> chips;
  chips.reserve(course.lessons.size());
  for (const LessonEntry& lesson : course.lessons) {
    chips.push_back({lesson.title, {Action::show_lesson, 0, lesson.name}, lesson.name == shown});
  }
  section(column, "All lessons");
  chip_rows(column, chips);
  if (course.transcripts.empty()) return;
  chips.clear();
  for (const TranscriptEntry& transcript : course.transcripts) {
    chips.push_back({transcript.title, {Action::open_target, 0, transcript.name}});
  }
  section(column, "Transcripts of the real tools");
  chip_rows(column, chips);
}

}  // namespace

void lesson_sheet(Column& column, const Screen& screen) {
  const Course& course = screen.content.course;
  const std::string& name = screen.navigation.lesson;
  column.gap(16);
  if (const LessonEntry* const lesson = course.lesson(name))
    prose(column, lesson->blocks, Font::body);
  if (screen.content.exercise() != nullptr) {
    column.gap(20);
    button_row(column, {{{"On to the case", {Action::dismiss}, Button::Look::primary}}});
  }
  if (!screen.appearance.presenting) module_record(column, course, name);
  further_reading(column, course, name);
}

}  // namespace casebook::viewer
