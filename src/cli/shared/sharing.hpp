#pragma once

#include "cli/shared/context.hpp"

namespace casebook::cli {

/// Tells the learner's class what they have just done, if they are in one. A failure is a note.
void share(const Context& context);

}  // namespace casebook::cli
