#include "evidence/logs/debugger_frames.hpp"

#include <algorithm>

#include "evidence/logs/location.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::optional<Frame> file_and_line(std::string_view text) {
  Frame frame = parse_location("in " + std::string(trim(text)));
  if (frame.line == 0 || frame.file.empty()) return std::nullopt;
  return frame;
}

/// The outermost frame has no function yet. Empty if the text is no place.
Frames debugger_place(std::string_view text) {
  Frames frames;
  Scanner scanner(text);
  while (const auto inlined = scanner.through(" inlined from ")) {
    const std::size_t name = inlined->rfind(" in ");
    auto frame = file_and_line(inlined->substr(0, name));
    if (!frame) return {};
    if (name != std::string_view::npos) frame->function = inlined->substr(name + 4);
    frames.push_back(std::move(*frame));
  }
  auto outermost = file_and_line(scanner.rest());
  if (!outermost) return {};
  frames.push_back(std::move(*outermost));
  return frames;
}

/// Where the bracket opens that closes the text; else npos.
std::size_t last_group_start(std::string_view text) {
  if (!text.ends_with(')')) return std::string_view::npos;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += text[at] == ')' ? 1 : text[at] == '(' ? -1 : 0;
    if (depth == 0) return at;
  }
  return std::string_view::npos;
}

/// Takes `<<<(GRID),(BLOCK)>>>` from the end of a kernel's name.
std::optional<LaunchShape> take_launch_shape(std::string_view& function) {
  const std::size_t at = function.rfind("<<<");
  if (at == std::string_view::npos || !function.ends_with(">>>")) return std::nullopt;
  Scanner scanner(function.substr(at + 3));
  function = trim(function.substr(0, at));
  const auto grid = scanner.triple();
  const auto block = scanner.take(",") ? scanner.triple() : std::nullopt;
  if (!grid || !block || scanner.rest() != ">>>") return std::nullopt;
  return LaunchShape{*grid, *block};
}

}  // namespace

std::optional<DebuggerFrame> parse_debugger_frame(std::string_view text) {
  if (Scanner scanner(text); scanner.take("0x") && scanner.through(" in ")) text = scanner.rest();
  DebuggerFrame parsed{.frames = Frames(1)};
  if (const std::size_t at = text.rfind(") at "); at != std::string_view::npos) {
    parsed.frames = debugger_place(text.substr(at + 5));
    text = text.substr(0, at + 1);
  } else if (const std::size_t from = text.rfind(") from "); from != std::string_view::npos) {
    parsed.frames[0].module = text.substr(from + 7);
    text = text.substr(0, from + 1);
  }
  const std::size_t arguments = last_group_start(text);
  if (parsed.frames.empty() || arguments == std::string_view::npos || arguments == 0) return {};
  std::string_view function = text.substr(0, arguments);
  // Unlike the parameters in a name, the arguments stand apart.
  if (!function.ends_with(' ') && !function.ends_with(">>>")) return {};
  function = trim(function);
  if (std::ranges::count(function, '(') != std::ranges::count(function, ')')) return {};
  parsed.launch = take_launch_shape(function);
  if (function != "??") parsed.frames.back().function = function;
  return parsed;
}

Frames parse_trigger(std::string_view text) {
  text = trim(text);
  text = trim(text.substr(std::min(text.find(' '), text.size())));
  Frames frames;
  if (const std::size_t open = last_group_start(text); open != std::string_view::npos) {
    frames = debugger_place(text.substr(open + 1, text.size() - open - 2));
    if (!frames.empty()) text = trim(text.substr(0, open));
  }
  if (text.empty() || text == "...") return frames;
  if (frames.empty()) frames.emplace_back();
  frames.back().function = text;
  return frames;
}

}  // namespace casebook::evidence
