#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "support/text.hpp"
#include "workshop/judge/grade.hpp"

namespace casebook::workshop {
namespace {

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

/// A leading apostrophe keeps "=1+1", "007" and "1-2" as text.
std::string csv_text(const std::string& raw) {
  const std::string text = printable_line(raw);
  std::string cell = is_ascii(text[0]) && std::isalpha(text[0]) == 0 ? "\"'" : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string csv_list(const std::vector<std::string>& items) {
  return items.empty() ? "" : csv_text(fmt::to_string(fmt::join(items, "; ")));
}

/// The last two cells of a row.
std::string csv_remarks(const Grades& grades, const LearnerGrades& learner) {
  std::vector<std::string> reasons;
  std::vector<std::string> solutions;
  for (std::size_t column = 0; column < learner.scores.size(); ++column) {
    const Score& score = learner.scores[column];
    const std::string name = grades.cases[column]->short_name();
    if (score.verdict != Verdict::pass && !score.is_missing()) {
      reasons.push_back(fmt::format("{}: {}", name, ellipsize(score.reason, 500)));
    }
    if (score.solution == SolutionRead::first) solutions.push_back(name);
    if (score.solution == SolutionRead::at_some_time) solutions.push_back(name + " (perhaps)");
  }
  return fmt::format("{},{}", csv_list(reasons), csv_list(solutions));
}

void set_text(pugi::xml_node node, const char* attribute, const std::string& text) {
  node.append_attribute(attribute) = printable_line(text).c_str();
}

}  // namespace

std::string grades_as_csv(const Grades& grades) {
  std::string csv = "learner,passed";
  for (const Case* exercise : grades.cases) csv += "," + csv_text(exercise->name);
  csv += ",reasons,read_solution_first\r\n";
  for (const LearnerGrades& learner : grades.learners) {
    csv += fmt::format("{},{}", csv_text(learner.name), learner.count(Verdict::pass));
    for (const Score& score : learner.scores) csv.append(",").append(score.word());
    csv += fmt::format(",{}\r\n", csv_remarks(grades, learner));
  }
  // Excel reads UTF-8 only after a byte-order mark.
  return std::all_of(csv.begin(), csv.end(), is_ascii) ? csv : "\xEF\xBB\xBF" + csv;
}

std::string grades_as_junit(const Grades& grades) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  for (const LearnerGrades& learner : grades.learners) {
    pugi::xml_node suite = suites.append_child("testsuite");
    set_text(suite, "name", learner.name);
    suite.append_attribute("tests") = learner.scores.size();
    suite.append_attribute("failures") = learner.count(Verdict::fail);
    suite.append_attribute("errors") =
        learner.count(Verdict::not_judged) +
        static_cast<std::size_t>(std::ranges::count_if(learner.scores, &Score::is_unreadable));
    suite.append_attribute("skipped") = learner.count_missing();
    for (std::size_t column = 0; column < learner.scores.size(); ++column) {
      const Score& score = learner.scores[column];
      pugi::xml_node test = suite.append_child("testcase");
      set_text(test, "classname", learner.name);
      set_text(test, "name", grades.cases[column]->name);
      if (score.verdict != Verdict::pass) {
        const char* outcome = score.is_missing()               ? "skipped"
                              : score.verdict == Verdict::fail ? "failure"
                                                               : "error";
        const pugi::xml_node node = test.append_child(outcome);
        set_text(node, "message", score.reason);
        if (score.is_unreadable) set_text(node, "type", "unreadable");
      }
      if (const std::string remark(score.solution_remark()); !remark.empty()) {
        test.append_child("system-out").text() = remark.c_str();
      }
    }
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace casebook::workshop
