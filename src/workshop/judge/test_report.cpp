#include "workshop/judge/test_report.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace casebook::workshop {
namespace {

void add_once(std::vector<std::string>& sentences, const std::string& sentence) {
  if (std::count(sentences.begin(), sentences.end(), sentence) == 0) sentences.push_back(sentence);
}

}  // namespace

TestReport TestReport::read(std::string_view text) {
  using Status = TestResult::Status;
  TestReport report;
  TestResult unlisted;
  TestResult* current = &unlisted;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view word = line.substr(0, line.find(' '));
    const std::string_view rest = line.substr(std::min(word.size() + 1, line.size()));
    if (word == "test") {
      report.tests.push_back({.name = std::string(rest)});
      current = &unlisted;
    } else if (word == "begin") {
      const auto found = std::find_if(report.tests.begin(), report.tests.end(),
                                      [&](const TestResult& test) { return test.name == rest; });
      current = found == report.tests.end() ? &unlisted : &*found;
      // A test that is repeated cannot undo its failure.
      if (current->status == Status::failed) current = &unlisted;
      current->status = Status::unfinished;
    } else if (word == "message") {
      current->message.append(current->message.empty() ? "" : "\n").append(rest);
    } else if (word == "later") {
      report.left_for_later.emplace_back(rest);
    } else if (word == "sample" || word == "remark") {
      add_once(word == "sample" ? report.samples : report.remarks, std::string(rest));
    } else if (word == "unjudged") {
      report.unjudged = rest;
    } else if (word == "done") {
      report.finished = true;
    } else {
      current->status = word == "passed"   ? Status::passed
                        : word == "failed" ? Status::failed
                                           : Status::not_run;
    }
  }
  return report;
}

void TestReport::add_remarks(const std::vector<std::string>& more) {
  for (const std::string& remark : more) add_once(remarks, remark);
}

void TestReport::continue_with(TestReport later) {
  for (const std::string& name : std::exchange(left_for_later, {})) {
    const auto found = std::find_if(later.tests.begin(), later.tests.end(),
                                    [&](const TestResult& test) { return test.name == name; });
    tests.push_back(found != later.tests.end() ? *found : TestResult{name});
  }
  for (const std::string& sample : later.samples) add_once(samples, sample);
  add_remarks(later.remarks);
  unjudged = std::move(later.unjudged);
  finished = later.finished;
}

std::size_t TestReport::count(TestResult::Status status) const {
  return std::count_if(tests.begin(), tests.end(),
                       [status](const TestResult& test) { return test.status == status; });
}

}  // namespace casebook::workshop
