#include "cli/class.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "cli/commands.hpp"
#include "cli/shared/class_json.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/room_report.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/class/room_reader.hpp"

namespace casebook::cli {
namespace {

bool prints_to_terminal() { return isatty(STDOUT_FILENO) != 0; }

std::string room_report(const Context& context, const ClassOptions& options,
                        const workshop::Case* projected, evidence::Room room) {
  if (projected != nullptr) {
    std::erase_if(room.cases, [&](const auto& tally) { return tally.name != projected->name; });
    if (room.cases.empty()) room.cases = {workshop::CaseCounter(*projected).count({})};
    room.learners.clear();
    room.unreadable.clear();
  }
  if (context.json) return room_as_json(room);

  // A file or a pipe gets each reason whole.
  const std::size_t width = prints_to_terminal() ? terminal_width(stdout) : 400;
  std::string text;
  for (const std::string& warning : room.warnings) {
    for (const std::string& line : wrap_text(warning, width)) {
      text += paint(Style::yellow, line) + '\n';
    }
  }
  if (projected == nullptr) text += learners_as_text(room, width);
  for (const evidence::CaseTally& tally : room.cases) {
    if (!text.empty()) text += '\n';
    text += tally_as_text(tally, options.review, width);
  }
  return text;
}

/// The stuck come first, and must not scroll out of sight.
std::string first_screenful(std::string_view text) {
  winsize size{};
  const std::size_t rows =
      ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 4 ? size.ws_row : 24;
  const std::vector<std::string_view> lines = split_lines(text);
  if (lines.size() < rows) return std::string(text);
  const std::size_t shown = rows - 2;
  return fmt::format("{}{}\n", text.substr(0, lines[shown].data() - text.data()),
                     paint(Style::dim, fmt::format("... and {} more lines", lines.size() - shown)));
}

[[noreturn]] void view_class(const Context& context, const ClassOptions& options) {
  if (context.json) throw InputError("--view opens a window, which has no --json");
  workshop::Arguments arguments{"--class", std::filesystem::absolute(options.folder)};
  if (options.review) arguments.emplace_back("--review");
  if (!options.case_name.empty())
    arguments.push_back(context.catalogue.find(options.case_name).name);
  run_view(arguments);
}

}  // namespace

int run_class(const Context& context, const ClassOptions& options) {
  if (options.view) view_class(context, options);
  const workshop::Case* const projected =
      options.case_name.empty() ? nullptr : &context.catalogue.find(options.case_name);
  workshop::RoomReader reader(options.folder, context.catalogue);
  evidence::Room room = reader.read();
  if (!options.watch) {
    fmt::print("{}", room_report(context, options, projected, room));
    if (room.learners.empty() && projected == nullptr && !context.json) {
      const std::string folder = shell_quoted(std::filesystem::absolute(options.folder).string());
      print_next(
          {{fmt::format("casebook join {} --name NAME", folder), "what each learner types"}});
    }
    return exit_code::done;
  }

  const std::stop_token interrupted = interruption();
  const bool repaints = !context.json && Palette::for_stream(stdout).enabled;
  for (std::string shown;; room = reader.read_or_warn()) {
    std::string report = room_report(context, options, projected, room);
    if (repaints) report = "\x1b[H\x1b[2J" + first_screenful(report);
    if (report != shown) {
      fmt::print("{}{}", report, repaints || context.json ? "" : "\n");
      std::fflush(stdout);
      shown = std::move(report);
    }
    if (!workshop::await_next_reading(interrupted)) return exit_code::done;
  }
}

}  // namespace casebook::cli
