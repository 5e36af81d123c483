#include "cli/precompile.hpp"

#include <fmt/format.h>

#include "cli/shared/console.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/json_reports.hpp"
#include "support/text.hpp"
#include "workshop/judge/precompile.hpp"

namespace casebook::cli {

int run_precompile(const Context& context, const PrecompileOptions& options) {
  const std::vector<const workshop::Case*> cases = context.catalogue.select(options.case_names);
  const workshop::Bench bench(context.installation, job_for(options.run, nullptr));
  StatusLine status;
  status.show("compiling " + counted(cases.size(), "case"));
  const auto progress = [&](auto done, auto total) { status.show_count("compiled", done, total); };
  const workshop::Precompiled result =
      workshop::precompile(bench, cases, {options.run.jobs, progress});
  status.clear();

  if (context.json) {
    print_precompile_json(cases, result);
  } else {
    for (const std::string& problem : result.problems) print_paragraph(problem, 0, Style::red);
    print_paragraph(fmt::format("Compiled {} for the {}, into {}.",
                                counted(cases.size() - result.problems.size(), "case"),
                                bench.device.name, shown_path(result.folder)));
  }
  return exit_code::of(result.problems.empty() ? workshop::Verdict::pass : workshop::Verdict::fail);
}

}  // namespace casebook::cli
