#include "workshop/class/bundle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>

#include "evidence/json_fields.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/class/journal.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr int summary_format = 1;
constexpr std::size_t most_summarised_cases = 1000;

void add_to_bundle(const std::filesystem::path& file, std::size_t limit, Files& files,
                   std::vector<std::string>& left_out) {
  try {
    if (std::error_code unknown; !std::filesystem::is_regular_file(file, unknown)) {
      throw InputError(fmt::format("{} is not an ordinary file", file.string()));
    }
    files.emplace(file.filename(), read_file(file, limit));
  } catch (const InputError& error) {
    left_out.emplace_back(error.what());
  }
}

}  // namespace

bool is_learners_source(const std::filesystem::path& file) {
  // Editors keep their locks and backups under hidden names.
  return file.filename() == broken_file_name ||
         (is_header(file) && !file.filename().string().starts_with('.'));
}

std::string case_in_hand(const Workspace& workspace, const Catalogue& catalogue) {
  const std::string current = workspace.progress().current;
  return current.empty() && !catalogue.cases.empty() ? workspace.current(catalogue).name : current;
}

Bundle bundle_of(const Workspace& workspace, const Catalogue& catalogue) {
  Bundle bundle;
  Progress progress = workspace.progress();
  for (const std::filesystem::path& folder : entries_of(workspace.folder())) {
    const std::string name = folder.filename();
    const bool is_a_case = progress.cases.contains(name) || catalogue.named(name) != nullptr;
    if (!is_a_case || !is_present(folder / broken_file_name)) continue;
    progress.cases.try_emplace(name);
    for (const std::filesystem::path& file : entries_of(folder)) {
      if (!is_learners_source(file)) continue;
      add_to_bundle(file, most_shared_file_bytes, bundle.cases[name], bundle.left_out);
    }
  }
  if (const auto journal = workspace.folder() / journal_file_name; is_present(journal)) {
    add_to_bundle(journal, most_journal_bytes, bundle.records, bundle.left_out);
  }

  evidence::Json cases = evidence::Json::object();
  for (const auto& [name, state] : progress.cases) {
    cases[name] = {{"started", bundle.cases.contains(name)},
                   {"solved", state.solved},
                   {"hints", state.hints_taken}};
  }
  const evidence::Json summary{{"format", summary_format},
                               {"current", case_in_hand(workspace, catalogue)},
                               {"cases", cases}};
  bundle.records[summary_file_name] = evidence::dump_json(summary, 2) + '\n';
  return bundle;
}

Summary parse_summary(std::string_view text) try {
  using evidence::field_or;
  const auto case_name = [](const std::string& name) {
    return printable_line(name.substr(0, 255));
  };
  const evidence::Json document = evidence::parse_json(text);
  evidence::check_format(document, summary_format, "learner's summary");
  Summary summary{.current = case_name(field_or<std::string>(document, "current"))};
  for (const auto& [name, state] :
       document.at("cases").get_ref<const evidence::Json::object_t&>()) {
    if (summary.cases.size() == most_summarised_cases) break;
    summary.cases[case_name(name)] = {
        field_or<bool>(state, "started"), field_or<bool>(state, "solved"),
        static_cast<int>(std::clamp(field_or<double>(state, "hints"), 0.0, 1000.0))};
  }
  return summary;
} catch (const evidence::Json::exception& error) {
  throw InputError(
      fmt::format("{} is damaged: {}", summary_file_name, evidence::json_problem(error)));
}

}  // namespace casebook::workshop
