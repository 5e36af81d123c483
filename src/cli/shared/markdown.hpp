#pragma once

#include <span>

#include "support/markdown.hpp"

namespace casebook::cli {

/// Prints a brief or a write-up for reading in a terminal. It leaves out <details>, which spoil.
void print_markdown(std::span<const markdown::Block> blocks);

}  // namespace casebook::cli
