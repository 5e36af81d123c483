#include "evidence/logs/parameters.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::size_t most_parameters = 200;

/// A few words that start with a letter. A sentence, a path or a call is no name.
bool is_parameter_name(std::string_view name) {
  const auto fits = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 || contains("_ .-[]", std::string(1, char(c)));
  };
  return !name.empty() && name.size() <= 48 && std::count(name.begin(), name.end(), ' ') <= 3 &&
         !is_digit(name.front()) && !contains("[-.", name.substr(0, 1)) &&
         std::all_of(name.begin(), name.end(), fits);
}

/// `a=1 b=2` and `a=1, shape=(2, 3)`, after an optional label. Empty unless there are two or more.
std::vector<Parameter> packed_parameters(std::string_view line) {
  std::vector<Parameter> found;
  int depth = 0;
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    const char c = at < line.size() ? line[at] : ' ';
    depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
    if (at < line.size() && (depth > 0 || (c != ' ' && c != '\t'))) continue;
    std::string_view word = line.substr(begin, at - begin);
    begin = at + 1;
    if (word.ends_with(',') || word.ends_with(';')) word.remove_suffix(1);
    const std::size_t equals = word.find('=');
    if (equals == std::string_view::npos || equals + 1 == word.size() || word[equals + 1] == '=') {
      if (word == "=") return {};  // The pairs are one parameter's value.
      continue;
    }
    if (is_parameter_name(word.substr(0, equals))) {
      found.push_back({std::string(word.substr(0, equals)), std::string(word.substr(equals + 1))});
    }
  }
  if (found.size() < 2) found.clear();
  return found;
}

bool starts_with_number(std::string_view value) {
  value.remove_prefix(std::min(value.find_first_not_of("+-."), value.size()));
  return (!value.empty() && is_digit(value.front())) || value == "nan" || value == "inf";
}

/// `RuntimeError`, `loom.DeviceError`, `UserWarning`
bool names_an_exception(std::string_view word) {
  return std::ranges::any_of(
      std::array{"Error", "Exception", "Warning", "Exit", "Interrupt"},
      [&](std::string_view end) { return word.size() > end.size() && word.ends_with(end); });
}

/// `error: out of memory` and an exception are messages, though `error: 0.003` is a value.
bool is_message(std::string_view line) {
  Scanner scanner(line);
  const std::string_view label = scanner.through(": ").value_or("");
  const std::string_view text = trim(scanner.rest());
  if (label.empty() || contains(label, "=") || starts_with_number(text)) return false;
  const auto is_alarm = [](std::string_view word) {
    return contains(" error exception failed failure fatal note usage warning ",
                    " " + lower_case(word) + " ");
  };
  const std::string_view last_word = label.substr(label.rfind(' ') + 1);
  const bool has_pairs = contains(text.substr(0, text.find(' ')), "=");  // error: mean=1 most=2
  return names_an_exception(last_word) ||
         (!has_pairs && (is_alarm(label.substr(0, label.find(' '))) ||
                         (is_alarm(last_word) && contains(text, " "))));
}

/// Python quotes the program's source in a traceback, and `x = f(y)` there is no value.
class Tracebacks {
 public:
  bool holds(std::string_view line) {
    const std::size_t indent = line.find_first_not_of(" \t");
    if (contains(line, "File \"") && contains(line, "\", line ")) {
      inside_ = true;
    } else if (inside_ && (indent == 0 || indent == std::string_view::npos)) {
      inside_ = false;
      // The exception, even one such as `KeyError: 3`.
      return names_an_exception(line.substr(0, line.find(':')));
    }
    return inside_;
  }

 private:
  bool inside_ = false;
};

std::vector<Parameter> parameters_of_line(std::string_view line) {
  if (is_message(line)) return {};
  if (auto packed = packed_parameters(line); !packed.empty()) return packed;
  const std::size_t at = std::min(line.find('='), line.find(": "));
  if (at == std::string_view::npos) return {};
  const std::string_view name = trim(line.substr(0, at));
  const std::string_view value = trim(line.substr(at + 1));
  if (!is_parameter_name(name) || value.empty() || value.starts_with('=')) return {};
  return {{std::string(name), std::string(value)}};
}

std::vector<Index3> triples_in(std::string_view text) {
  std::vector<Index3> triples;
  for (std::size_t at = 0; (at = text.find('(', at)) != std::string_view::npos; ++at) {
    if (const auto triple = Scanner(text.substr(at)).triple()) triples.push_back(*triple);
  }
  return triples;
}

}  // namespace

std::vector<Parameter> read_parameters(std::string_view program_output) {
  std::vector<Parameter> parameters;
  Tracebacks tracebacks;
  while (!program_output.empty() && parameters.size() < most_parameters) {
    const std::string_view line = take_line(program_output);
    if (tracebacks.holds(line) || line.size() > 1000) continue;
    for (Parameter& parameter : parameters_of_line(trim(line))) {
      if (std::find(parameters.begin(), parameters.end(), parameter) == parameters.end()) {
        parameters.push_back(std::move(parameter));
      }
    }
  }
  return parameters;
}

std::optional<LaunchShape> printed_launch(const std::vector<Parameter>& parameters) {
  std::optional<Index3> grid;
  std::optional<Index3> block;
  for (const auto& [name, value] : parameters) {
    const std::vector<Index3> triples = triples_in(value);
    if (name == "launch" && triples.size() == 2) return LaunchShape{triples[0], triples[1]};
    if (triples.size() != 1) continue;
    if (name == "grid" || name == "gridDim" || name == "blocks") grid = triples[0];
    if (name == "block" || name == "blockDim" || name == "threads") block = triples[0];
  }
  if (!grid || !block) return std::nullopt;
  return LaunchShape{*grid, *block};
}

}  // namespace casebook::evidence
