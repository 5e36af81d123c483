#pragma once

#include "evidence/inspect/why.hpp"

namespace casebook::cli {

void print_story(const evidence::inspect::Story& story);

}  // namespace casebook::cli
