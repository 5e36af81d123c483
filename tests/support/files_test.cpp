#include "support/files.hpp"

#include <gmock/gmock.h>

#include "support/error.hpp"
#include "support/hash.hpp"

namespace casebook {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Files, WriteCreatesFoldersAndKeepsEveryByte) {
  const TemporaryFolder folder;
  const std::string bytes("a\0\r\n\xff", 5);
  write_file(folder.path() / "new" / "file", bytes);
  EXPECT_EQ(read_file(folder.path() / "new" / "file"), bytes);
}

TEST(Files, ErrorsNameThePathAndTheCause) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { read_file(folder.path() / "absent"); },
              ThrowsMessage<InputError>(HasSubstr("absent: No such file")));
  EXPECT_THAT([&] { read_file(folder.path()); },
              ThrowsMessage<InputError>(HasSubstr("Is a directory")));
}

TEST(Files, TemporaryFolderRemovesItsContents) {
  std::filesystem::path path;
  {
    const TemporaryFolder folder;
    path = folder.path();
    write_file(path / "file", "x");
  }
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(Hash, MatchesTheStandardsExample) {
  EXPECT_EQ(sha256_hex("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace
}  // namespace casebook
