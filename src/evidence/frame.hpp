#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace casebook::evidence {

/// A place in a program. What the log does not say is empty, or line 0.
struct Frame {
  std::string function;
  std::string file;
  int line = 0;
  std::string module;        ///< the executable or library of a host frame
  std::uint64_t offset = 0;  ///< of a host frame's call within its module

  bool operator==(const Frame&) const = default;
};

inline bool is_same_line(const Frame& one, const Frame& other) {
  return one.line == other.line && one.file == other.file;
}

/// Innermost first, inlined calls included.
using Frames = std::vector<Frame>;

}  // namespace casebook::evidence
