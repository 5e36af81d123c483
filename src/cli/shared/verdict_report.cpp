#include "cli/shared/verdict_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "evidence/grouping.hpp"
#include "evidence/walkthrough/wording.hpp"
#include "support/text.hpp"
#include "workshop/judge/test_report.hpp"

namespace casebook::cli {
namespace {

constexpr std::size_t most_errors_shown = 5;
constexpr std::size_t most_lines_shown = 24;
constexpr std::size_t widest_line = 200;

void print_excerpt(std::string_view text, int line, int reach) {
  const std::vector<std::string_view> lines = split_lines(text);
  const int last = std::min(line + reach, static_cast<int>(lines.size()));
  for (int number = std::max(1, line - reach); number <= last; ++number) {
    const bool marked = number == line;
    fmt::print(
        "  {} {} {}\n", marked ? paint(Style::red, ">") : " ",
        paint(Style::dim, fmt::format("{:>3} |", number)),
        paint(marked ? Style::bold : Style::plain, ellipsize(lines[number - 1], widest_line)));
  }
}

void print_test_message(std::string_view message, std::size_t most_lines) {
  constexpr std::size_t indent = 15;
  const std::vector<std::string_view> lines = split_lines(message);
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i) {
    print_paragraph(lines[i], indent);
  }
  if (lines.size() <= most_lines) return;
  print_paragraph("... and more: `check --json` has it all.", indent, Style::dim);
}

/// Keeps the verdict on the screen: beside a finding, wrong values mostly follow from it.
void print_tests(const std::vector<workshop::TestResult>& tests, bool after_finding) {
  const std::size_t most_explained = after_finding ? 1 : 2;
  const std::size_t most_lines = after_finding ? 4 : 8;
  using Status = workshop::TestResult::Status;
  constexpr std::array words = {"passed    ", "FAILED    ", "unfinished", "not run   "};
  constexpr std::array styles = {Style::green, Style::red, Style::red, Style::dim};
  fmt::print("\n");
  std::size_t explained = 0;
  for (const workshop::TestResult& test : tests) {
    const auto status = static_cast<std::size_t>(test.status);
    fmt::print("  {} {}\n", paint(styles.at(status), words.at(status)),
               paint(Style::plain, test.name));
    if (test.status == Status::failed && ++explained <= most_explained) {
      print_test_message(test.message, most_lines);
    }
  }
}

void print_sentences(std::string_view label, Style style,
                     const std::vector<std::string>& sentences) {
  if (!sentences.empty()) fmt::print("\n");
  for (const std::string& sentence : sentences) {
    print_beside("  " + paint(style, label) + " ", label.size() + 3, sentence);
  }
}

void print_own_output(const std::string& output) {
  std::vector<std::string_view> lines = split_lines(output);
  std::erase_if(lines, [](auto line) { return line.starts_with(workshop::test_output_mark); });
  if (lines.empty()) return;
  fmt::print("\n  {}\n", paint(Style::bold, "Your code printed:"));
  for (std::size_t i = 0; i < std::min(lines.size(), most_lines_shown); ++i) {
    fmt::print("    {}\n", paint(Style::plain, ellipsize(lines[i], widest_line)));
  }
  if (lines.size() <= most_lines_shown) return;
  print_paragraph("... and more: `check -o PACK` keeps the rest.", 4, Style::dim);
}

}  // namespace

void print_compiler_errors(const std::vector<workshop::Diagnostic>& errors,
                           const evidence::SourceFile& source, const std::filesystem::path& file) {
  for (std::size_t i = 0; i < std::min(errors.size(), most_errors_shown); ++i) {
    workshop::Diagnostic error = errors[i];
    const bool own = error.file == source.name;
    if (own) error.file = shown_path(file);
    fmt::print("\n  {}\n", paint(Style::plain, ellipsize(describe(error), 1000)));
    if (own && !contains(source.text, {"\0", 1})) print_excerpt(source.text, error.line, 0);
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

void print_verdict(const workshop::Case& exercise, const std::filesystem::path& file,
                   const workshop::CheckResult& result) {
  const evidence::Pack& attempt = result.attempt;
  const evidence::Run* run = attempt.runs.empty() ? nullptr : &evidence::primary_run(attempt);
  fmt::print("{}{}\n\n", paint(Style::bold, exercise.short_name() + "  " + exercise.title),
             run == nullptr ? "" : paint(Style::dim, "  (on the " + run->provenance.device + ")"));
  constexpr std::array words = {"PASS", "FAIL", "NOT JUDGED"};
  const std::string word = words.at(static_cast<std::size_t>(result.verdict));
  print_beside(paint(style_of(result.verdict), word) + "  ", word.size() + 2, result.reason,
               Style::bold);

  print_compiler_errors(result.compiler_errors, attempt.sources[0], file);
  if (run == nullptr) return;
  if (result.line != 0) {
    fmt::print("\n  {}\n", paint(Style::cyan, fmt::format("{}:{}", shown_path(file), result.line)));
    print_excerpt(attempt.sources[0].text, result.line, 2);
  }
  if (result.verdict == workshop::Verdict::fail)
    print_findings(*run, evidence::frame_judge(attempt));
  if (!result.tests.empty()) print_tests(result.tests, !run->findings.empty());
  print_sentences("Sampled   ", Style::dim, result.samples);
  print_sentences("Remark    ", Style::yellow, result.remarks);
  print_own_output(run->program_output);
}

}  // namespace casebook::cli
