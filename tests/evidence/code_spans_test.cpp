#include "evidence/walkthrough/code_spans.hpp"

#include <random>
#include <set>

#include "evidence/samples.hpp"

namespace casebook::evidence {
namespace {

constexpr std::string_view kernel_text = R"(#define WIDTH 32
constexpr int kUnused = 1;
__device__ int other(int row) {
  int base = row;
  return base;
}
template <typename T>
__global__ void fill(T* out,  // where
                     int rows) {
  __shared__ T* table;
  int base = 0;
  const int spare = base == 3;
  if (rows > 1) {
    base += rows;
  }
  for (int row = 0;
       row < rows; ++row) {
    out[base + row * WIDTH] =
        *table;
  }
  base = 7;
}
)";

TEST(CodeSpans, AStatementOrHeadingThatSpansLinesIsOne) {
  const std::vector<LineSpan> spans = statement_spans(highlight(kernel_text));
  EXPECT_EQ(spans[0], (LineSpan{1, 1}));
  EXPECT_EQ(spans[7], (LineSpan{7, 9}));
  EXPECT_EQ(spans[15], (LineSpan{16, 17}));
  EXPECT_EQ(spans[18], (LineSpan{18, 19}));
  EXPECT_EQ(spans[19], (LineSpan{20, 20}));
}

TEST(CodeSpans, ALineNeedsItsHeadingsAndWhatDefinesItsNames) {
  std::set<int> lines;
  for (const LineSpan span : spans_needed_by(highlight(kernel_text), std::vector{19})) {
    for (int line = span.first; line <= span.last; ++line) lines.insert(line);
  }
  EXPECT_THAT(lines, ElementsAre(1, 7, 8, 9, 10, 11, 14, 16, 17, 18, 19));
}

TEST(CodeSpans, AnyTextGivesSpansThatHoldTheirLines) {
  const std::array parts{"(", ")", "{",  "}",  ";",   "\n", "\n", "x",
                         " ", "=", "/*", "*/", "#if", "\\", "\"", "é"};
  std::mt19937 random(5);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (auto count = random() % 120; count > 0; --count) text += parts[random() % parts.size()];
    const std::vector<CodeLine> code = highlight(text);
    const std::vector<LineSpan> spans = statement_spans(code);
    const LineSpan file{1, static_cast<int>(code.size())};
    for (int line = 1; line <= file.last; ++line) {
      ASSERT_TRUE(spans[line - 1].holds(line)) << text;
      for (const LineSpan span : spans_needed_by(code, std::vector{line})) {
        ASSERT_TRUE(file.holds(span.first) && file.holds(span.last)) << text;
      }
    }
  }
}

}  // namespace
}  // namespace casebook::evidence
