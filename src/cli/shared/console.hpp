#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/shell.hpp"
#include "support/terminal.hpp"
#include "workshop/judge/verdict.hpp"

// Results go to stdout, and progress and warnings to stderr. All of these make their text
// printable.
namespace casebook::cli {

std::string paint(Style style, std::string_view text);
/// Cut or padded with spaces to `width`.
std::string fit(std::string_view text, std::size_t width);
Style style_of(workshop::Verdict verdict);

/// Prints `lead`, which is `lead_width` wide, then the text wrapped to the terminal beside it.
void print_beside(const std::string& lead, std::size_t lead_width, std::string_view text,
                  Style style = Style::plain);
void print_paragraph(std::string_view text, std::size_t indent = 0, Style style = Style::plain);

struct Step {
  std::string command;
  std::string purpose;
};
/// Ends a command's output with what to do now.
void print_next(const std::vector<Step>& steps, std::string_view advice = {});

void warn(std::string_view text);

/// One line on a terminal, which each step overwrites and which goes at the end. Elsewhere, a line
/// for each step.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  void show(const std::string& step);
  /// For news of the same step. Where lines pile up, as in a log, it shows few of them.
  void update(const std::string& news);
  void show_count(std::string_view verb, std::size_t done, std::size_t total);
  void clear();

 private:
  bool showing_ = false;
  unsigned updates_ = 0;
};

}  // namespace casebook::cli
