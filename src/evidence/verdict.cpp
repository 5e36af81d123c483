#include "evidence/verdict.hpp"

#include <array>

namespace casebook::evidence {

std::string_view name_of(Verdict verdict) {
  constexpr std::array names = {"pass", "fail", "not_judged"};
  return names.at(static_cast<std::size_t>(verdict));
}

}  // namespace casebook::evidence
