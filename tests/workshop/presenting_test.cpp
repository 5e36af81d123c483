#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "evidence/pages/compose.hpp"
#include "evidence/render/plain_text.hpp"
#include "support/files.hpp"
#include "workshop/learner/subject.hpp"
#include "workshop/shipped_cases.hpp"

namespace casebook::workshop {
namespace {

TEST(Presenting, NoCaseTellsItsAnswerBeforeTheOriginOrTheLastStep) {
  using namespace evidence;
  const TemporaryFolder folder;
  for (const Case& exercise : shipped_cases().cases) {
    SCOPED_TRACE(exercise.name);
    const Walkthrough walkthrough = make_walkthrough(load_subject(
        {&exercise, exercise.pack_folder()}, Workspace(folder.path()), {.review = true}));
    const CausePage cause = walkthrough.cause.value_or(CausePage{});
    for (std::size_t step = 0; step < cause.steps.size(); ++step) {
      const ComposedPage page = compose_page(
          walkthrough, Page::root_cause, {.turns_pages = true, .presenting = true, .item = step});
      const bool tells =
          cause.steps[step].mark.kind == MarkKind::origin || step + 1 == cause.steps.size();
      EXPECT_EQ(page.find<block::Title>()->headline == cause.headline, tells);
      EXPECT_EQ(page.find<block::Explanation>() != nullptr, tells);
      EXPECT_EQ(page.find<block::Source>()->with_answer, tells);
      if (tells) break;
      EXPECT_EQ(page.find<block::Source>()->marks.size(), step + 1);
      EXPECT_THAT(render_plain_text(page), ::testing::Not(::testing::HasSubstr("[origin")));
    }
  }
}

}  // namespace
}  // namespace casebook::workshop
