#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "evidence/inspect/debugger.hpp"

// cuda-gdb's command language, on a recording. The terminal and the viewer both take it.
namespace casebook::evidence::prompt {

struct Reply {
  std::string text;  ///< printable lines, each with its newline
  /// To be recorded, and given to `Debugger::receive`; or, with a question, to be answered.
  std::optional<inspect::BlockRequest> wanted;
  bool quits = false;
  bool repeats = false;  ///< an empty line gives this command again
};

class Prompt {
 public:
  /// Throws InputError for a command that cannot be carried out; the debugger is then unchanged.
  Reply run(inspect::Debugger& debugger, std::string_view line);

 private:
  int values_printed_ = 0;
};

/// What to print once a recording has arrived: the focus and its line, or the comparison.
std::string announce(const inspect::Debugger& debugger, const inspect::BlockRequest& request = {});

/// "3", "3,1" or "(3,1,0)". Throws InputError.
Index3 parse_index(std::string_view text);

}  // namespace casebook::evidence::prompt
