#include <set>

#include "evidence/every_block.hpp"
#include "evidence/pages/compose.hpp"
#include "evidence/render/exports.hpp"
#include "evidence/render/plain_text.hpp"
#include "evidence/render/terminal.hpp"
#include "evidence/samples.hpp"
#include "evidence/simulator_log.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

template <typename... Types>
bool is_one_of(const Block& sample) {
  return (std::holds_alternative<Types>(sample) || ...);
}

Booklet booklet_of(const BlockSample& sample) {
  return {.sources = sample.sources, .pages = {sample.page}};
}

std::string with_entities(std::string text) { return text.replace(text.find('<'), 1, "&lt;"); }

TEST(Blocks, EachTypeHasASample) {
  std::set<std::size_t> types;
  for (const BlockSample& sample : every_block()) types.insert(sample.block().index());
  EXPECT_EQ(types.size(), std::variant_size_v<Block>);
}

// The viewer has the same test among those of its window.
TEST(Blocks, EveryMediumShowsEveryText) {
  for (const BlockSample& sample : every_block()) {
    SCOPED_TRACE("block type " + std::to_string(sample.block().index()));
    if (is_one_of<block::Offers, block::Choices, block::Form>(sample.block()))
      continue;  // there is nothing to press
    const std::string html = render_html(booklet_of(sample));
    const std::string markdown = render_markdown(booklet_of(sample));
    const std::string terminal = render_terminal(booklet_of(sample), {});
    const std::string clipboard = render_plain_text(sample.page);
    EXPECT_FALSE(contains(html, "<Q"));
    for (const std::string& text : sample.texts) {
      EXPECT_TRUE(contains(html, with_entities(text))) << text;
      if (is_one_of<block::RawLog>(sample.block())) continue;  // only HTML can collapse it
      EXPECT_TRUE(contains(markdown, text) || contains(markdown, with_entities(text))) << text;
      EXPECT_THAT(terminal, HasSubstr(text));
      if (is_one_of<block::Title, block::Source>(sample.block())) continue;
      EXPECT_THAT(clipboard, HasSubstr(text));
    }
  }
}

/// The simulator's log of a write that many bytes before an allocation, traced in three steps.
Run traced_run(std::uint64_t distance) {
  const Site site{.title = "Invalid write",
                  .device_frames = {{"k()", "zoo.cu", 3}},
                  .trace = {{{"k()", "zoo.cu", 1}, "first step"},
                            {{"k()", "zoo.cu", 2}, "second step", {}, OriginKind::wrap},
                            {{"k()", "zoo.cu", 3}, "third step"}}};
  const Finding finding{
      .kind = Kind::out_of_bounds,
      .address = 0x10000 - distance,
      .nearest =
          NearestAllocation{
              .relation = Relation::before, .distance = distance, .base = 0x10000, .size = 64},
      .site = std::make_shared<const Site>(site)};
  return read_log(simulator_log::start_line() + simulator_log::finding_line(finding) +
                  simulator_log::summary_line(1));
}

Walkthrough traced_beside(const std::string& gpu_log) {
  Subject subject = subject_of(captured(gpu_log));
  subject.pack.runs.push_back(traced_run(512));
  return make_walkthrough(subject);
}

/// Each picture of the page as "heading: what it says", or with no heading, what it says.
std::vector<std::string> pictures_on(const Walkthrough& walkthrough, Page page,
                                     const Reader& reader = {}) {
  std::vector<std::string> pictures;
  std::string heading;
  for (const Block& next : compose_page(walkthrough, page, reader).blocks) {
    if (const auto* text = std::get_if<block::Heading>(&next)) heading = text->text + ": ";
    if (const auto* address = std::get_if<AddressPicture>(&next)) {
      pictures.push_back(heading + address->address_label);
    } else if (const auto* cells = std::get_if<block::CellMaps>(&next)) {
      for (const CellMap& map : cells->maps) pictures.push_back(heading + map.caption);
    }
  }
  return pictures;
}

constexpr std::string_view as_on_page_2 = "The first error, as page 2 has it: ";

TEST(RootCausePage, TheTracedAddressIsNotPassedOffAsPage2s) {
  const Walkthrough walkthrough = traced_beside("plane_first_records.log");
  std::vector<std::string> expected = pictures_on(walkthrough, Page::first_error);
  ASSERT_GT(expected.size(), 1);
  EXPECT_EQ(expected[0], "7 GiB before");
  for (std::string& picture : expected) picture.insert(0, as_on_page_2);
  expected[0] = "The address that the steps lead to: 512 bytes before";
  EXPECT_EQ(pictures_on(walkthrough, Page::root_cause), expected);
  EXPECT_EQ(pictures_on(walkthrough, Page::root_cause, {.turns_pages = true}), expected);
}

