#include "workshop/course/solution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

using Lines = std::vector<std::string_view>;

struct Hunk {
  std::string header;
  long first_line = 0;
  Lines before;
  Lines after;
};

std::vector<Hunk> read_hunks(std::string_view patch) {
  std::vector<Hunk> hunks;
  for (const std::string_view line :
       split_lines(patch.substr(0, patch.find_last_not_of('\n') + 1))) {
    if (line.starts_with("@@ -")) {
      hunks.push_back({.header = std::string(line)});
      hunks.back().first_line = std::strtol(hunks.back().header.c_str() + 4, nullptr, 10);
    } else if (!hunks.empty() && !line.starts_with('\\')) {
      // Editors strip the space that marks an empty line of context.
      const char mark = line.empty() ? ' ' : line[0];
      if (!contains(" +-", {&mark, 1})) throw InputError(fmt::format("not a diff line: {}", line));
      const std::string_view text = line.substr(line.empty() ? 0 : 1);
      if (mark != '+') hunks.back().before.push_back(text);
      if (mark != '-') hunks.back().after.push_back(text);
    }
  }
  if (hunks.empty()) throw InputError("it holds no unified diff");
  return hunks;
}

/// The match at or after `from` that is nearest to where the hunk says.
long locate_hunk(const Lines& lines, long from, const Hunk& hunk) {
  const long wanted = hunk.first_line - (hunk.before.empty() ? 0 : 1);
  long best = -1;
  for (long at = from; at + std::ssize(hunk.before) <= std::ssize(lines); ++at) {
    const bool nearer = best < 0 || std::abs(at - wanted) < std::abs(best - wanted);
    if (nearer && std::equal(hunk.before.begin(), hunk.before.end(), lines.begin() + at)) best = at;
  }
  if (best < 0) throw InputError(fmt::format("the hunk {} does not match broken.cu", hunk.header));
  return best;
}

}  // namespace

std::vector<std::filesystem::path> patch_files(const Case& exercise, const std::string& folder) {
  std::vector<std::filesystem::path> files = entries_of(exercise.solution_folder / folder);
  std::erase_if(files, [](const auto& file) { return file.extension() != ".patch"; });
  return files;
}

std::string apply_patch(std::string_view original, std::string_view patch) {
  const Lines lines = split_lines(original);
  Lines patched;
  long copied = 0;
  for (const Hunk& hunk : read_hunks(patch)) {
    const long at = locate_hunk(lines, copied, hunk);
    patched.insert(patched.end(), lines.begin() + copied, lines.begin() + at);
    patched.insert(patched.end(), hunk.after.begin(), hunk.after.end());
    copied = at + std::ssize(hunk.before);
  }
  patched.insert(patched.end(), lines.begin() + copied, lines.end());
  std::string text;
  for (const std::string_view line : patched) text.append(line).push_back('\n');
  return text;
}

}  // namespace casebook::workshop
