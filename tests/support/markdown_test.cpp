#include "support/markdown.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "support/markdown_table.hpp"

namespace casebook::markdown {
namespace {

using ::testing::ElementsAre;

std::vector<std::pair<Span::Kind, std::string_view>> spans_of(std::string_view line) {
  std::vector<std::pair<Span::Kind, std::string_view>> found;
  for (const Span& span : read_spans(line)) found.emplace_back(span.kind, span.text);
  return found;
}

TEST(Markdown, ReadsEachKindOfBlock) {
  using enum Block::Kind;
  EXPECT_THAT(
      read_blocks("\n## Task\r\n\r\nOne\r\n    two.\n- a\n  b\n12. c\n\n```sh\n# no "
                  "heading\n\n```\n| x |\n| y |\n\n    kept\n"),
      ElementsAre(Block{heading, "##", "Task"}, Block{paragraph, "", "One two.", true},
                  Block{item, "- ", "a b"}, Block{item, "12. ", "c"},
                  Block{code, "sh", "# no heading\n\n", true},
                  Block{verbatim, "", "| x |\n| y |\n"}, Block{verbatim, "", "    kept\n", true}));
}

TEST(Markdown, ASpoilerIsOneBlockEvenIfItIsNeverClosed) {
  using enum Block::Kind;
  EXPECT_THAT(read_blocks("Fix it.\n<details>\n\n# It wraps\n</details>\nOn.\n<details>\nMore"),
              ElementsAre(Block{paragraph, "", "Fix it."},
                          Block{details, "", "<details>\n\n# It wraps\n</details>\n"},
                          Block{paragraph, "", "On."}, Block{details, "", "<details>\nMore\n"}));
}

TEST(Markdown, ReadsCodeEmphasisAndLinksButNotProductsOrIndices) {
  using enum Span::Kind;
  using ::testing::Pair;
  EXPECT_THAT(spans_of("`*p*` is *not* [it](https://a.example)"),
              ElementsAre(Pair(code, "*p*"), Pair(plain, " is "), Pair(emphasis, "not"),
                          Pair(plain, " "), Pair(link, "it")));
  for (const std::string_view line : {"a * b * c", "a*b*c", "table[i](x)", "one ` tick"}) {
    EXPECT_THAT(spans_of(line), ElementsAre(Pair(plain, line)));
  }
}

TEST(Markdown, SpansLoseNothing) {
  constexpr std::string_view pieces[] = {"`", "*", "[", "](http", ")", " ", "word"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string line;
    for (int piece = 0; piece < 12; ++piece) line += pieces[random() % std::size(pieces)];
    std::string joined;
    for (const Span& span : read_spans(line)) joined += span.written;
    ASSERT_EQ(joined, line);
  }
}

TEST(Markdown, TwoAsterisksStressWordsButLeavePointersAlone) {
  EXPECT_EQ(markdown::read_spans("**Read** it").front().text, "Read");
  EXPECT_EQ(markdown::read_spans("char **argv, int **p and a ** b ** c").size(), 1U);
}

TEST(Markdown, ATableNarrowsItsWidestColumnAndBreaksNoWord) {
  const auto table =
      markdown::Table::read("| a | b |\n|---|---|\n| memcheck | one two three |\n| x |\n");
  EXPECT_EQ(table.rows.back(), (std::vector<std::string>{"x", ""}));
  EXPECT_EQ(table.widths_within(18), (std::vector<std::size_t>{8, 10}));
  EXPECT_EQ(table.widths_within(3), (std::vector<std::size_t>{8, 5}));
}

}  // namespace
}  // namespace casebook::markdown
