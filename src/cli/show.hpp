#pragma once

#include <optional>

#include "cli/shared/gate_flags.hpp"
#include "evidence/walkthrough/subject.hpp"

namespace casebook::cli {

struct ShowOptions {
  bool json = false;
  bool raw_log = false;     ///< --log: the tool's log in place of the pages
  std::optional<int> page;  ///< --page, from 1
  GateFlags gate;
};

int run_show(evidence::Subject subject, const ShowOptions& options);

}  // namespace casebook::cli
