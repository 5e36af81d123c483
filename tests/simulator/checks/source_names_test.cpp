#include "simulator/trace/source_names.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace casebook::simulator::trace {
namespace {

constexpr std::string_view two_lines =
    "int row = a * b + c;  // d - e\nint x = 1; int y = a + b;\n";

evidence::facts::Assignment assignment_in(std::string_view text, int line = 1) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "kernel.cu";
  write_file(file, text);
  SourceText source;
  return assignment_on(source, {.file = file, .line = line})
      .value_or(evidence::facts::Assignment{});
}

TEST(SourceNames, ALineIsAnAssignmentOnlyIfItHoldsNothingElse) {
  EXPECT_EQ(assignment_in(two_lines, 1).variable, "row");
  EXPECT_EQ(assignment_in(two_lines, 2).variable, "");
}

TEST(SourceNames, CommentsAndLiteralsHoldNoOperators) {
  using enum evidence::facts::Operation;
  EXPECT_EQ(assignment_in(two_lines).operators, (std::vector{multiply, add}));
  EXPECT_EQ(assignment_in("\tbin += x * 1e-3f /* - y */;\r\n").operators,
            (std::vector{multiply, add}));
  EXPECT_EQ(assignment_in("int key = f(';') << p->shift;").operators, std::vector{shift_left});
}

TEST(SourceNames, ACachedObjectFindsItsSourceInTheWorkingDirectory) {
  const TemporaryFolder folder;
  write_file(folder.path() / "kernel.cu", two_lines);
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  EXPECT_FALSE(SourceText().file(folder.path() / "gone/kernel.cu").empty());
  std::filesystem::current_path(before);
}

}  // namespace
}  // namespace casebook::simulator::trace