TEST(RootCausePage, AnAddressThatIsAlsoTheErrorsIsDrawnOnce) {
  EXPECT_THAT(pictures_on(traced_beside("clean.log"), Page::root_cause),
              ElementsAre("What the simulator found: 512 bytes before"));
  EXPECT_THAT(
      pictures_on(make_walkthrough({.pack = {.runs = {traced_run(512)}}}), Page::root_cause),
      ElementsAre(std::string(as_on_page_2) + "512 bytes before"));
}

TEST(RootCausePage, NoHeadingStandsOverAPictureThatIsLeftOut) {
  Walkthrough walkthrough;
  const CellMap one_cell{"Blocks", 1, 1, {1}, {"(0,0,0)"}};
  walkthrough.cause = {.steps = {{}}, .error = ErrorView{.grid_picture = {{one_cell, one_cell}}}};
  EXPECT_EQ(compose_page(walkthrough, Page::root_cause, {}).find<block::Heading>(), nullptr);
}

TEST(RootCausePage, AnAudienceSeesNoComingStepUntilTheOrigin) {
  const auto shown_at = [](std::size_t step) {
    return render_plain_text(compose_page(traced_beside("tail.log"), Page::root_cause,
                                          {.turns_pages = true, .presenting = true, .item = step}));
  };
  EXPECT_THAT(shown_at(0), HasSubstr("first step"));
  EXPECT_THAT(shown_at(0), Not(HasSubstr("second step")));
  EXPECT_THAT(shown_at(1), HasSubstr("third step"));
}

TEST(Pages, WhoeverTurnsThemMeetsTheAnswersNotesOnlyAtTheRootCause) {
  const Walkthrough walkthrough = traced_beside("tail.log");
  for (const Page page : {Page::guide, Page::first_error, Page::context, Page::root_cause}) {
    const ComposedPage turned = compose_page(walkthrough, page, {.turns_pages = true});
    ASSERT_NE(turned.find<block::Source>(), nullptr);
    EXPECT_EQ(turned.find<block::Source>()->with_answer, page == Page::root_cause);
  }
}

TEST(Pages, TheAnswersNotesAreShownEvenWhereNoToolSeesTheBug) {
  const ComposedPage page = compose_page(make_walkthrough(subject_of(captured("clean.log"))),
                                         Page::root_cause, {.turns_pages = true});
  ASSERT_NE(page.find<block::Source>(), nullptr);
  EXPECT_TRUE(page.find<block::Source>()->with_answer);
}

TEST(Pages, TheRawLogIsCopiedAsItIs) {
  const std::string log = captured("noline.log");
  const Walkthrough walkthrough = make_walkthrough(subject_of(log));
  ASSERT_THAT(walkthrough.warnings, Not(IsEmpty()));
  EXPECT_EQ(render_plain_text(compose_page(walkthrough, Page::first_error,
                                           {.turns_pages = true, .wants_raw_log = true})),
            log);
}

TEST(AttemptPage, TellsTheVerdictAndMarksTheCompilersErrors) {
  const Attempt attempt{.verdict = Verdict::fail,
                        .reason = "It does not compile.",
                        .compiler_errors = {{"k.cu:3", "expected a ;", {0, 3}}}};
  const ComposedPage page =
      compose_page(attempt.walkthrough, Page::attempt, {.learner = Learner{.attempt = &attempt}});
  EXPECT_EQ(render_plain_text(page),
            "Not Fixed Yet\n\nIt does not compile.\n\nCompiler errors\nk.cu:3\nexpected a ;\n");
  ASSERT_NE(page.find<block::Source>(), nullptr);
  EXPECT_EQ(page.find<block::Source>()->marks.at(0).place.line, 3);
  EXPECT_EQ(page.find<block::Offers>(), nullptr);
}

TEST(AttemptPage, APassOffersTheCauseAndTheNextCase) {
  const Attempt attempt{.verdict = Verdict::pass};
  const Learner learner{.next_case = CaseName{"case02_scan", "case02"}, .attempt = &attempt};
  const ComposedPage page = compose_page(attempt.walkthrough, Page::attempt, {.learner = learner});
  ASSERT_NE(page.find<block::Offers>(), nullptr);
  const std::vector<Offer>& offers = page.find<block::Offers>()->offers;
  EXPECT_EQ(offers.at(0).page, Page::root_cause);
  EXPECT_EQ(offers.at(1).case_name, "case02_scan");
}

}  // namespace
}  // namespace casebook::evidence
