#include "cli/shared/verdict_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/grouping.hpp"
#include "evidence/render/terminal.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

constexpr std::size_t most_errors_shown = 5;
constexpr std::size_t widest_line = 200;

void print_marked_line(std::string_view text, int line) {
  const std::vector<std::string_view> lines = split_lines(text);
  if (line < 1 || static_cast<std::size_t>(line) > lines.size()) return;
  fmt::print("  {} {} {}\n", paint(Style::red, ">"),
             paint(Style::dim, fmt::format("{:>3} |", line)),
             paint(Style::bold, ellipsize(lines[line - 1], widest_line)));
}

}  // namespace

void print_compiler_errors(const std::vector<workshop::Diagnostic>& errors,
                           const evidence::SourceFile& source, const std::filesystem::path& file,
                           std::span<const evidence::SourceFile> headers) {
  for (std::size_t i = 0; i < std::min(errors.size(), most_errors_shown); ++i) {
    workshop::Diagnostic error = errors[i];
    const auto header = std::ranges::find(headers, error.file, &evidence::SourceFile::name);
    const bool in_header = header != headers.end();
    const bool own = in_header || error.file == source.name;
    const std::string& text = in_header ? header->text : source.text;
    if (own) error.file = shown_path(in_header ? file.parent_path() / error.file : file);
    fmt::print("\n  {}\n", paint(Style::plain, ellipsize(describe(error), 1000)));
    if (own && !contains(text, {"\0", 1})) print_marked_line(text, error.line);
  }
  if (errors.size() > most_errors_shown) fmt::print("\n  ... and more.\n");
}

void print_findings(const evidence::Run& run, const evidence::FrameJudge& judge) {
  if (run.findings.empty()) return;
  fmt::print("\n");
  for (const std::string& line : evidence::finding_lines(run.findings[0], judge)) {
    print_paragraph(line, 2);
  }
  std::size_t shown = 0;
  for (const evidence::Group& group : evidence::group_findings(run.findings, judge)) {
    if (group.follow_on || group.members[0] == 0 || ++shown > most_errors_shown) continue;
    print_paragraph("Also: " + workshop::describe(run.findings[group.members[0]], judge), 2);
  }
  if (run.reported_errors > 1U) {
    print_paragraph(counted(*run.reported_errors, "error") +
                        (evidence::stopped_at_a_fault(run)
                             ? ", up to the first faulting warp, where the simulator stopped"
                             : " in all"),
                    2, Style::dim);
  }
}

void print_verdict(const workshop::Case& exercise, const workshop::CheckResult& result,
                   const evidence::Attempt& attempt) {
  const evidence::Pack& pack = result.attempt;
  const std::string where =
      pack.runs.empty() ? "" : "  (on the " + evidence::primary_run(pack).provenance.device + ")";
  const evidence::ComposedPage page =
      compose_page(attempt.walkthrough, evidence::Page::attempt,
                   {.learner = evidence::Learner{.attempt = &attempt}});
  fmt::print("{}{}\n\n{}", paint(Style::bold, exercise.short_name() + "  " + exercise.title),
             paint(Style::dim, where),
             render_verdict(page, attempt.walkthrough.sources,
                            {Palette::for_stream(stdout), terminal_width(stdout)}));
}

}  // namespace casebook::cli
