#include "workshop/system/installation.hpp"

#include <fmt/format.h>

#include <string>

#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/toml_table.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {

namespace fs = std::filesystem;

namespace {

constexpr const char* settings_variable = "CASEBOOK_SETTINGS";
constexpr const char* gpu_lock_variable = "CASEBOOK_GPU_LOCK";
/// Not under TMPDIR, which users and installations may not share.
constexpr const char* usual_gpu_lock = "/tmp/casebook-gpu.lock";
constexpr std::size_t most_settings_bytes = 1 << 20;

/// False for a word that `--on` does not take.
bool take_backend(const std::string& word, Installation& installation) {
  installation.usual_backend = evidence::from_name<evidence::Backend>(word);
  return installation.usual_backend || word == "auto";
}

void read_settings(Installation& installation) {
  const fs::path& file = installation.settings_file;
  const TomlTable top = TomlTable::parse(read_file(file, most_settings_bytes), file.string());
  top.allow_only({"on", "gpu_lock", "shared_cache", "more_cases"});
  if (top.has("on") && !take_backend(top.string("on"), installation)) {
    top.fail("on", R"(takes "auto", "gpu" or "cpu")");
  }
  const auto take_path = [&](const char* key, fs::path& path) {
    if (!top.has(key)) return;
    if (top.string(key).empty()) top.fail(key, "needs a path");
    path = resolved_folder(file.parent_path() / top.string(key));
  };
  take_path("gpu_lock", installation.gpu_lock);
  take_path("shared_cache", installation.shared_cache);
  take_path("more_cases", installation.more_cases);
}

void read_environment(Installation& installation) {
  const std::string backend = environment_variable(backend_variable);
  if (!backend.empty() && !take_backend(backend, installation)) {
    throw InputError(
        fmt::format("{} is '{}', and takes auto, gpu or cpu", backend_variable, backend));
  }
  const std::string lock = environment_variable(gpu_lock_variable);
  if (!lock.empty()) installation.gpu_lock = lock;
}

}  // namespace

Installation Installation::locate() {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const fs::path prefix = programs.parent_path();
  const fs::path cases = prefix / "share/casebook/cases";
  const std::string settings = environment_variable(settings_variable);
  Installation found{
      .viewer = programs / "casebook-viewer",
      .simulator_folder = prefix / "lib/casebook/simulator",
      .shipped_cases = fs::weakly_canonical(cases),
      .settings_file = settings.empty() ? prefix / "etc/casebook.toml" : fs::absolute(settings),
      .gpu_lock = usual_gpu_lock,
      .shared_cache = prefix / "var/cache/casebook"};
  // Only a build tree links to its cases.
  if (fs::is_symlink(cases)) found.checkout = found.shipped_cases.parent_path();
  if (!settings.empty() || is_present(found.settings_file)) read_settings(found);
  read_environment(found);

  found.chosen_cases = CaseFolders::chosen(found.workspace_folder(), found.shipped_cases);
  const CaseFolders& chosen = found.chosen_cases;
  found.cases = chosen.cases.empty() ? found.shipped_cases : chosen.cases;
  if (!chosen.cases.empty() || !chosen.more.empty()) found.more_cases = chosen.more;
  return found;
}

fs::path Installation::workspace_folder() const {
  const std::string chosen = environment_variable(workspace_variable);
  if (!chosen.empty()) return chosen;
  if (!checkout.empty()) return checkout / "work";
  return fs::path(environment_variable("HOME")) / "casebook-work";
}

}  // namespace casebook::workshop
