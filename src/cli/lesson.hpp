#pragma once

#include "cli/shared/context.hpp"
#include "workshop/course/lessons.hpp"

namespace casebook::cli {

/// Also records that it was read.
void print_lesson(const Context& context, const workshop::Lesson& lesson);

}  // namespace casebook::cli
