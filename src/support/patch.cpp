#include "support/patch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook {
namespace {

using Lines = std::vector<std::string_view>;
using LineKind = Patch::Line::Kind;

constexpr std::string_view hunk_opening = "@@ -";

int line_number_at(std::string_view text) {
  int number = 1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  // Whoever numbers the lines counts on from here.
  return std::clamp(number, 0, 1'000'000'000);
}

Patch::Hunk open_hunk(std::string_view header) {
  return {.header = header,
          .first_line = line_number_at(header.substr(hunk_opening.size())),
          .first_new_line = line_number_at(header.substr(header.find('+') + 1))};
}

/// From the line "--- a/k.cu", which may end in a tab and a date.
std::string_view patched_file(std::string_view header) {
  std::string_view name = trim(header.substr(4, header.find('\t', 4) - 4));
  if (name.starts_with("a/") || name.starts_with("b/")) name.remove_prefix(2);
  return name;
}

Patch::Line diff_line(std::string_view line) {
  // Editors strip the space that marks an empty line of context.
  if (line.empty()) return {};
  if (line[0] == ' ') return {LineKind::same, line.substr(1)};
  if (line[0] == '-') return {LineKind::removed, line.substr(1)};
  if (line[0] == '+') return {LineKind::added, line.substr(1)};
  return {LineKind::stray, line};
}

Lines lines_but(const Patch::Hunk& hunk, LineKind left_out) {
  Lines lines;
  for (const Patch::Line& line : hunk.lines) {
    if (line.kind == LineKind::stray)
      throw InputError(fmt::format("not a diff line: {}", line.text));
    if (line.kind != left_out) lines.push_back(line.text);
  }
  return lines;
}

/// The match at or after `from` that is nearest to `wanted`; -1 if there is none.
long locate(const Lines& part, const Lines& lines, long from, long wanted) {
  long best = -1;
  for (long at = from; at + std::ssize(part) <= std::ssize(lines); ++at) {
    const bool nearer = best < 0 || std::abs(at - wanted) < std::abs(best - wanted);
    if (nearer && std::equal(part.begin(), part.end(), lines.begin() + at)) best = at;
  }
  return best;
}

}  // namespace

Patch read_patch(std::string_view text) {
  Patch patch;
  std::string_view diff = text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  while (!diff.empty() && !diff.starts_with("--- ") && !diff.starts_with(hunk_opening)) {
    take_line(diff);
  }
  patch.reason = text.substr(0, text.size() - diff.size());
  patch.title = trim(take_line(patch.reason));
  for (const std::string_view line : split_lines(diff)) {
    if (line.starts_with(hunk_opening)) {
      patch.hunks.push_back(open_hunk(line));
    } else if (!patch.hunks.empty() && !line.starts_with('\\')) {
      patch.hunks.back().lines.push_back(diff_line(line));
    }
  }
  return patch;
}

std::vector<FilePatch> read_file_patches(std::string_view text) {
  const Lines lines = split_lines(text.substr(0, text.find_last_not_of("\r\n") + 1));
  const auto begins = [&](std::size_t at, std::string_view start) {
    return at < lines.size() && lines[at].starts_with(start);
  };
  std::vector<FilePatch> files;
  bool in_hunk = false;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string_view line = lines[at];
    if (begins(at, "--- ") && begins(at + 1, "+++ ") && begins(at + 2, hunk_opening)) {
      const std::string_view newer = lines[++at];
      files.push_back({patched_file(patched_file(line) == "/dev/null" ? newer : line)});
    } else if (line.starts_with(hunk_opening)) {
      if (files.empty()) files.emplace_back();
      files.back().patch.hunks.push_back(open_hunk(line));
      in_hunk = true;
    } else if (in_hunk && !line.starts_with('\\')) {
      // A mail's signature looks like a removed line.
      const bool signs_off = line == "-- " && at + 1 < lines.size() &&
                             diff_line(lines[at + 1]).kind == LineKind::stray;
      in_hunk = !signs_off && diff_line(line).kind != LineKind::stray;
      if (in_hunk) files.back().patch.hunks.back().lines.push_back(diff_line(line));
    }
  }
  return files;
}

std::string apply_patch(const Patch& patch, std::string_view original, std::string_view name) {
  if (patch.hunks.empty()) throw InputError("it holds no unified diff");
  const Lines lines = split_lines(original);
  Lines patched;
  long copied = 0;
  for (const Patch::Hunk& hunk : patch.hunks) {
    const Lines before = lines_but(hunk, LineKind::added);
    const Lines after = lines_but(hunk, LineKind::removed);
    const long at = locate(before, lines, copied, hunk.first_line - (before.empty() ? 0 : 1));
    if (at < 0) throw InputError(fmt::format("the hunk {} does not match {}", hunk.header, name));
    patched.insert(patched.end(), lines.begin() + copied, lines.begin() + at);
    patched.insert(patched.end(), after.begin(), after.end());
    copied = at + std::ssize(before);
  }
  patched.insert(patched.end(), lines.begin() + copied, lines.end());
  std::string text;
  for (const std::string_view line : patched) text.append(line).push_back('\n');
  return text;
}

}  // namespace casebook
