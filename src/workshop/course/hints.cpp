#include "workshop/course/hints.hpp"

#include "evidence/walkthrough/walkthrough.hpp"
#include "support/error.hpp"

namespace casebook::workshop {

std::vector<std::string> hints_of(const Case& exercise) {
  std::vector<std::string> hints = exercise.hints;
  try {
    const evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
    if (const auto origin = evidence::origin_hint(pack)) hints.push_back(*origin);
  } catch (const InputError&) {
    // The author's hints need no pack. Showing the evidence reports what is wrong with it.
    return hints;
  }
  return hints;
}

}  // namespace casebook::workshop
