#include "evidence/story/equation.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "support/text.hpp"

namespace casebook::evidence::story {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Whether the name between these two texts stands for its value: not for a member, an array, a
/// function, a type's size or an address.
bool stands_for_value(std::string_view before, std::string_view after) {
  if (!before.empty() && is_word_letter(before.back())) return false;
  if (!after.empty() && is_word_letter(after.front())) return false;
  const bool takes_address =
      before.ends_with('&') && !before.ends_with("&&") && !before.ends_with("& ");
  if (takes_address) return false;
  for (const std::string_view lead : {".", "->", "::", "sizeof(", "sizeof "}) {
    if (before.ends_with(lead)) return false;
  }
  return std::ranges::none_of(std::array{".", "->", "::", "[", "("},
                              [&](const char* tail) { return after.starts_with(tail); });
}

bool replace_name(std::string& text, const TraceValue& operand) {
  const std::string number = text_of(operand);
  bool is_used = false;
  for (std::size_t at = 0; (at = text.find(operand.name, at)) != std::string::npos;) {
    const std::string_view before = std::string_view(text).substr(0, at);
    const std::string_view after = std::string_view(text).substr(at + operand.name.size());
    if (!stands_for_value(before, after)) {
      ++at;
      continue;
    }
    const std::string_view lead = trim(before);
    const bool is_bare = lead.empty() || contains("([,?:<>=", lead.substr(lead.size() - 1));
    const std::string put = number.starts_with('-') && !is_bare ? '(' + number + ')' : number;
    text.replace(at, operand.name.size(), put);
    at += put.size();
    is_used = true;
  }
  return is_used;
}

}  // namespace

Substitution substitute(std::string_view expression, const std::vector<TraceValue>& operands) {
  Substitution result{std::string(expression), operands};
  // A name may have two values in such an expression, or be only a part of some text.
  for (const std::string_view hazard : {"++", "--", " = ", "+=", "-=", "\"", "'"}) {
    if (contains(expression, hazard)) return result;
  }
  // `row[i]` becomes `row[3]` in one pass, and that becomes its value in the next.
  for (int pass = 0; pass < 3; ++pass) {
    std::erase_if(result.unused, [&](const TraceValue& operand) {
      return !operand.name.empty() && operand.type != ValueType::address &&
             std::ranges::count(operands, operand.name, &TraceValue::name) == 1 &&
             replace_name(result.text, operand);
    });
  }
  return result;
}

}  // namespace casebook::evidence::story
