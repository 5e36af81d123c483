#include "viewer/state/content.hpp"

namespace casebook::viewer {

std::vector<const CaseEntry*> Course::cases() const {
  std::vector<const CaseEntry*> all;
  for (const ModuleEntry& module : modules) {
    for (const CaseEntry& entry : module.cases) all.push_back(&entry);
  }
  return all;
}

const Exercise* Content::exercise() const {
  return document && document->exercise ? &*document->exercise : nullptr;
}

std::string_view Content::kernel_file() const {
  if (!document || !document->exercise || !document->exercise->kernel_source) return {};
  return document->walkthrough.sources.at(*document->exercise->kernel_source).name;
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
