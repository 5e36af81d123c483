#pragma once

#include "workshop/class/journal.hpp"
#include "workshop/course/case.hpp"
#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// A check of the learner's own copy, as their journal keeps it.
Deed attempt_deed(const Case& exercise, const CheckResult& result);

}  // namespace casebook::workshop
