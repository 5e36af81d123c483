#include "cli/shared/console.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace casebook::cli {
namespace {

/// Longer lines are hard to read.
std::size_t text_columns() { return std::clamp<std::size_t>(terminal_width(stdout), 40, 100); }

bool can_overwrite_status() { return Palette::for_stream(stderr).enabled; }

}  // namespace

std::string paint(Style style, std::string_view text) {
  return Palette::for_stream(stdout)(style, printable_line(text));
}

std::string fit(std::string_view text, std::size_t width) {
  const std::string cut = ellipsize(printable_line(text), width);
  return cut + std::string(width - std::min(width, text_width(cut)), ' ');
}

Style style_of(workshop::Verdict verdict) {
  if (verdict == workshop::Verdict::pass) return Style::green;
  return verdict == workshop::Verdict::fail ? Style::red : Style::yellow;
}

void print_beside(const std::string& lead, std::size_t lead_width, std::string_view text,
                  Style style) {
  const std::size_t width = std::max(text_columns(), lead_width + 24) - lead_width;
  std::vector<std::string> lines = wrap_text(printable(text), width);
  if (lines.empty()) lines.emplace_back();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    fmt::print("{}{}\n", i == 0 ? lead : std::string(lead_width, ' '), paint(style, lines[i]));
  }
}

void print_paragraph(std::string_view text, std::size_t indent, Style style) {
  print_beside(std::string(indent, ' '), indent, text, style);
}

void print_next(const std::vector<Step>& steps, std::string_view advice) {
  constexpr std::size_t indent = 6;
  std::string lead = "\n" + paint(Style::bold, "Next:") + " ";
  if (!advice.empty()) {
    print_beside(lead, indent, advice);
    lead.assign(indent, ' ');
  }
  std::size_t width = 0;
  for (const Step& step : steps) width = std::max(width, text_width(printable_line(step.command)));
  for (const Step& step : steps) {
    fmt::print("{}{}   {}\n", lead, paint(Style::cyan, fit(step.command, width)),
               paint(Style::dim, step.purpose));
    lead.assign(indent, ' ');
  }
}

void warn(std::string_view text) {
  std::fflush(stdout);
  fmt::print(stderr, "{} {}\n", Palette::for_stream(stderr)(Style::yellow, "note:"),
             printable(text));
}

void StatusLine::show(const std::string& step) {
  clear();
  showing_ = can_overwrite_status();
  fmt::print(stderr, "{}{}", Palette{showing_}(Style::dim, printable_line(step) + "..."),
             showing_ ? "" : "\n");
}

void StatusLine::update(const std::string& news) {
  constexpr std::size_t longest = 76;  // A line that wraps cannot be overwritten.
  constexpr unsigned logged_one_in = 10;
  if (can_overwrite_status() || ++updates_ % logged_one_in == 2) show(ellipsize(news, longest));
}

void StatusLine::show_count(std::string_view verb, std::size_t done, std::size_t total) {
  const bool new_tenth = done * 10 / total != (done - 1) * 10 / total;
  if (can_overwrite_status() || new_tenth) show(fmt::format("{} {} of {}", verb, done, total));
}

void StatusLine::clear() {
  if (showing_) std::fputs("\r\x1b[K", stderr);
  showing_ = false;
}

}  // namespace casebook::cli
