#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace casebook::markdown {

struct Table {
  std::vector<std::vector<std::string>> rows;  ///< the header first; all are as long
  std::vector<std::size_t> widths;             ///< of each column's widest cell

  /// Of a verbatim block. It has no rows unless every line is one.
  static Table read(std::string_view text);

  /// The widest columns give way until all fit in `room`, or none can give more.
  std::vector<std::size_t> widths_within(std::size_t room) const;
};

}  // namespace casebook::markdown
