#include "support/toml_text.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/toml_table.hpp"

namespace casebook {
namespace {

constexpr std::string_view awkward_toml = R"(# opening
title = 'a # b'  # beside
"explanation" = """
[[step]]
# no comment \""" "" """

# above one
[[ step ]] # header
values = [ "]", # within
  "b" ]

# loose

[[step]]
text = '''x''''
)";

TEST(TomlText, GivesBackWhatItReadAndFindsOnlyTrueHeaders) {
  const TomlText toml(awkward_toml);
  EXPECT_EQ(toml.text(), awkward_toml);
  EXPECT_EQ(toml.tables("step").size(), 2);
}

TEST(TomlText, ChangesJustTheValue) {
  TomlText toml(awkward_toml);
  toml.set(TomlText::top, "title", "\"new\"");
  std::string expected(awkward_toml);
  EXPECT_EQ(toml.text(), expected.replace(expected.find("'a # b'"), 7, "\"new\""));
}

TEST(TomlText, KeepsTheCommentsOfWhatItRemovesAndMoves) {
  TomlText toml(awkward_toml);
  toml.erase(TomlText::top, "title");
  toml.erase(TomlText::top, "explanation");
  toml.swap(1, 2);
  toml.remove(2);
  EXPECT_EQ(toml.text(),
            "# opening\n# beside\n\n[[step]]\ntext = '''x''''\n\n# loose\n\n"
            "# above one\n# header\n# within\n");
}

TEST(TomlText, AKeyOfTheTopStaysAboveTheTablesAndLineEndsStayAlike) {
  TomlText toml("[[note]]\r\nline = 1");
  toml.set(TomlText::top, "a", toml_string("x\ny"));
  toml.set(toml.add_last("note"), "line", "2");
  EXPECT_EQ(
      toml.text(),
      "a = \"\"\"\r\nx\r\ny\"\"\"\r\n\r\n[[note]]\r\nline = 1\r\n\r\n[[note]]\r\nline = 2\r\n");
}

TEST(TomlText, AnyTextSurvivesAsAString) {
  constexpr std::string_view letters = "\"\"\"\\\n\r\t '#a[\x01\x7f";
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (auto count = random() % 9; count > 0; --count) text += letters[random() % letters.size()];
    TomlText toml("a = " + toml_string(text) + "\nb = " + toml_array({&text, 1}) + "\n");
    toml.set(TomlText::top, "c", "1");
    const TomlTable table = TomlTable::parse(toml.text(), "t.toml");
    EXPECT_EQ(table.string("a"), text);
    EXPECT_EQ(table.strings("b").at(0), text);
    EXPECT_EQ(table.integer("c"), 1);
  }
}

}  // namespace
}  // namespace casebook
