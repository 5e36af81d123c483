#include "cli/show.hpp"

#include <fmt/format.h>

#include <iostream>

#include "evidence/render/json.hpp"
#include "evidence/render/terminal.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

void print_raw_log(const evidence::Subject& subject) {
  const evidence::Run& run = evidence::primary_run(subject.pack);
  if (evidence::log_spoils(subject)) {
    throw InputError("this log holds the trace, which gives the answer away; add --review");
  }
  for (std::string_view rest = run.log; !rest.empty();) {
    std::cout << printable_line(take_line(rest)) << '\n';
  }
}

}  // namespace

int run_show(const evidence::Subject& subject, const ShowOptions& options) {
  const int pages = evidence::evidence_pages;
  if (options.page && (*options.page < 1 || *options.page > pages)) {
    throw InputError(
        fmt::format("there is no page {}: they count from 1 to {}", *options.page, pages));
  }
  if (options.json) {
    evidence::write_json(std::cout, subject.pack);
  } else if (options.raw_log) {
    print_raw_log(subject);
  } else {
    std::optional<evidence::Page> only;
    if (options.page) only = static_cast<evidence::Page>(*options.page - 1);
    const evidence::Walkthrough walkthrough = evidence::make_walkthrough(subject);
    std::cout << evidence::render_terminal(evidence::compose_booklet(walkthrough, only),
                                           {Palette::for_stream(stdout), terminal_width(stdout)});
  }
  if (!std::cout.flush()) throw EnvironmentError("cannot write to standard output");
  return 0;
}

}  // namespace casebook::cli
