#include "cli/show.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

#include "cli/shared/console.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/gate.hpp"
#include "evidence/names.hpp"
#include "evidence/render/json.hpp"
#include "evidence/render/terminal.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

void print_raw_log(const evidence::Subject& subject) {
  const evidence::Run& run = evidence::shown_run(subject.pack);
  if (evidence::log_spoils(subject)) {
    throw InputError("this log holds the trace, which gives the answer away; add --review");
  }
  const bool is_plain = run.tool == evidence::Tool::none;
  for (std::string_view rest = is_plain ? run.program_output : run.log; !rest.empty();) {
    std::cout << printable_line(take_line(rest)) << '\n';
  }
}

void print_other_runs(const evidence::Subject& subject, const evidence::RunChoices& choices) {
  std::vector<std::string_view> tools;
  for (const evidence::RunChoices::Choice& choice : choices.runs) {
    const std::string_view tool = name_of(subject.pack.runs[choice.index].tool);
    if (tool != name_of(shown_run(subject.pack).tool) && std::ranges::count(tools, tool) == 0) {
      tools.push_back(tool);
    }
  }
  // Whoever reads a pipe gets the pages alone.
  if (tools.empty() || (isatty(STDOUT_FILENO) == 0 && !subject.withholds_tool)) return;
  std::cout.flush();
  warn(fmt::format("for another run, add --tool {}", fmt::join(tools, "|")));
}

}  // namespace

int run_show(evidence::Subject subject, const ShowOptions& options) {
  const int pages = evidence::evidence_pages;
  if (options.page && (*options.page < 1 || *options.page > pages)) {
    throw InputError(
        fmt::format("there is no page {}: they count from 1 to {}", *options.page, pages));
  }
  const Gate gate(options.gate);
  const evidence::GateReport report = gate.apply(subject.pack);
  if (options.json) {
    evidence::write_json(std::cout, subject.pack, {}, &report);
  } else if (options.raw_log) {
    print_raw_log(subject);
  } else {
    std::optional<evidence::Page> only;
    if (options.page) only = static_cast<evidence::Page>(*options.page - 1);
    const evidence::Walkthrough walkthrough = evidence::make_walkthrough(subject);
    std::cout << evidence::render_terminal(evidence::compose_booklet(walkthrough, only),
                                           {Palette::for_stream(stdout), terminal_width(stdout)});
    print_other_runs(subject, walkthrough.choices);
  }
  if (!std::cout.flush()) throw EnvironmentError("cannot write to standard output");
  gate.print(report);
  return report.ruling ? exit_code::of(report.ruling->verdict) : exit_code::done;
}

}  // namespace casebook::cli
