#pragma once

#include <string_view>
#include <vector>

#include "workshop/judge/verdict.hpp"

namespace casebook::workshop {

/// Names the file in which `cases/harness/runner/test_main.cpp` reports.
inline constexpr const char* test_report_variable = "CASEBOOK_TEST_REPORT";

/// Begins each line that it prints, as against those of the code under test.
inline constexpr std::string_view test_output_mark = "[test] ";

struct TestReport {
  std::vector<TestResult> tests;  ///< every test of the program, whether it ran or not
  bool finished = false;

  static TestReport read(std::string_view text);

  std::size_t count(TestResult::Status status) const;
};

}  // namespace casebook::workshop
