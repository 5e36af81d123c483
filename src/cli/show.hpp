#pragma once

#include <optional>

#include "evidence/walkthrough/subject.hpp"

namespace casebook::cli {

struct ShowOptions {
  bool json = false;
  bool raw_log = false;     ///< --log: the tool's log in place of the pages
  std::optional<int> page;  ///< --page, from 1
};

int run_show(const evidence::Subject& subject, const ShowOptions& options);

}  // namespace casebook::cli
