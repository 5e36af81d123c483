#pragma once

#include <string_view>

#include "evidence/run.hpp"

namespace casebook::evidence {

bool is_banner_or_summary(std::string_view line);

/// Whether the text could be the start of a line that `RunLines` reads.
bool begins_run_line(std::string_view text);

/// Reads the tool's lines that are about the whole run: banners, summaries and notices. A log may
/// hold several processes, such as MPI ranks; their totals add up, and each must reach its summary.
class RunLines {
 public:
  explicit RunLines(Run& run) : run_(run) {}

  /// False if the line is not one of these.
  bool add(std::string_view line, bool marked);

  /// A record began, so a summary before it does not end the log.
  void add_record() { run_.complete = false; }

 private:
  Run& run_;
  int unfinished_ = 0;  ///< banners that still await a summary
};

}  // namespace casebook::evidence
