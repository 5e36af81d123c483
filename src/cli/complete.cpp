#include "cli/complete.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <sstream>

#include "cli/shared/context.hpp"
#include "cli/shared/exit_code.hpp"
#include "support/text.hpp"
#include "workshop/course/lessons.hpp"
#include "workshop/course/repro_parameters.hpp"
#include "workshop/system/process.hpp"

namespace casebook::cli {
namespace {

using Candidates = std::set<std::string>;

/// The words of a text that hold only what a flag or a choice can.
Candidates plain_words_in(std::string text) {
  std::replace_if(
      text.begin(), text.end(),
      [](char letter) { return letter != '-' && (letter < 'a' || letter > 'z'); }, ' ');
  std::istringstream stream(text);
  Candidates words;
  for (std::string word; stream >> word;) words.insert(word);
  return words;
}

Candidates case_names() {
  Candidates names;
  for (const workshop::Case& exercise : Context().catalogue.cases) names.insert(exercise.name);
  return names;
}

Candidates lesson_names() {
  const Context context;
  Candidates names;
  for (const workshop::Lesson& lesson : read_lessons(context.catalogue)) names.insert(lesson.name);
  return names;
}

/// Those of the case that one of the words names; none if no word does.
std::optional<Candidates> parameter_names(std::span<const std::string> words,
                                          const Vocabulary::mapped_type& options) {
  const auto is_a_flag = [&](const std::string& word) {
    return options.contains(word) && options.at(word).empty();
  };
  const Context context;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_a_value = i > 0 && words[i - 1].starts_with('-') && !is_a_flag(words[i - 1]);
    const workshop::Case* exercise = is_a_value ? nullptr : context.catalogue.match(words[i]);
    if (exercise == nullptr) continue;
    Candidates names;
    for (const auto& parameter : repro_parameters(*exercise)) names.insert(parameter.name + "=");
    return names;
  }
  return std::nullopt;
}

Candidates candidates_for(Vocabulary& vocabulary, const std::vector<std::string>& before,
                          const std::string& partial) {
  const auto named =
      std::find_first_of(before.begin(), before.end(), vocabulary.begin(), vocabulary.end(),
                         [](auto& word, auto& entry) { return word == entry.first; });
  const std::string command = named == before.end() ? "" : *named;
  std::map<std::string, std::string>& options = vocabulary[command];
  if (std::count(before.begin(), before.end(), "--") != 0) return {};

  // The viewer reads its own options. These are the ones that take a choice.
  if (command == "view") {
    options["--tool"] = vocabulary["show"]["--tool"];
    options["--on"] = vocabulary["check"]["--on"];
    options["--theme"] = "light|dark";
  }
  if (!before.empty() && before.back().starts_with('-')) {
    const auto option = options.find(before.back());
    if (option == options.end()) return {};
    if (option->second.starts_with("CASE")) return case_names();
    if (!option->second.empty()) return plain_words_in(option->second);
  }
  if (partial.starts_with('-') && command == "view") {
    const workshop::Command help{.arguments = {workshop::Installation::locate().viewer, "--help"}};
    return plain_words_in(workshop::run_process(help).output);
  }
  Candidates found;
  if (partial.starts_with('-')) {
    for (const auto& option : options) found.insert(option.first);
  } else if (command.empty()) {
    for (const auto& entry : vocabulary) found.insert(entry.first);
  } else if (options.contains("MODULE")) {
    found = lesson_names();
  } else if (options.contains("CASE") || options.contains("TARGET") || command == "view") {
    const bool takes_parameters = command == "run" || command == "inspect";
    const auto names =
        takes_parameters ? parameter_names({named + 1, before.end()}, options) : std::nullopt;
    found = names ? *names : case_names();
    if (command == "show" || command == "view" || command == "export") {
      for (const auto& transcript : transcripts_of(Context().catalogue))
        found.insert(transcript.name);
    }
  }
  return found;
}

}  // namespace

int run_complete(Vocabulary vocabulary, std::vector<std::string> words) {
  if (words.empty()) words.emplace_back();
  const std::string partial = words.back();
  words.pop_back();
  try {
    for (const std::string& word : candidates_for(vocabulary, words, partial)) {
      if (!word.empty() && word.starts_with(partial)) fmt::print("{}\n", printable_line(word));
    }
  } catch (const std::runtime_error&) {
    return exit_code::done;  // A message would garble the line being typed.
  }
  return exit_code::done;
}

}  // namespace casebook::cli
