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

/// Your Attempt as `check` prints it: its ruling stands in for its title.
std::string render_verdict(ComposedPage page, std::span<const SourceView> sources,
                           const TerminalOptions& options);

}  // namespace casebook::evidence
