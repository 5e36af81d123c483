#include "evidence/cause_claim.hpp"

#include <fmt/format.h>

#include <array>

namespace casebook::evidence {
namespace {

struct RoleWords {
  std::string_view name;
  std::string_view answer;
  std::string_view advice;
};

constexpr std::array<RoleWords, 4> role_words{{
    {"cause", "is the cause", "Now fix it, and check the fix."},
    {"related", "is related to the cause, but is not the mistake itself",
     "Ask what this line counts on, and what counts on it."},
    {"symptom", "is only where the failure showed",
     "Work back from it: what had to be true for it to be safe, and who should have seen to that?"},
    {"elsewhere", "has no part in the failure: the cause is elsewhere",
     "Go back to the evidence, and ask which lines could have produced its numbers."},
}};

const RoleWords& words_for(LineRole role) { return role_words.at(static_cast<std::size_t>(role)); }

}  // namespace

std::string_view name_of(LineRole role) { return words_for(role).name; }

std::optional<LineRole> line_role_named(std::string_view name) {
  for (std::size_t index = 0; index < role_words.size(); ++index) {
    if (role_words[index].name == name) return static_cast<LineRole>(index);
  }
  return std::nullopt;
}

std::string line_of(const CauseClaim& claim) {
  return std::to_string(claim.line) + (claim.file.empty() ? "" : " of " + claim.file);
}

std::string answer_to(const CauseClaim& claim) {
  return fmt::format("Line {} {}.", line_of(claim),
                     claim.role ? words_for(*claim.role).answer
                                : "cannot be judged: this case does not say where its cause is");
}

std::string_view advice_after(const CauseClaim& claim) {
  return claim.role ? words_for(*claim.role).advice
                    : "Compare it with the author's explanation, once you have solved the case.";
}

}  // namespace casebook::evidence
