#include "cli/shared/context.hpp"

#include <fmt/format.h>

#include "cli/shared/console.hpp"
#include "support/error.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {

const workshop::Case& Context::case_for(const std::string& query,
                                        const std::filesystem::path& file) const {
  if (!query.empty()) return catalogue.find(query);
  const std::filesystem::path folder = (std::filesystem::current_path() / file).parent_path();
  const workshop::Case* here = catalogue.named(folder.filename().string());
  if (here != nullptr) return *here;
  const workshop::Case& current = workspace.current(catalogue);
  const std::string in_hand = workspace.progress().current;
  if (in_hand.empty() || in_hand == current.name ||
      !workshop::is_present(workspace.folder() / in_hand / workshop::broken_file_name)) {
    return current;
  }
  if (catalogue.unreadable.contains(in_hand)) throw InputError(catalogue.unreadable.at(in_hand));
  throw InputError(
      fmt::format("your case, {}, is not among those in {}. Say where it is with --cases or "
                  "--more-cases, or name another case",
                  in_hand, shown_path(installation.cases)));
}

std::string Context::command(const std::string& words) const {
  std::string program = "casebook";
  if (!installation.checkout.empty()) program = shell_word(installation.checkout / "casebook");
  if (program == "casebook" && !installation.checkout.empty()) program = "./casebook";
  return fmt::format("{} {}{}", program, words, place_flags);
}

void Context::start(const workshop::Case& exercise) const {
  // Starting repairs the progress file, and may bring an unedited copy up to date.
  warn_of_damage();
  workspace.start(exercise);
  remember_cases();
  warn_about(exercise);
}

void Context::remember_cases() const {
  try {
    installation.chosen_cases.remember_in(workspace.folder());
  } catch (const EnvironmentError& error) {
    warn(fmt::format("the workspace cannot remember where its cases are: {}", error.what()));
  }
}

void Context::warn_of_damage() const {
  if (const std::string damage = workspace.progress().damage; !damage.empty()) warn(damage);
}

void Context::warn_about(const workshop::Case& exercise) const {
  for (const std::string& notice : workspace.notices(exercise)) warn(notice);
}

}  // namespace casebook::cli
