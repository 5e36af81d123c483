#include "cli/shared/context.hpp"

#include <fmt/format.h>

#include "cli/shared/console.hpp"

namespace casebook::cli {

const workshop::Case& Context::case_for(const std::string& query,
                                        const std::filesystem::path& file) const {
  if (!query.empty()) return catalogue.find(query);
  const std::filesystem::path folder = (std::filesystem::current_path() / file).parent_path();
  const workshop::Case* here = catalogue.named(folder.filename().string());
  return here != nullptr ? *here : workspace.current(catalogue);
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
  warn_about(exercise);
}

void Context::warn_of_damage() const {
  if (const std::string damage = workspace.progress().damage; !damage.empty()) warn(damage);
}

void Context::warn_about(const workshop::Case& exercise) const {
  for (const std::string& notice : workspace.notices(exercise)) warn(notice);
}

}  // namespace casebook::cli
