#include "workshop/course/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {

std::vector<std::string> read_picture(const std::filesystem::path& file) {
  constexpr std::size_t most_columns = 60;
  constexpr std::size_t most_lines = 10;
  if (!is_present(file)) return {};
  const std::string text = read_file(file, 1 << 20);
  std::vector<std::string> lines;
  for (std::string_view line : split_lines(text)) {
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    lines.emplace_back(line);
    if (!std::ranges::all_of(line, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
      throw InputError(fmt::format("{}:{}: a picture takes plain ASCII, with no tabs",
                                   file.string(), lines.size()));
    }
    if (line.size() > most_columns) {
      throw InputError(fmt::format("{}:{}: this line has {} columns, and a picture may have {}",
                                   file.string(), lines.size(), line.size(), most_columns));
    }
  }
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  if (lines.size() > most_lines) {
    throw InputError(fmt::format("{} has {} lines, and a picture may have {}", file.string(),
                                 lines.size(), most_lines));
  }
  return lines;
}

}  // namespace casebook::workshop
