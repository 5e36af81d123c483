#pragma once

#include <optional>
#include <string_view>

#include "evidence/finding.hpp"

// Places as cuda-gdb prints them.
namespace casebook::evidence {

struct DebuggerFrame {
  Frames frames;  ///< two if it is inlined code, innermost first
  std::optional<LaunchShape> launch;
};

/// `[0xN in ]FUNC[<<<(GRID),(BLOCK)>>>] (ARGUMENTS)[ at PLACE]`, where PLACE is
/// `FILE:LINE[ in FUNC inlined from FILE:LINE]`. Nothing for other text, or for only a part of one.
std::optional<DebuggerFrame> parse_debugger_frame(std::string_view text);

/// What follows "The exception was triggered at PC": `0xN[  FUNC][  (PLACE)]`. Maybe empty.
Frames parse_trigger(std::string_view text);

}  // namespace casebook::evidence
