#pragma once

#include <optional>
#include <string>

#include "evidence/walkthrough/walkthrough.hpp"
#include "support/terminal.hpp"

namespace casebook::evidence {

struct TerminalOptions {
  Palette palette;
  std::size_t width = 100;
  std::optional<int> page;  ///< from 1; all that the walkthrough has, if none
};

std::string render_terminal(const Walkthrough& walkthrough, const TerminalOptions& options);

}  // namespace casebook::evidence
