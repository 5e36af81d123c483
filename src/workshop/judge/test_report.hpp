#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// Names the file in which `cases/harness/runner/test_main.cpp` reports.
inline constexpr const char* test_report_variable = "CASEBOOK_TEST_REPORT";

/// Tells it which tests to run: `cheap` or `large`.
inline constexpr const char* test_part_variable = "CASEBOOK_TEST_PART";

/// Begins each line that it prints, as against those of the code under test.
inline constexpr std::string_view test_output_mark = "[test] ";

struct TestReport {
  std::vector<TestResult> tests;            ///< every test of the part, whether it ran or not
  std::vector<std::string> left_for_later;  ///< the large tests, after a run of the cheap ones
  std::vector<std::string> samples;
  std::vector<std::string> remarks;
  std::string unjudged;  ///< why a test could not judge the code; else empty
  bool finished = false;

  static TestReport read(std::string_view text);

  /// Leaves out those that it has.
  void add_remarks(const std::vector<std::string>& more);
  /// Adds the report of the tests that were left for later. One that it lacks counts as not run.
  void continue_with(TestReport later);

  std::size_t count(TestResult::Status status) const;
};

}  // namespace casebook::workshop
