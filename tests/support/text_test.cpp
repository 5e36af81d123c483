#include "support/text.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace casebook {
namespace {

TEST(Text, PrintableSpellsOutWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("a\tb\r\n\x1b[2J \xc2\x9b \xe2\x80\xae \xc0\x80 caf\xc3\xa9\n"),
            "a   b\n\\x1b[2J \\u009b \\u202e \\xc0\\x80 caf\xc3\xa9\n");
  EXPECT_EQ(printable_line("a\nb"), "a\\x0ab");
}

TEST(Text, WidthIsInColumns) {
  EXPECT_EQ(text_width("李明"), 4);
  EXPECT_EQ(text_width("Jose\u0301"), 4);
  EXPECT_EQ(text_width("\xff\xfe"), 2);
  EXPECT_EQ(ellipsize("李明李明", 6), "李...");
  EXPECT_EQ(ellipsize("Jose\u0301", 4), "Jose\u0301");
  EXPECT_EQ(printable_line("李\tb"), "李  b");
}

TEST(Text, AFloodOfNoWidthIsCutToo) {
  std::string accents = "e";
  for (int count = 0; count < 10'000; ++count) accents += "\u0301";
  EXPECT_LT(ellipsize(accents, 10).size(), 200);
}

TEST(Text, CutsAndWrapsBetweenCharacters) {
  EXPECT_EQ(ellipsize("ééééé", 4), "é...");
  EXPECT_EQ(ellipsize("éééé", 4), "éééé");
  EXPECT_THAT(wrap_text("éé éé unbreakable\nx", 5),
              ::testing::ElementsAre("éé éé", "unbreakable", "x"));
}

}  // namespace
}  // namespace casebook
