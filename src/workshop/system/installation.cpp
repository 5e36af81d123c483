#include "workshop/system/installation.hpp"

#include "workshop/system/environment.hpp"

namespace casebook::workshop {

namespace fs = std::filesystem;

Installation Installation::locate() {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path cases = programs.parent_path() / "share/casebook/cases";
  const std::string chosen = environment_variable(cases_variable);
  Installation found{.viewer = programs / "casebook-viewer",
                     .simulator_folder = programs.parent_path() / "lib/casebook/simulator",
                     .shipped_cases = fs::weakly_canonical(cases)};
  found.cases = chosen.empty() ? found.shipped_cases : fs::weakly_canonical(fs::absolute(chosen));
  if (!found.cases.has_filename()) found.cases = found.cases.parent_path();
  // Only a build tree links to its cases.
  if (fs::is_symlink(cases)) found.checkout = found.shipped_cases.parent_path();
  return found;
}

fs::path Installation::workspace_folder() const {
  const std::string chosen = environment_variable(workspace_variable);
  if (!chosen.empty()) return chosen;
  if (!checkout.empty()) return checkout / "work";
  return fs::path(environment_variable("HOME")) / "casebook-work";
}

}  // namespace casebook::workshop
