#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <functional>

#include "cli/commands.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/compile/cache.hpp"
#include "workshop/judge/check.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {
namespace {

/// `examine` gives the good news, or throws the bad.
Diagnosis diagnose(const std::string& part, bool required,
                   const std::function<std::string()>& examine) {
  try {
    return {part, true, required, examine()};
  } catch (const workshop::Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    return {part, false, required, error.what()};
  }
}

std::string examine_folder(const std::filesystem::path& folder) {
  std::filesystem::path nearest = std::filesystem::absolute(folder);
  while (!workshop::is_present(nearest)) nearest = nearest.parent_path();
  if (access(nearest.c_str(), W_OK) != 0) {
    throw EnvironmentError(fmt::format("{} cannot be written", nearest.string()));
  }
  workshop::require_free_space(nearest);
  return shown_path(folder);
}

std::string examine_cases(const Context& context) {
  const workshop::Catalogue& catalogue = context.catalogue;
  if (!catalogue.unreadable.empty()) throw InputError(catalogue.unreadable.begin()->second);
  if (!catalogue.missing_folder.empty()) throw InputError(catalogue.missing_folder);
  const std::filesystem::path& more = context.installation.more_cases;
  return fmt::format("{} in {}{}", catalogue.cases.size(), shown_path(context.installation.cases),
                     more.empty() ? "" : " and " + shown_path(more));
}

std::string describe_settings(const workshop::Installation& installation) {
  const std::optional<evidence::Backend>& backend = installation.usual_backend;
  return fmt::format("{}; runs go to `{}`, and take turns on a GPU by {}",
                     shown_path(installation.settings_file), backend ? name_of(*backend) : "auto",
                     shown_path(installation.gpu_lock));
}

std::string examine_shared_cache(const std::filesystem::path& root,
                                 const workshop::Toolchain& toolchain) {
  const std::filesystem::path folder = workshop::shared_cache_of(root, toolchain.identity);
  const std::size_t count = workshop::entries_of(folder).size();
  if (count != 0)
    return fmt::format("{} in {}", counted(count, "compiled file"), shown_path(folder));
  throw EnvironmentError(
      "those of this installation are for another compiler or environment, so you compile your "
      "own");
}

std::string examine_viewer(const workshop::Installation& installation) {
  if (!workshop::is_present(installation.viewer)) {
    throw EnvironmentError("not built; `show` prints the same pages");
  }
  if (!workshop::has_display()) throw EnvironmentError("no display; `show` prints the same pages");
  return "built, and there is a display";
}

/// The only proof that all the parts work together.
std::string examine_trial(const Context& context, const workshop::JobOptions& job) {
  const workshop::Case& exercise = context.workspace.current(context.catalogue);
  const workshop::CheckResult result =
      workshop::check(context.installation, exercise,
                      exercise.is_exam ? exercise.broken_file() : exercise.fixed_file(), job);
  const auto wanted = exercise.is_exam ? workshop::Verdict::fail : workshop::Verdict::pass;
  if (result.verdict != wanted || result.attempt.runs.empty()) {
    throw EnvironmentError(result.first_problem());
  }
  const std::string& device = result.attempt.runs[0].provenance.device;
  return exercise.is_exam
             ? fmt::format("{} fails on the {}, as it should", exercise.short_name(), device)
             : fmt::format("the fix of {} passes on the {}", exercise.short_name(), device);
}

std::vector<Diagnosis> diagnose_all(const Context& context, const workshop::JobOptions& job) {
  const workshop::Installation& installation = context.installation;
  std::optional<workshop::Toolchain> toolchain;
  const auto tools = [&] { return toolchain ? &*toolchain : nullptr; };
  const auto examine_workspace = [&] {
    context.warn_of_damage();
    return examine_folder(context.workspace.folder());
  };
  const auto examine_nvcc = [&] {
    toolchain = workshop::Toolchain::find();
    return fmt::format("{} at {}", toolchain->version, toolchain->nvcc.string());
  };
  const auto examine_gpu = [&] {
    const workshop::Device gpu =
        workshop::find_gpu(installation, tools(), job.stop, job.wait_listener());
    return fmt::format("{}, driver {}, with Compute Sanitizer", gpu.name, gpu.driver);
  };
  const auto examine_simulator = [&] {
    return shown_path(workshop::find_simulator(installation, tools()).checker);
  };
  std::vector<Diagnosis> parts = {
      diagnose("cases", true, [&] { return examine_cases(context); }),
      diagnose("workspace", true, examine_workspace),
      diagnose("cache", false, [] { return examine_folder(workshop::cache_folder()); }),
      diagnose("viewer", false, [&] { return examine_viewer(installation); }),
      diagnose("nvcc", true, examine_nvcc),
      diagnose("GPU", installation.usual_backend == evidence::Backend::gpu, examine_gpu),
      diagnose("simulator", installation.usual_backend == evidence::Backend::cpu,
               examine_simulator)};
  if (workshop::is_present(installation.settings_file)) {
    parts.push_back({"settings", true, false, describe_settings(installation)});
  }
  if (toolchain && workshop::is_present(installation.shared_cache)) {
    parts.push_back(diagnose("shared tests", false, [&] {
      return examine_shared_cache(installation.shared_cache, *toolchain);
    }));
  }
  if (toolchain) {
    parts.push_back(diagnose("trial check", true, [&] { return examine_trial(context, job); }));
  }
  return parts;
}

}  // namespace

int run_doctor(const Context& context, const RunFlags& flags) {
  StatusLine status;
  const std::vector<Diagnosis> parts = diagnose_all(context, job_for(flags, &status));
  status.clear();
  const bool ready = std::all_of(parts.begin(), parts.end(), [](const Diagnosis& part) {
    return part.works || !part.required;
  });
  if (context.json) {
    print_doctor_json(parts, ready);
    return ready ? exit_code::done : exit_code::cannot_judge;
  }
  for (const Diagnosis& part : parts) {
    const std::string state = part.works      ? paint(Style::green, "ok      ")
                              : part.required ? paint(Style::red, "PROBLEM ")
                                              : paint(Style::yellow, "absent  ");
    print_beside(state + " " + paint(Style::bold, fit(part.part, 13)), 22, part.detail);
  }
  if (ready) {
    print_next({{context.command("start"), "take a case"}},
               "Nothing to fix: you can do every case.");
    return exit_code::done;
  }
  print_next({{context.command("doctor"), "look again"}}, "Put each PROBLEM right.");
  return exit_code::cannot_judge;
}

}  // namespace casebook::cli
