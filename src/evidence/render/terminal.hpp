#pragma once

#include <cstddef>
#include <string>

#include "evidence/pages/compose.hpp"
#include "support/terminal.hpp"

namespace casebook::evidence {

struct TerminalOptions {
  Palette palette;
  std::size_t width = 100;
};

std::string render_terminal(const Booklet& booklet, const TerminalOptions& options);

}  // namespace casebook::evidence
