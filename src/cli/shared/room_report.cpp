#include "cli/shared/room_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "cli/shared/console.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

Style standing_style(evidence::Standing standing) {
  using enum evidence::Standing;
  if (standing == stuck) return Style::red;
  if (standing == solved) return Style::green;
  if (standing == working) return Style::plain;
  return standing < working ? Style::yellow : Style::dim;
}

/// As much of it as fits after `used` columns.
std::string rest_of_row(std::string_view text, std::size_t used, std::size_t width) {
  return ellipsize(text, std::max(width, used + 10) - used);
}

std::string count_bar(int learners, int most) {
  constexpr int longest = 10;
  const int length = most <= longest ? learners : (learners * longest + most - 1) / most;
  return fmt::format("  {:>3} {} ", learners,
                     paint(Style::cyan, fit(std::string(length, '#'), longest)));
}

constexpr std::size_t count_bar_width = 17;

}  // namespace

std::string learners_as_text(const evidence::Room& room, std::size_t width) {
  std::string text = paint(Style::bold, ellipsize(totals_of(room), width)) + '\n';
  for (const evidence::UnreadableEntry& entry : room.unreadable) {
    const std::string line = fmt::format("{} is unreadable: {}", entry.name, entry.reason);
    text += paint(Style::yellow, ellipsize(line, width)) + '\n';
  }
  if (room.learners.empty()) return text;

  std::size_t name_width = 7;
  std::size_t state_width = 5;
  std::size_t case_width = 4;
  for (const evidence::RoomLearner& learner : room.learners) {
    name_width = std::clamp<std::size_t>(text_width(learner.name), name_width, 24);
    state_width = std::max(state_width, label_of(learner.standing).size());
    case_width = std::max(case_width, text_width(learner.short_case_name));
  }
  const std::string heading =
      fmt::format("{}  {}  {}  min checks hints  ", fit("learner", name_width),
                  fit("state", state_width), fit("case", case_width));
  text += fmt::format("\n{}\n", paint(Style::bold, heading + "last reason"));
  for (const evidence::RoomLearner& learner : room.learners) {
    const std::string reason = rest_of_row(last_reason(learner), heading.size(), width);
    text += fmt::format(
        "{}  {}  {}  {:>3} {:>6} {:>5}{}{}\n", fit(learner.name, name_width),
        paint(standing_style(learner.standing), fit(label_of(learner.standing), state_width)),
        fit(learner.short_case_name, case_width), learner.minutes, learner.attempts, learner.hints,
        reason.empty() ? "" : "  ", reason);
  }
  return text;
}

std::string tally_as_text(const evidence::CaseTally& tally, bool spoilers, std::size_t width) {
  std::string text =
      fmt::format("{}  {}\n", paint(Style::bold, tally.short_name + "  " + tally.title),
                  paint(Style::dim, totals_of(tally)));
  const auto place_of = [&](const evidence::BlamedLine& line) {
    return tally.files.size() > 1 ? fmt::format("{}:{}", line.file, line.line)
                                  : fmt::format("line {}", line.line);
  };
  std::size_t place_width = 0;
  for (const evidence::BlamedLine& line : tally.blamed) {
    place_width = std::max(place_width, text_width(place_of(line)));
  }
  if (!tally.blamed.empty()) text += "  Lines that were blamed\n";
  for (const evidence::BlamedLine& line : tally.blamed) {
    std::string lead = fit(place_of(line), place_width + 2);
    if (spoilers && line.role) lead += fit(name_of(*line.role), 11);
    const bool is_cause = spoilers && line.role == evidence::LineRole::cause;
    text += fmt::format("{}{}{}\n", count_bar(line.learners, tally.blamed.front().learners),
                        paint(is_cause ? Style::green : Style::dim, lead),
                        rest_of_row(line.code, count_bar_width + text_width(lead), width));
  }
  if (!tally.tried.empty()) text += "  Tempting fixes that were tried\n";
  for (const evidence::TriedFix& fix : tally.tried) {
    text += fmt::format("{}{}\n", count_bar(fix.learners, tally.tried.front().learners),
                        rest_of_row(fix.title, count_bar_width, width));
    if (!spoilers) continue;
    for (const std::string& line :
         wrap_text(fix.reason, std::clamp<std::size_t>(width, 40, 100) - count_bar_width)) {
      text += fmt::format("{:{}}{}\n", "", count_bar_width, paint(Style::dim, line));
    }
  }
  return text;
}

}  // namespace casebook::cli
