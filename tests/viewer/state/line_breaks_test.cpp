#include "viewer/state/line_breaks.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/text.hpp"

namespace casebook::viewer {
namespace {

std::vector<std::string> rows_of(const std::string& line, std::size_t width) {
  std::vector<std::string> rows;
  for (const CodePiece& piece : break_code({{evidence::TokenKind::plain, line}}, width)) {
    rows.push_back(std::string(piece.indent, ' ') +
                   line.substr(piece.first, piece.end - piece.first));
  }
  return rows;
}

TEST(LineBreaks, PrefersACommaAndHangsBelowTheIndent) {
  EXPECT_EQ(rows_of("  launch(first + 1, second + 2);", 28),
            (std::vector<std::string>{"  launch(first + 1, ", "      second + 2);"}));
  EXPECT_EQ(rows_of("", 28), std::vector<std::string>{""});
}

TEST(LineBreaks, KeepsAllTextWithinTheWidthAndCharactersWhole) {
  const std::array<std::string, 6> parts = {" ", ", ", "; ", "name", "é", "→"};
  std::mt19937 random(2);
  for (int i = 0; i < 500; ++i) {
    std::string line;
    for (auto count = random() % 80; count > 0; --count) line += parts[random() % parts.size()];
    const std::size_t width = 8 + random() % 60;
    std::string joined;
    for (const CodePiece& piece : break_code({{evidence::TokenKind::plain, line}}, width)) {
      const std::string row = line.substr(piece.first, piece.end - piece.first);
      ASSERT_EQ(printable(row), row) << line;
      ASSERT_LE(piece.indent + text_width(trim(row)), width) << line;
      joined += row;
    }
    ASSERT_EQ(trim(joined), trim(line));
  }
}

TEST(LineBreaks, NeverSplitsANameThatFitsARow) {
  const std::string line = "  sum += params.product.weights[first_row*columns+blockIdx.x];";
  for (std::size_t width = 18; width < line.size(); ++width) {
    const std::vector<std::string> rows = rows_of(line, width);
    for (const char* name : {"params", "product", "weights", "first_row", "columns", "blockIdx"}) {
      EXPECT_TRUE(std::any_of(rows.begin(), rows.end(),
                              [&](const auto& row) { return contains(row, name); }))
          << name << " at " << width;
    }
  }
}

TEST(LineBreaks, GivesUpADeepIndentBeforeBreaking) {
  EXPECT_EQ(rows_of(std::string(30, ' ') + "int rows, int columns);", 40),
            std::vector{std::string(17, ' ') + "int rows, int columns);"});
}

TEST(ChangedPart, IsTheWholeWordsThatDiffer) {
  const auto changed = [](const std::string& line, const std::string& other) {
    const CodePiece part = changed_part({{{}, line}}, {{{}, other}});
    return line.substr(part.first, part.end - part.first);
  };
  EXPECT_EQ(changed("  x = rows * columns + first;", "  x = rows * count + first;"), "columns");
  EXPECT_EQ(changed("  x = wide(a) * b + c;", "  x = a * b + c;"), "wide(a)");
  EXPECT_EQ(changed("  same();", "  same();"), "");
  EXPECT_EQ(changed("  wholly(new);", ""), "");
}

}  // namespace
}  // namespace casebook::viewer
