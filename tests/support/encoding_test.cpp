#include "support/encoding.hpp"

#include <gtest/gtest.h>

namespace casebook {
namespace {

using namespace std::string_literals;

TEST(Encoding, Utf16IsReadInEitherOrderWithOrWithoutItsMark) {
  const std::string little = "a\0b\0\xac\x20\x3d\xd8\x00\xde"s;
  const std::string big = "\0a\0b\x20\xac\xd8\x3d\xde\x00"s;
  for (const std::string& bytes : {little, big, "\xff\xfe" + little, "\xfe\xff" + big}) {
    EXPECT_EQ(decode_text(bytes), "ab\u20ac\U0001f600");
  }
}

TEST(Encoding, HalfACharacterLosesNothingAfterIt) {
  constexpr std::size_t letters = 100'000;  // more than iconv converts at a time
  for (const std::string& half : {"\x3d\xd8"s, "\x00\xde"s}) {
    std::string bytes = "\xff\xfe" + half;
    for (std::size_t count = 0; count < letters; ++count) bytes += "x\0"s;
    EXPECT_EQ(decode_text(bytes + half + "y\0z"s), std::string(letters, 'x') + 'y');
  }
}

TEST(Encoding, ALogThatBeginsWithZerosIsNotTakenForUtf16) {
  EXPECT_EQ(decode_text("\0\0\0\0log"s), "\0\0\0\0log"s);
}

}  // namespace
}  // namespace casebook
