#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "evidence/logs/parameters.hpp"
#include "evidence/pages/compose.hpp"
#include "evidence/render/plain_text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/learner/subject.hpp"
#include "workshop/shipped_cases.hpp"
#include "workshop/system/process.hpp"

namespace casebook::workshop {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

evidence::Subject unsolved(const Case& exercise) {
  const TemporaryFolder folder;
  return load_subject({&exercise, exercise.pack_folder()}, Workspace(folder.path()));
}

std::string guide_of(const std::string& name) {
  return render_plain_text(compose_page(make_walkthrough(unsolved(shipped_cases().find(name))),
                                        evidence::Page::guide, {.turns_pages = true}));
}

TEST(ReadingGuide, HasTheWholeBriefButNotItsSpoiler) {
  const std::string guide = guide_of("attention_merge");
  for (const char* part :
       {"softmax-weighted mean", "Racecheck once complained", "Your task\nMake"}) {
    EXPECT_THAT(guide, HasSubstr(part));
  }
  EXPECT_THAT(guide, Not(HasSubstr("github.com")));
  EXPECT_THAT(guide, Not(HasSubstr("casebook start")));
  EXPECT_THAT(guide_of("inplace_gather"), HasSubstr("\n2,782,000 x 772     crashes    passes\n"));
}

TEST(ShippedEvidence, HasItsLaunchShapeAndTheSimulatorSawTheSame) {
  for (const Case& exercise : shipped_cases().cases) {
    SCOPED_TRACE(exercise.name);
    const evidence::Subject subject = unsolved(exercise);
    // A repro leaves it out where the learner's code chooses between launches, or none.
    EXPECT_NE(make_walkthrough(subject).context.launch.empty(),
              contains(read_file(exercise.repro_file()), "print_launch"));
    for (const evidence::Run& run : subject.pack.runs) {
      const auto printed = printed_launch(evidence::read_parameters(run.program_output));
      if (!printed || run.findings.empty() || !run.findings[0].site->launch) continue;
      EXPECT_EQ(printed, run.findings[0].site->launch);
    }
  }
}

TEST(ShippedEvidence, NoFoldHidesAKernelsSignatureOrWhatTheFaultUses) {
  for (const Case& exercise : shipped_cases().cases) {
    const evidence::SourceView kernel = make_walkthrough(unsolved(exercise)).sources.at(0);
    for (const evidence::FoldView& fold : kernel.folds) {
      for (int line = fold.first; line <= fold.last; ++line) {
        const std::string text = plain_text(kernel.lines[line - 1].code);
        EXPECT_THAT(text, Not(HasSubstr("__global__"))) << exercise.name;
        EXPECT_THAT(text, Not(HasSubstr("size_t element ="))) << exercise.name;
      }
    }
  }
}

}  // namespace
}  // namespace casebook::workshop
