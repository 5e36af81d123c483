#include "simulator/trace/source_names.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace casebook::simulator::trace {
namespace {

constexpr std::string_view two_lines =
    "int row = a * b + c;  // d - e\nint x = 1; int y = a + b;\n";

TEST(SourceNames, ALineNamesAValueOnlyIfItsOperatorsMatch) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "kernel.cu";
  write_file(file, two_lines);
  SourceText source;
  EXPECT_EQ(assigned_name(source, {.file = file, .line = 1}, {.operators = "+*"}), "row");
  EXPECT_EQ(assigned_name(source, {.file = file, .line = 1}, {.operators = "*"}), "");
  EXPECT_EQ(assigned_name(source, {.file = file, .line = 2}, {.operators = "+"}), "");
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
