#include "simulator/runtime/launch_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <vector>

#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "simulator/machine/function.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

std::string without_unnamed_scopes(std::string_view name) {
  std::string result(name);
  for (const std::string_view scope : {"(anonymous namespace)::", "<unnamed>::"}) {
    for (std::size_t at = 0; (at = result.find(scope)) != std::string::npos;) {
      result.erase(at, scope.size());
    }
  }
  return result;
}

/// The words of the template arguments, in a form that both spellings share: the sanitizer prints
/// `<const int, (unsigned int)4, (bool)1>` for the demangler's `<int const, 4u, true>`.
std::vector<std::string> template_words(std::string_view name) {
  std::vector<std::string> words;
  std::string word;
  int angles = 0;
  int parentheses = 0;
  for (const char c : name.substr(std::min(name.find_first_of("<("), name.size()))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      if (parentheses == 0) word += c;
      continue;
    }
    if (word == "true" || word == "false") word = word == "true" ? "1" : "0";
    if (!word.empty() && word != "const") {
      const bool is_number = std::isdigit(static_cast<unsigned char>(word.front())) != 0;
      words.push_back(is_number ? word.substr(0, word.find_first_of("ul")) : word);
    }
    word.clear();
    parentheses += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    angles += static_cast<int>(c == '<') - static_cast<int>(c == '>');
    if (angles == 0) break;
  }
  return words;
}

}  // namespace

bool names_kernel(std::string_view wanted, std::string_view kernel) {
  const std::string asked = without_unnamed_scopes(wanted);
  const std::string actual = without_unnamed_scopes(kernel);
  if (!("::" + evidence::qualified_name(actual))
           .ends_with("::" + evidence::qualified_name(asked))) {
    return false;
  }
  const std::vector<std::string> arguments = template_words(asked);
  return arguments.empty() || arguments == template_words(actual);
}

std::optional<std::string> LaunchFilter::apply(Launch& launch) {
  if (!kernel_.empty() && kernel_ != launch.kernel->symbol &&
      !names_kernel(kernel_, launch.kernel->name())) {
    return std::nullopt;
  }
  const Index3& grid = launch.shape.grid;
  seen_grid_ = grid;
  if (!block_ || !std::equal(block_->begin(), block_->end(), grid.begin(), std::less{})) {
    return std::nullopt;
  }
  saw_block_ = true;
  if (grid == Index3{1, 1, 1}) return std::nullopt;
  launch.only_block = block_;
  return fmt::format("Only block {} of {} ran, in a grid of {}.", evidence::format_index(*block_),
                     evidence::qualified_name(without_unnamed_scopes(launch.kernel->name())),
                     evidence::format_index(grid));
}

std::optional<std::string> LaunchFilter::unmet_request() const {
  const std::string name = printable_line(kernel_);
  if (!kernel_.empty() && !seen_grid_) {
    return fmt::format("kernel '{}', which the program never launched", name);
  }
  if (block_ && !saw_block_) {
    return fmt::format(
        "block {}, which no launch{} had{}", evidence::format_index(*block_),
        name.empty() ? "" : " of '" + name + "'",
        seen_grid_ ? ": the last grid was " + evidence::format_index(*seen_grid_) : "");
  }
  return std::nullopt;
}

}  // namespace casebook::simulator
