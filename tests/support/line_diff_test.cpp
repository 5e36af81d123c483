#include "support/line_diff.hpp"

#include <gtest/gtest.h>

#include <random>
#include <string>

#include "support/patch.hpp"
#include "support/text.hpp"

namespace casebook {
namespace {

TEST(LineDiff, FindsAFewChangesAmongManyLines) {
  std::mt19937 random(1);
  std::string before;
  std::string after;
  std::size_t kept = 0;
  for (int line = 0; line < 6000; ++line) {
    const std::string text = line % 3 == 0 ? "}\n" : std::to_string(line) + '\n';
    const bool changes = random() % 100 == 0;
    before += text;
    after += changes ? "new\nlines\n" : text;
    kept += changes ? 0 : 1;
  }
  const auto left = split_lines(before);
  const auto right = split_lines(after);
  const std::vector<LinePair> pairs = common_lines(left, right);
  EXPECT_EQ(pairs.size(), kept);
  for (std::size_t at = 0; at < pairs.size(); ++at) {
    ASSERT_EQ(left.at(pairs[at].first), right.at(pairs[at].second));
    ASSERT_TRUE(at == 0 ||
                (pairs[at - 1].first < pairs[at].first && pairs[at - 1].second < pairs[at].second));
  }
}

TEST(FilePatches, AreReadFromAMailOfGits) {
  const std::vector<FilePatch> files = read_file_patches(
      "Subject: [PATCH] Fix\r\n\r\n- a list\r\n---\r\n k.cu | 2 +-\r\n\r\n"
      "diff --git a/src/k.cu b/src/k.cu\r\n--- a/src/k.cu\r\n+++ b/src/k.cu\r\n"
      "@@ -4,2 +5 @@\r\n--- i;\r\n-a\r\n+b\r\n"
      "diff --git a/n.h b/n.h\r\n--- /dev/null\r\n+++ b/n.h\t2026-01-01\r\n@@ -0,0 +1 @@\r\n+c\r\n"
      "-- \r\n2.39.5\r\n");
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(files[0].file, "src/k.cu");
  EXPECT_EQ(files[0].patch.hunks.at(0).first_new_line, 5);
  EXPECT_EQ(apply_patch(files[0].patch, "-- i;\na\n", "k.cu"), "b\n");
  EXPECT_EQ(files[1].file, "n.h");
  EXPECT_EQ(apply_patch(files[1].patch, "", "n.h"), "c\n");
  EXPECT_TRUE(read_file_patches("int main() {}\n").empty());
}

}  // namespace
}  // namespace casebook
