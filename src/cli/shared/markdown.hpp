#pragma once

#include <string_view>

namespace casebook::cli {

/// Prints a brief or a write-up, wrapped to the terminal. What a browser would fold away in
/// `<details>` is a spoiler, and is left out.
void print_markdown(std::string_view text);

}  // namespace casebook::cli
