#include "workshop/class/attempt_deed.hpp"

#include "support/error.hpp"
#include "workshop/judge/known_failures.hpp"

namespace casebook::workshop {

Deed attempt_deed(const Case& exercise, const CheckResult& result) {
  Deed deed{.kind = Deed::Kind::attempt,
            .case_name = exercise.name,
            .verdict = result.verdict,
            .reason = result.reason,
            .problem = result.first_problem(),
            .has_compiler_errors = !result.compiler_errors.empty()};
  if (deed.problem == deed.reason) deed.problem.clear();
  try {
    deed.is_untouched = is_untouched(exercise, result.attempt);
    if (const auto fix = matching_wrong_fix(exercise, result)) deed.tempting_fix = fix->name;
  } catch (const InputError&) {
    return deed;  // A damaged solution must not cost the record. `verify` reports it.
  }
  return deed;
}

}  // namespace casebook::workshop
