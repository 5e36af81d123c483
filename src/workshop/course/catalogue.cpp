#include "workshop/course/catalogue.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <system_error>
#include <utility>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/toml_table.hpp"
#include "workshop/system/folders.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

void read_path(const std::filesystem::path& file, Catalogue& catalogue) {
  const TomlTable top = TomlTable::parse(read_file(file), file.string());
  if (top.integer("format", 1) > 1) top.fail("format", "is of a newer Casebook: update this one");
  top.allow_only({"format", "showcase", "module"});
  if (top.has("showcase")) catalogue.showcase = top.string("showcase");
  for (const TomlTable& table : top.tables("module")) {
    table.allow_only({"name", "title", "summary", "cases", "pick_tool"});
    Module module{table.string("name"), table.string("title"), table.string("summary"),
                  table.strings("cases"), table.has("pick_tool") && table.boolean("pick_tool")};
    const auto earlier = std::ranges::find(catalogue.modules, module.name, &Module::name);
    if (earlier == catalogue.modules.end()) {
      catalogue.modules.push_back(std::move(module));
    } else {
      append(earlier->cases, module.cases);
    }
  }
}

void read_folder(const std::filesystem::path& folder, Catalogue& catalogue,
                 std::map<std::string, Case>& cases) {
  std::error_code error;
  const std::filesystem::directory_iterator opened(folder, error);
  if (error) {
    catalogue.missing_folder = fmt::format(
        "the cases in {} cannot be read ({}). Say where they are now with --cases or "
        "--more-cases, or go back to Casebook's own with `--cases shipped`",
        folder.string(), error.message());
  }
  for (const std::filesystem::path& entry : entries_of(folder)) {
    const std::string name = entry.filename().string();
    if (name == "template" || name.starts_with('.') || !is_present(entry / "case.toml")) continue;
    cases.erase(name);
    catalogue.unreadable.erase(name);
    try {
      cases.emplace(name, read_case(entry));
    } catch (const InputError& mistake) {
      catalogue.unreadable.emplace(name, mistake.what());
    }
  }
  if (is_present(folder / "path.toml")) read_path(folder / "path.toml", catalogue);
  catalogue.lessons_folders.insert(catalogue.lessons_folders.begin(), folder / "lessons");
}

void mark_shared_numbers(std::map<std::string, Case>& cases) {
  std::map<std::optional<int>, int> uses;
  for (const auto& entry : cases) ++uses[case_number(entry.first)];
  for (auto& [name, exercise] : cases) {
    exercise.shares_number = case_number(name) && uses[case_number(name)] > 1;
  }
}

std::optional<int> whole_number(std::string_view digits) {
  int number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  return error == std::errc{} && end == digits.end() ? std::optional(number) : std::nullopt;
}

std::vector<std::string> names_matching(std::vector<std::string> names, std::string_view query) {
  if (std::count(names.begin(), names.end(), query) != 0) return {std::string(query)};
  // "1" is case01, not a part of case10.
  const std::optional<int> number = whole_number(query.substr(query.starts_with("case") ? 4 : 0));
  std::erase_if(names, [&](const std::string& name) {
    return number ? case_number(name) != number : query.empty() || !contains(name, query);
  });
  return names;
}

}  // namespace

std::optional<int> case_number(std::string_view name) {
  if (!name.starts_with("case")) return std::nullopt;
  return whole_number(name.substr(0, name.find('_')).substr(4));
}

Catalogue Catalogue::read(const std::filesystem::path& folder, const std::filesystem::path& more) {
  Catalogue catalogue;
  std::map<std::string, Case> unplaced;
  read_folder(folder, catalogue, unplaced);
  if (!more.empty() && more != folder) read_folder(more, catalogue, unplaced);
  mark_shared_numbers(unplaced);

  Module rest{"more", "More cases", "Cases that the learning path does not list."};
  rest.cases.reserve(unplaced.size());
  for (const auto& entry : unplaced) rest.cases.push_back(entry.first);
  if (!unplaced.contains(catalogue.showcase)) catalogue.showcase.clear();
  catalogue.modules.push_back(rest);
  for (Module& module : catalogue.modules) {
    for (const std::string& name : std::exchange(module.cases, {})) {
      if (auto found = unplaced.extract(name)) {
        found.mapped().learner_picks_tool = module.learner_picks_tool;
        catalogue.cases.push_back(std::move(found.mapped()));
        module.cases.push_back(name);
      }
    }
  }
  std::erase_if(catalogue.modules, [](const Module& module) { return module.cases.empty(); });
  return catalogue;
}

const Case* Catalogue::named(std::string_view name) const {
  for (const Case& exercise : cases) {
    if (exercise.name == name) return &exercise;
  }
  return nullptr;
}

const Module& Catalogue::module_of(const Case& exercise) const {
  for (const Module& module : modules) {
    if (std::ranges::count(module.cases, exercise.name) != 0) return module;
  }
  throw InputError(fmt::format("{} is in no module", exercise.name));
}

const Case* Catalogue::match(std::string_view query) const {
  // With some cases out of sight, a number or a part of a name may mean one of those.
  if (!missing_folder.empty() && named(query) == nullptr) throw InputError(missing_folder);
  std::vector<std::string> names;
  names.reserve(cases.size() + unreadable.size());
  for (const Case& exercise : cases) names.push_back(exercise.name);
  for (const auto& entry : unreadable) names.push_back(entry.first);
  names = names_matching(std::move(names), query);
  if (names.empty()) return nullptr;
  if (names.size() > 1) {
    throw InputError(fmt::format("'{}' could mean {}", query, fmt::join(names, " or ")));
  }
  if (const Case* found = named(names[0])) return found;
  throw InputError(unreadable.at(names[0]));
}

const Case& Catalogue::find(std::string_view query) const {
  if (const Case* found = match(query)) return *found;
  throw InputError(fmt::format("no case is called '{}': `casebook list` shows them all", query));
}

std::vector<const Case*> Catalogue::select(const std::vector<std::string>& queries) const {
  std::vector<const Case*> selected;
  selected.reserve(cases.size());
  for (const std::string& query : queries) selected.push_back(&find(query));
  if (!queries.empty()) return selected;
  for (const Case& exercise : cases) selected.push_back(&exercise);
  return selected;
}

}  // namespace casebook::workshop
