#include "evidence/walkthrough/walkthrough.hpp"

#include <fmt/format.h>

#include <numeric>

#include "evidence/render/exports.hpp"
#include "evidence/render/terminal.hpp"
#include "evidence/samples.hpp"
#include "evidence/simulator_log.hpp"
#include "evidence/walkthrough/numbers.hpp"

namespace casebook::evidence {
namespace {

/// Of 100 lines, each indented but for line 1 and line 40.
SourceFile long_source(std::string name) {
  SourceFile source{.name = std::move(name)};
  for (int line = 1; line <= 100; ++line) {
    source.text += fmt::format("{}int line{};\n", line == 1 || line == 40 ? "" : "  ", line);
  }
  return source;
}

Subject fault_on_line_60() {
  Subject subject = subject_of(marked({"Warp assert", "    at k()+0x10 in run.cu:60"}));
  subject.pack.sources.push_back(long_source("run.cu"));
  return subject;
}

std::vector<std::string> fold_labels(const Subject& subject) {
  std::vector<std::string> labels;
  const Walkthrough walkthrough = make_walkthrough(subject);
  for (const FoldView& fold : walkthrough.sources.at(0).folds) labels.push_back(fold.label);
  return labels;
}

std::string traced_log() {
  const Site site{.title = "SECRET finding",
                  .device_frames = {{"k()", "pool.cu", 14}},
                  .trace = {{{"k()", "pool.cu", 3}, "SECRET start"},
                            {{"k()", "pool.cu", 8},
                             "SECRET step",
                             {{"offset", ValueType::signed_integer, 32, 0x8bffffdd, "2348810205"}},
                             OriginKind::wrap}}};
  return simulator_log::start_line() +
         simulator_log::finding_line(
             {.kind = Kind::race, .site = std::make_shared<const Site>(site)}) +
         simulator_log::summary_line(1);
}

Subject exercise(const std::string& gpu_log) {
  Subject subject = subject_of(traced_log());
  subject.pack.runs.push_back(read_log(captured(gpu_log)));
  subject.pack.sources.push_back(long_source("pool.cu"));
  subject.pack.notes = {.explanation = "SECRET cause",
                        .line_notes = {{"pool.cu", 8, "SECRET", true}}};
  subject.fix = {
      {FixMaterial::File{
          {"before.cu", "a\nb\nc\n"}, {"after.cu", "a\nSECRET\nmore\nc\n"}, "a\r\nb\r\nc\r\n"}},
      {"Cast it\n\nToo\nlate.\n\n--- broken.cu\n+++ broken.cu\n@@ -2,100 +2,1 @@\n-b\n+B\n"}};
  return subject;
}

TEST(Walkthrough, TheFirstErrorIsCutDownToItsFewLines) {
  const Walkthrough walkthrough = make_walkthrough(exercise("plane_first_records.log"));
  const ErrorView& error = walkthrough.first_error.errors.at(0);
  EXPECT_THAT(
      error.lines,
      ElementsAre("Invalid __global__ write of size 4 bytes", "at pool_planes<float> in pool.cu:14",
                  "by thread (0,0,0) in block (36,0,0)", "Address 0x7fe4c3ff6f70 is out of bounds",
                  "7516229776 bytes before the nearest allocation"));
  std::vector<std::string> labels;
  for (const Card& card : error.cards) labels.push_back(card.label);
  EXPECT_THAT(labels, ElementsAre("block", "thread", "fault address", "relative to allocation"));
  EXPECT_EQ(error.marks.at(0).place.line, 14);
  EXPECT_EQ(walkthrough.backend, Backend::gpu);
}

TEST(Walkthrough, OnlyAFinishedRunHasNoErrors) {
  const auto page = [](const char* log) {
    return make_walkthrough(subject_of(captured(log))).first_error;
  };
  EXPECT_THAT(page("clean.log").headline, HasSubstr("No errors"));
  EXPECT_THAT(page("killed.log").headline, Not(HasSubstr("No errors")));
  EXPECT_THAT(page("killed.log").summary, HasSubstr("Incomplete"));
}

TEST(Walkthrough, TheHostFrameIsTheLaunchAndNotTheKernelsWrapper) {
  const ContextPage page = make_walkthrough(subject_of(captured("race_hazard.log"))).context;
  EXPECT_EQ(page.host_frame.value_or(FrameView{}).function, "main");
}

TEST(Walkthrough, RacechecksSummaryTellsErrorsFromWarnings) {
  const std::string log = captured("race.log");
  EXPECT_THAT(render_html(compose_report(make_walkthrough(subject_of(log)))),
              HasSubstr("1 hazard displayed (1 error, 0 warnings)"));
  // No line of a log of two processes has their total.
  EXPECT_THAT(render_html(compose_report(make_walkthrough(subject_of(log + log)))),
              Not(HasSubstr("2 hazards displayed (")));
}

TEST(Walkthrough, ALargeFloatShowsItsExactValue) {
  EXPECT_EQ(value_view({"x", ValueType::floating, 32, 0x4f000000}).text, "2147483648");
  EXPECT_EQ(value_view({"x", ValueType::floating, 32, 0x3dcccccd}).text, "0.1");
}

TEST(Walkthrough, AsksForLineInformation) {
  EXPECT_THAT(make_walkthrough(subject_of(captured("noline.log"))).warnings,
              ElementsAre(HasSubstr("-lineinfo")));
}

TEST(Walkthrough, AnUnsolvedExerciseHoldsNoSpoiler) {
  for (const char* log : {"plane_first_records.log", "clean.log"}) {
    Subject subject = exercise(log);
    EXPECT_THAT(render_html(compose_report(make_walkthrough(subject))), HasSubstr("SECRET"));
    subject.spoilers = false;
    const Walkthrough walkthrough = make_walkthrough(subject);
    for (const std::string& text :
         {render_html(compose_report(walkthrough)), render_sarif(subject),
          render_terminal(compose_booklet(walkthrough, Page::root_cause), {})}) {
      EXPECT_THAT(text, Not(HasSubstr("SECRET")));
      EXPECT_THAT(text, Not(HasSubstr("2^32")));
    }
  }
  Subject attempt = subject_of(traced_log());
  attempt.spoilers = false;
  EXPECT_THAT(render_html(compose_report(make_walkthrough(attempt))),
              Not(HasSubstr("SECRET step")));
}

TEST(Walkthrough, TheCausePageMarksTheOrigin) {
  const Subject subject = exercise("clean.log");
  const CausePage cause = make_walkthrough(subject).cause.value_or(CausePage{});
  EXPECT_TRUE(cause.error_is_new);
  EXPECT_EQ(cause.headline, "An integer wraps at pool.cu:8");
  EXPECT_EQ(cause.steps.at(1).mark.kind, MarkKind::origin);
  EXPECT_EQ(cause.steps.at(1).values.at(0).text, "-1946157091");
  EXPECT_EQ(cause.steps.at(1).values.at(0).true_value, "2348810205");
  EXPECT_THAT(origin_hint(subject.pack).value_or(""), HasSubstr("pool.cu:8"));
}

TEST(Walkthrough, TheFixPagePairsTheChangedLines) {
  const FixPage fix = make_walkthrough(exercise("clean.log")).fix.value_or(FixPage{});
  std::vector<std::pair<Change, Change>> changes;
  for (const DiffRow& row : fix.fixed.at(0).rows)
    changes.emplace_back(row.left.change, row.right.change);
  using enum Change;
  EXPECT_THAT(changes, ElementsAre(std::pair(same, same), std::pair(removed, added),
                                   std::pair(absent, added), std::pair(same, same)));
  EXPECT_TRUE(fix.learner.empty());
  EXPECT_EQ(fix.tempting.at(0).title, "Cast it");
  EXPECT_EQ(fix.tempting.at(0).reason, "Too late.");
  EXPECT_EQ(fix.tempting.at(0).patch.at(0).number, 2);
}

TEST(SourcePane, FoldsAroundTheFaultAndNeverOverIt) {
  Subject subject = fault_on_line_60();
  EXPECT_THAT(fold_labels(subject),
              ElementsAre("[folded source lines 1-38]", "[folded source lines 66-100]"));
  subject.pack.notes.folds = {{"run.cu", 50, 900}};
  EXPECT_THAT(fold_labels(subject),
              ElementsAre("[folded source lines 50-59]", "[folded source lines 61-100]"));
  subject.pack.notes.folds = {{"rum.cu", 1, 2}};
  EXPECT_THAT(make_walkthrough(subject).warnings, ElementsAre(HasSubstr("rum.cu:1")));
}

TEST(SourcePane, MapsAReprosLinesOntoTheUpstreamFile) {
  Subject subject = fault_on_line_60();
  subject.pack.notes.line_maps = {{"run.cu", 55, 65, "Pooling.cu", 98}};
  const Walkthrough walkthrough = make_walkthrough(subject);
  EXPECT_THAT(walkthrough.first_error.errors.at(0).lines, Contains("at k in Pooling.cu:103"));
  EXPECT_EQ(walkthrough.sources.at(0).name, "Pooling.cu");
  EXPECT_EQ(walkthrough.sources.at(0).lines.at(59).label, "103");
}

TEST(Syntax, ColoursCudaAndLosesNoText) {
  const auto lines = highlight("/* a\nb */ k<<<1e-3f>>>(\"//\");\t// c\n");
  using enum TokenKind;
  const CodeLine expected = {
      {comment, "b */"}, {plain, " "}, {function, "k"},    {cuda, "<<<"},     {number, "1e-3f"},
      {cuda, ">>>"},     {plain, "("}, {string, "\"//\""}, {plain, ");    "}, {comment, "// c"}};
  EXPECT_TRUE(lines.at(1) == expected) << plain_text(lines.at(1));
}

TEST(Numbers, ShowInHexSignedAndUnsigned) {
  const std::vector<Card> forms = number_forms("-1946166051");
  EXPECT_EQ(forms.at(0).value, "0x8bffdcdd");
  EXPECT_EQ(forms.at(2).value, "2348801245");
  EXPECT_EQ(number_forms("0xffffffffffffffff").at(1).value, "-1");
  EXPECT_TRUE(number_forms("1.5").empty());
}

TEST(Pictures, OneByteAndSevenGigabytesBothStandClear) {
  for (const char* log : {"tail.log", "plane_first_records.log", "null.log"}) {
    const AddressPicture picture =
        address_picture(read_log(captured(log)).findings.at(0)).value_or(AddressPicture{});
    EXPECT_GT(std::max(picture.address - picture.allocation_end,
                       picture.allocation_begin - picture.address),
              0.02)
        << log;
    EXPECT_TRUE(picture.address > 0 && picture.address < 1) << log;
  }
}

TEST(Pictures, NoneIsDrawnWhereItsCaptionWouldBeAGuess) {
  EXPECT_FALSE(address_picture({.nearest = {{.relation = Relation::before, .size = 64}}}));
  const NearestAllocation around{.relation = Relation::inside, .base = 0x1000, .size = 64};
  EXPECT_TRUE(address_picture({.address = 0x103f, .nearest = around}));
  EXPECT_FALSE(address_picture({.address = 0x1040, .nearest = around}));
}

TEST(Pictures, AnyGridFitsAndKeepsEveryFinding) {
  for (const Index3& grid : {Index3{40, 1, 1}, Index3{1025, 1, 1}, Index3{61, 151, 3},
                             Index3{2147483647, 65535, 65535}}) {
    const Finding last{.thread = Index3{}, .block = Index3{grid[0] - 1, grid[1] - 1, grid[2] - 1}};
    const Finding* const group[] = {&last};
    const CellMap map =
        grid_picture(group, LaunchShape{grid, {1, 1, 1}}).value_or(GridPicture{}).blocks;
    EXPECT_LE(map.columns, 64);
    EXPECT_LE(map.rows, 16);
    EXPECT_EQ(std::accumulate(map.counts.begin(), map.counts.end(), 0u), 1);
  }
}

}  // namespace
}  // namespace casebook::evidence
