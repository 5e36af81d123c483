#include "viewer/state/keys.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"
#include "support/text.hpp"
#include "testing/paths.hpp"

namespace casebook::viewer {
namespace {

TEST(Keys, EachKeyHasOneMeaningAndIsInTheManual) {
  const std::string manual = read_file(testing::source_dir() / "docs/viewer.md") +
                             read_file(testing::source_dir() / "docs/inspect.md");
  // Inspect's group lists some keys again, for the same requests.
  const auto expect_its_meaning = [](const Binding& binding) {
    const Request request = request_for_key(binding.key).value_or(Request{});
    EXPECT_EQ(request.action, binding.action) << binding.key;
    EXPECT_EQ(request.number, binding.number) << binding.key;
  };
  for (const KeyGroup& group : key_table()) {
    for (const KeyRow& row : group.rows) {
      for (const Binding& binding : row.listed) {
        expect_its_meaning(binding);
        EXPECT_TRUE(contains(manual, '`' + std::string(binding.key) + '`')) << binding.key;
      }
      for (const Binding& binding : row.synonyms) expect_its_meaning(binding);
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
