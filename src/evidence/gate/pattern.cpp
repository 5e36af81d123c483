#include "evidence/gate/pattern.hpp"

#include <fmt/format.h>

#include <regex>
#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

// The usual matcher recurses for each character, and one of CUB's names can have 50,000.
#ifdef __GLIBCXX__
constexpr auto regex_syntax = std::regex::ECMAScript | std::regex_constants::__polynomial;
#else
constexpr auto regex_syntax = std::regex::ECMAScript;
#endif

/// Compiling recurses too. Nobody writes so long a pattern, so it is a name.
constexpr std::size_t longest_expression = 2000;

}  // namespace

Pattern::Pattern(std::string text)
    : text_(std::move(text)), fits_([](std::string_view) { return false; }) {
  if (text_.size() > longest_expression || text_.find_first_of("\\^$.*+?()[]{}|") == text_.npos) {
    return;
  }
  try {
    fits_ = [expression = std::regex(text_, regex_syntax)](std::string_view name) {
      return std::regex_match(name.begin(), name.end(), expression);
    };
  } catch (const std::regex_error&) {
    if (contains(text_, "operator") || contains(text_, "lambda")) return;
    throw InputError(fmt::format("\"{}\" is no regular expression{}", ellipsize(text_, 100),
                                 text_.starts_with('*') ? ": write .* for any text" : ""));
  }
}

}  // namespace casebook::evidence
