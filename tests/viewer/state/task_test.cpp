#include <gtest/gtest.h>

#include "workshop/course/brief.hpp"

namespace casebook::workshop {
namespace {

TEST(TaskOfABrief, IsItsParagraphsAndNeverTheSpoiler) {
  EXPECT_EQ(task_paragraphs("# Title\n\n## Task\r\n\nFix\r\n`it`.\n\nAll of it.\n<details>\nwrap"),
            (std::vector<std::string>{"Fix `it`.", "All of it."}));
  EXPECT_TRUE(task_paragraphs("# A brief with no task\n\nText.\n").empty());
}

}  // namespace
}  // namespace casebook::workshop
