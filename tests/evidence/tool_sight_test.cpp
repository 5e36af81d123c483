#include "evidence/tool_sight.hpp"

#include "evidence/facts/trace_facts.hpp"
#include "evidence/names.hpp"
#include "evidence/pages/compose.hpp"
#include "evidence/render/plain_text.hpp"
#include "evidence/samples.hpp"
#include "evidence/story/story.hpp"
#include "evidence/walkthrough/run_choices.hpp"

namespace casebook::evidence {
namespace {

/// With the simulator's own words for the event, since some are told apart by those.
Finding worded(Finding finding, facts::Event event) {
  story::Record record = story::word_record(finding, {std::move(event)}, {});
  finding.site = std::make_shared<const Site>(Site{std::move(record.title), {"only we know"}});
  return finding;
}

std::string tools_seeing(const Finding& finding, MemcheckOptions options = {}) {
  std::string tools;
  for (const Tool tool : tools_to_pick) {
    const std::optional<Finding> seen = as_seen_by(tool, finding, options);
    if (!seen) continue;
    tools += name_of(tool);
    EXPECT_THAT(seen->site->details, IsEmpty());
  }
  return tools;
}

TEST(ToolSight, EachFindingIsForOneToolOrForNone) {
  const auto by_a_thread = [](Kind kind, Space space, facts::Event event) {
    return worded({.kind = kind, .space = space, .thread = Index3{}}, std::move(event));
  };
  using enum Kind;
  using enum Space;
  EXPECT_EQ(tools_seeing(by_a_thread(out_of_bounds, global, facts::BadAccess{})), "memcheck");
  EXPECT_EQ(tools_seeing(by_a_thread(dead_frame, local, facts::BadAccess{})), "");
  EXPECT_EQ(tools_seeing(by_a_thread(race, shared, facts::Race{})), "racecheck");
  EXPECT_EQ(tools_seeing(by_a_thread(race, global, facts::Race{})), "");
  EXPECT_EQ(tools_seeing(by_a_thread(race, global, facts::StreamRace{})), "");
  EXPECT_EQ(tools_seeing(by_a_thread(uninitialized, global, facts::UninitializedRead{})),
            "initcheck");
  EXPECT_EQ(tools_seeing(by_a_thread(uninitialized, shared, facts::UnwrittenValue{})), "");
  EXPECT_EQ(tools_seeing(by_a_thread(barrier, shared, facts::SplitBarrier{})), "synccheck");
  EXPECT_EQ(tools_seeing(by_a_thread(barrier, shared, facts::SkippedBarrier{})), "");
  EXPECT_EQ(
      tools_seeing(by_a_thread(barrier, shared, facts::Abort{facts::AbortCause::not_in_mask, {1}})),
      "memchecksynccheck");
  EXPECT_EQ(tools_seeing(worded({.kind = out_of_bounds}, facts::BadHostAccess{})), "");

  for (const Finding& asked_for : {by_a_thread(use_after_free, global, facts::FreedInUse{}),
                                   by_a_thread(race, global, facts::UsedBeforeAllocation{}),
                                   worded({.kind = leak}, facts::Leak{})}) {
    EXPECT_EQ(tools_seeing(asked_for), "memcheck");
    EXPECT_EQ(tools_seeing(asked_for, {.leaks = false, .stream_order = false}), "");
  }
  const Finding freed = by_a_thread(use_after_free, global, facts::BadAccess{});
  EXPECT_EQ(as_seen_by(Tool::memcheck, freed).value_or(freed).kind, out_of_bounds);
}

TEST(RunChoices, AnotherRunIsToldWithoutThePrimarysHeadlineButKeepsItsCause) {
  Subject subject = subject_of(captured("uninit.log"));
  subject.pack.notes.headline = "The Author's Headline";
  subject.pack.runs.push_back(read_log(captured("clean.log")));
  subject.pack.runs[1].tool = Tool::memcheck;
  subject.pack.runs.push_back({.tool = Tool::none, .program_output = "all is well\n"});
  show_run_under(subject.pack, Tool::memcheck);

  const Walkthrough walkthrough = make_walkthrough(subject);
  std::string labels;
  for (const RunChoices::Choice& choice : walkthrough.choices.runs) {
    labels += choice.label + (choice.is_shown ? "* " : " ");
  }
  EXPECT_EQ(labels, "no tool memcheck* initcheck ");
  const auto text_of = [&](Page page) {
    return render_plain_text(compose_page(walkthrough, page, {}));
  };
  EXPECT_THAT(text_of(Page::first_error), HasSubstr("0 errors"));
  EXPECT_THAT(text_of(Page::first_error), Not(HasSubstr("Author's")));
  EXPECT_TRUE(walkthrough.cause && walkthrough.cause->error);
  EXPECT_THAT(refusal([&] { show_run_under(subject.pack, Tool::racecheck); }),
              HasSubstr("it has initcheck, memcheck, none"));
}

}  // namespace
}  // namespace casebook::evidence
