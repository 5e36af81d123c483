// The main of every case's test. It tells Casebook what ran through a file of its own, so that
// nothing that the code under test prints, and no early exit, can pass for a result.
//
// The report has one fact a line: `test NAME` for each test of this run, and `later NAME` for each
// large one that it leaves out; then for each that runs, `begin NAME`, any `message`, `sample`,
// `remark` and `unjudged` with its TEXT, and `passed`, `failed` or `skipped`; and lastly `done`.

#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>

#include "harness/verdict.hpp"

namespace {

std::FILE* report_file = nullptr;

// Runs before the constructors of the code under test, which then cannot see the file's name.
[[gnu::constructor(101)]] void open_report() {
  if (const char* path = std::getenv("CASEBOOK_TEST_REPORT")) report_file = std::fopen(path, "we");
  unsetenv("CASEBOOK_TEST_REPORT");
}

void report(const std::string& line) {
  if (report_file == nullptr) return;
  std::fprintf(report_file, "%s\n", line.c_str());
  std::fflush(report_file);
}

std::string name_of(const testing::TestInfo& test) {
  return std::string(test.test_suite_name()) + "." + test.name();
}

// What the test's author wrote, without GoogleTest's words around it.
std::string own_words(const std::string& message) {
  if (message.rfind("Failed\n", 0) == 0) return message.substr(message.find('\n') + 1);
  if (message.rfind("C++ exception with description \"", 0) != 0) return message;
  const std::size_t start = message.find('"') + 1;
  return "failed while " + message.substr(start, message.rfind('"') - start);
}

class Reporter : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override { report("begin " + name_of(test)); }

  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    const char* status = result.Failed() ? "failed" : result.Skipped() ? "skipped" : "passed";
    std::printf("[test] %s %s\n", name_of(test).c_str(), status);
    // A loop of assertions can fail thousands of times, and the first few tell all.
    for (int part = 0; part < result.total_part_count() && part < 3; ++part) {
      std::istringstream lines(own_words(result.GetTestPartResult(part).message()).substr(0, 2000));
      for (std::string line; std::getline(lines, line);) {
        std::printf("[test]   %s\n", line.c_str());
        report("message " + line);
      }
    }
    std::fflush(stdout);
    report(status);
  }
};

}  // namespace

void harness::remark(const std::string& sentence) { report("remark " + sentence); }

void harness::cannot_judge(const std::string& sentence) { report("unjudged " + sentence); }

void harness::report_sample(const std::string& sentence) {
  std::printf("[test] sampled %s\n", sentence.c_str());
  report("sample " + sentence);
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  delete tests.listeners().Release(tests.listeners().default_result_printer());
  tests.listeners().Append(new Reporter);

  // Run by hand, with no part named, it runs them all.
  const char* const variable = std::getenv("CASEBOOK_TEST_PART");
  const std::string part = variable != nullptr ? variable : "";
  if (!part.empty()) testing::GTEST_FLAG(filter) = part == "large" ? "*.Large*" : "-*.Large*";

  // Filtered and disabled tests are listed too, so that leaving one out is never a pass.
  for (int i = 0; i < tests.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *tests.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const std::string name = name_of(*suite.GetTestInfo(j));
      const bool is_large = name.find(".Large") != std::string::npos;
      if (is_large || part != "large")
        report((is_large && part == "cheap" ? "later " : "test ") + name);
    }
  }
  const int status = RUN_ALL_TESTS();
  report("done");
  return status;
}
