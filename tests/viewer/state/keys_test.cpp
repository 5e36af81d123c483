#include "viewer/state/keys.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/paths.hpp"

namespace casebook::viewer {
namespace {

TEST(Keys, EachKeyHasOneMeaningAndIsInTheManual) {
  const std::string manual = read_file(testing::source_dir() / "docs/viewer.md");
  std::set<std::string_view> seen;
  for (const KeyGroup& group : key_table()) {
    for (const KeyRow& row : group.rows) {
      for (const Binding& binding : row.listed) {
        EXPECT_TRUE(seen.insert(binding.key).second) << binding.key;
        EXPECT_TRUE(contains(manual, '`' + std::string(binding.key) + '`')) << binding.key;
      }
      for (const Binding& binding : row.synonyms) {
        EXPECT_TRUE(seen.insert(binding.key).second) << binding.key;
      }
    }
  }
}

TEST(Keys, AButtonShowsTheKeyThatDoesTheSame) {
  EXPECT_EQ(key_for({Action::show_page, 3}), "4");
  EXPECT_EQ(key_for({Action::copy}), "Ctrl+C");
  EXPECT_EQ(key_for({Action::copy, 0, "one value"}), "");
  EXPECT_FALSE(request_for_key(""));
}

}  // namespace
}  // namespace casebook::viewer
