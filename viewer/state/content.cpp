#include "viewer/state/content.hpp"

#include <algorithm>

namespace casebook::viewer {

std::vector<const CaseEntry*> Course::cases() const {
  std::vector<const CaseEntry*> all;
  for (const ModuleEntry& module : modules) {
    for (const CaseEntry& entry : module.cases) all.push_back(&entry);
  }
  return all;
}

bool Course::is_untouched() const {
  return std::ranges::all_of(
      cases(), [](const CaseEntry* entry) { return entry->status == Status::untouched; });
}

const LessonEntry* Course::lesson(std::string_view name) const {
  const auto found = std::ranges::find(lessons, name, &LessonEntry::name);
  return found != lessons.end() ? &*found : nullptr;
}

const Exercise* Content::exercise() const {
  return document && document->exercise ? &*document->exercise : nullptr;
}

std::optional<std::size_t> Content::kernel_source(std::string_view file) const {
  if (!document || !document->exercise) return std::nullopt;
  for (const std::size_t source : document->exercise->kernel_sources) {
    if (document->walkthrough.sources.at(source).file == file) return source;
  }
  return std::nullopt;
}

bool Content::started() const { return exercise() != nullptr && !exercise()->file.empty(); }

std::optional<std::size_t> Content::index_of_open_case() const {
  const auto cases = course.cases();
  for (std::size_t i = 0; exercise() != nullptr && i < cases.size(); ++i) {
    if (cases[i]->name == exercise()->entry.name) return i;
  }
  return std::nullopt;
}

}  // namespace casebook::viewer
