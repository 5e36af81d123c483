#include "workshop/course/repro_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <span>

#include "evidence/cpp_lexer.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

using Tokens = std::vector<std::string_view>;

Tokens tokens_of(std::string_view source) {
  using Kind = evidence::Lexeme::Kind;
  Tokens tokens;
  evidence::CppLexer lexer;
  for (const std::string_view line : split_lines(source)) {
    for (const evidence::Lexeme& lexeme : lexer.split(line)) {
      if (lexeme.kind != Kind::space && lexeme.kind != Kind::comment) tokens.push_back(lexeme.text);
    }
  }
  return tokens;
}

bool is_whole_number(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end();
}

/// From the last `variable = 1'000;` among the tokens.
std::string first_value_of(std::string_view variable, std::span<const std::string_view> tokens) {
  const Tokens assignment = {variable, "="};
  auto token = std::find_end(tokens.begin(), tokens.end(), assignment.begin(), assignment.end());
  if (token == tokens.end()) return "";
  std::string value;
  for (token += 2; token != tokens.end() && *token != ";"; ++token) value += *token;
  std::erase(value, '\'');
  return is_whole_number(value) ? value : "";
}

std::string_view name_in(std::string_view word) { return word.substr(0, word.find('=')); }

void take_value(const std::vector<std::string>& words, const std::string& name,
                std::string& value) {
  for (const std::string& word : words) {
    if (word.starts_with(name + "=")) value = word.substr(name.size() + 1);
  }
}

std::string what_it_takes(const Case& exercise) {
  std::string listed;
  for (const ReproParameter& parameter : repro_parameters(exercise)) {
    listed += fmt::format(" {}={}", parameter.name,
                          parameter.reported.empty() ? "N" : parameter.reported);
  }
  return fmt::format("{} takes{}", exercise.short_name(), listed.empty() ? " none" : listed);
}

}  // namespace

std::vector<ReproParameter> parameters_in(std::string_view repro_source) {
  const Tokens tokens = tokens_of(repro_source);
  const auto call = std::find(tokens.begin(), tokens.end(), "run_repro");
  std::vector<ReproParameter> parameters;
  // Each is written {"name", &variable...}.
  for (auto at = call; tokens.end() - at > 4; ++at) {
    if (at[0] != "{" || !at[1].starts_with('"') || at[2] != "," || at[3] != "&") continue;
    const std::string value = first_value_of(at[4], {tokens.begin(), call});
    parameters.push_back({std::string(at[1].substr(1, at[1].size() - 2)), value, value});
  }
  return parameters;
}

std::vector<ReproParameter> repro_parameters(const Case& exercise) {
  std::vector<ReproParameter> parameters = parameters_in(read_file(exercise.repro_file()));
  for (ReproParameter& parameter : parameters) {
    take_value(exercise.repro.args, parameter.name, parameter.reported);
    take_value(exercise.repro.cpu_args, parameter.name, parameter.simulated);
  }
  return parameters;
}

void check_repro_arguments(const Case& exercise, const std::vector<std::string>& words) {
  const std::string source = read_file(exercise.repro_file());
  const std::vector<ReproParameter> parameters = parameters_in(source);
  std::set<std::string_view> seen;
  for (const std::string& word : words) {
    const std::string_view name = name_in(word);
    if (name.empty() || name == word) {
      throw InputError(fmt::format("'{}' is not name=value. {}", word, what_it_takes(exercise)));
    }
    if (!seen.insert(name).second) throw InputError(fmt::format("{} is given twice", name));
    const bool is_known = std::ranges::count(parameters, name, &ReproParameter::name) != 0;
    if (is_known && !is_whole_number(std::string_view(word).substr(name.size() + 1))) {
      throw InputError(fmt::format("'{}': {} takes a whole number, in digits alone", word, name));
    }
    // A repro that reads its arguments in a way of its own must judge them itself.
    if (!is_known && contains(source, "run_repro") &&
        !contains(source, fmt::format("{{\"{}\"", name))) {
      throw InputError(fmt::format("there is no parameter {}. {}", name, what_it_takes(exercise)));
    }
  }
}

std::vector<std::string> repro_arguments(const Case& exercise, evidence::Backend backend,
                                         const std::vector<std::string>& changes) {
  std::vector<std::string> words =
      backend == evidence::Backend::gpu ? exercise.repro.args : exercise.repro.cpu_args;
  for (const std::string& change : changes) {
    std::erase_if(words, [&](const std::string& word) { return name_in(word) == name_in(change); });
  }
  words.insert(words.end(), changes.begin(), changes.end());
  return words;
}

}  // namespace casebook::workshop
