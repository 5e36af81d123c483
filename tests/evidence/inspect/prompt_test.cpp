#include "evidence/prompt/prompt.hpp"

#include <gmock/gmock.h>

#include <random>

#include "evidence/inspect/variables.hpp"
#include "shipped.hpp"
#include "support/error.hpp"

namespace casebook::evidence::inspect {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// A conversation about one case's recording.
class Talk {
 public:
  explicit Talk(const std::string& name) : debugger(shipped_playback(name)) {}

  /// The reply, or the error.
  std::string operator()(std::string_view command) {
    try {
      last = prompt_.run(debugger, command);
      return last.text;
    } catch (const InputError& error) {
      return std::string("error: ") + error.what();
    }
  }
  std::string value(const std::string& expression) {
    const std::string reply = (*this)("print " + expression);
    const std::size_t start = reply.find(" = ") + 3;
    return reply.starts_with('$') ? reply.substr(start, reply.size() - start - 1) : reply;
  }
  int line() const { return debugger.frame().line.number; }
  int line_after(std::string_view command) {
    (*this)(command);
    return line();
  }

  Debugger debugger;
  prompt::Reply last;

 private:
  prompt::Prompt prompt_;
};

TEST(Prompt, OpensJustBeforeTheFault) {
  Talk talk("case12");
  EXPECT_THAT(prompt::announce(talk.debugger),
              AllOf(HasSubstr("block (0,0,0), thread (0,0,0)"), HasSubstr("at broken.cu:23\n"),
                    HasSubstr("about to fault"), HasSubstr("is no multiple of 16")));
  EXPECT_THAT(talk("info locals"),
              AllOf(HasSubstr("packs = 7630\n"), HasSubstr("pack = <not set>")));
  EXPECT_THAT(talk("bt"), AllOf(StartsWith("#0  row_sum (row=<output_gradient> + 30522"),
                                HasSubstr("#1  backward_rows"), EndsWith("broken.cu:43\n")));
  EXPECT_THAT(talk("next"), HasSubstr("The thread stops at this fault."));
  EXPECT_THAT(talk.value("row_start"), HasSubstr("No symbol \"row_start\" in current context."));
  talk("up");
  EXPECT_EQ(talk.value("row_start"), "0");
}

TEST(Prompt, APointerFarFromEveryAllocationIsNamedAfterNone) {
  Talk talk("case31");
  EXPECT_THAT(prompt::announce(talk.debugger),
              HasSubstr("4 bytes: in no allocation; nearest: output[-"));
  EXPECT_THAT(talk("info locals"), ContainsRegex("result = 0x[0-9a-f]+, in no allocation\n"));
  EXPECT_THAT(talk.value("output - 1000"), EndsWith("<output> - 1000, outside its 1024"));
  EXPECT_THAT(talk.value("output + 1000000"), EndsWith(", in no allocation"));
}

TEST(Prompt, AnIndexThatWrapsKeepsTheNameOfItsHugeAllocation) {
  Talk talk("case01");
  EXPECT_THAT(prompt::announce(talk.debugger),
              ContainsRegex("output\\[-[0-9]{9,}\\]: outside its"));
}

TEST(Prompt, WhereTheDebugBuildHidesTheFaultItOpensOnTheReportedThread) {
  const Pack pack = load_pack(testing::source_dir() / "cases/case02_warp_perspective/evidence");
  const Debugger debugger(playback_of(pack));
  EXPECT_EQ(debugger.playback().index_of(debugger.path().thread()),
            primary_run(pack).findings.at(0).thread);
}

TEST(Prompt, StepsOverIntoAndOutInBothDirections) {
  Talk talk("case12");
  EXPECT_EQ(talk.line_after("start"), 37);
  EXPECT_EQ(talk.line_after("next 4"), 42);
  EXPECT_EQ(talk.line_after("step"), 11);
  EXPECT_EQ(talk.line_after("finish"), 42);
  EXPECT_EQ(talk.line_after("next"), 43);
  EXPECT_EQ(talk.line_after("reverse-next"), 42);
  EXPECT_EQ(talk.line_after("next"), 43);
  EXPECT_EQ(talk.line_after("reverse-step 2"), 12);
  EXPECT_EQ(talk.line_after("reverse-finish"), 42);
  EXPECT_EQ(talk.line_after("advance 20"), 20);
  EXPECT_EQ(talk.line_after("reverse-advance 11"), 11);
  EXPECT_EQ(talk.line_after("reverse-continue"), 37);
  EXPECT_THAT(talk("reverse-next"), HasSubstr("No more reverse-execution history."));
  EXPECT_EQ(talk.line_after("next 6"), 23) << "a fault in a call ends a step over it";
}

TEST(Prompt, BreakpointsStopEitherWayWhereTheirConditionHolds) {
  Talk talk("case16");
  EXPECT_EQ(talk("break 42 if r == 2"), "Breakpoint 1: file broken.cu, line 42.\n");
  EXPECT_THAT(talk("reverse-continue"), HasSubstr("Breakpoint 1"));
  EXPECT_EQ(talk.value("r"), "2");
  talk("delete");
  talk("break group_peak");
  talk("ignore 2 1");
  EXPECT_EQ(talk.line_after("run"), 14);
  talk("up");
  EXPECT_EQ(talk.value("r"), "1");
  talk("delete 2");
  talk("watch r");
  EXPECT_THAT(talk("continue"), HasSubstr("Old value = 1\nNew value = 2"));
  EXPECT_THAT(talk("break 50"), HasSubstr("This thread never runs that line."));
  EXPECT_THAT(talk("break 999"), HasSubstr("No line 999 in broken.cu."));
}

TEST(Prompt, GoesToARoundOfALoop) {
  Talk talk("case16");
  EXPECT_THAT(talk("round 3 36"), StartsWith("Round 3 of 4, in the loop at broken.cu:36."));
  talk("next");
  EXPECT_EQ(talk.value("r"), "2");
  EXPECT_EQ(talk.value("row"), "(const float*) <not set>") << "the last round's is not its own";
  talk("advance 39");
  EXPECT_THAT(talk("round 16"), StartsWith("Round 16 of 16"));
  talk("next");
  EXPECT_EQ(talk.value("i"), "3841");
  EXPECT_THAT(talk("round 17"), HasSubstr("from 1 to 16"));
}

TEST(Prompt, ALoopOnOneLineHasItsRoundsToo) {
  Talk talk("case17");
  EXPECT_THAT(talk("round 2 37"), StartsWith("Round 2 of 4"));
  talk("next");
  EXPECT_EQ(talk.value("i - warp"), "2");
}

TEST(Prompt, EvaluatesAsCppDoes) {
  Talk talk("case12");
  for (const auto& [expression, value] : std::vector<std::pair<std::string, std::string>>{
           {"1 + 2 * 3 - 8 / 4", "5"},
           {"width * 100000", "-1242767296"},
           {"(long)width * 100000", "3052200000"},
           {"(size_t)row % 16", "8"},
           {"-1 < 1u", "false"},
           {"-7 / 2 == -3 && -7 % 2 == -1", "true"},
           {"1u << 31 >> 30", "2"},
           {"~head & 0xff", "255"},
           {"head ? 1 / head : 0.5f", "0.5"},
           {"/x 255", "0xff"},
           {"&row[7] - row", "7"},
           {"body->y == row[1] && (*body).z == *(row + 2)", "true"},
           {"blockDim", "{x = 32, y = 1, z = 1}"},
           {"threadIdx.x + warpSize", "32"},
           {"row[width]", "<outside any allocation>"},
           {"1 / head", "error: Division by zero"},
           {"pack.x + 1", "error: An operand is <not set>."},
           {"body->v", "error: There is no member named v."},
           {"head = 1", "error: A recording cannot be changed. To compare, write ==."},
           {"min(1, 2)", "error: A recording cannot call a function."},
           {"1 +", "error: A syntax error in expression, near `'."}}) {
    EXPECT_EQ(talk.value(expression), value) << expression;
  }
  EXPECT_THAT(talk.value("row + width + 3"),
              EndsWith("<output_gradient> + 61047, outside its 61044"));
  EXPECT_THAT(talk.value(std::string(501, '(')), HasSubstr("at most 500 characters"));
}

TEST(Prompt, AChangeOfThreadKeepsThePlace) {
  Talk talk("case17");
  talk("cuda thread 0,0");
  talk("start");
  talk("advance 39");
  EXPECT_THAT(talk("cuda thread (5, 1, 0)"), HasSubstr("does not take the step"));
  EXPECT_EQ(talk.line(), 35);
  EXPECT_EQ(talk.line_after("cuda warp 4"), 39);
  EXPECT_EQ(talk.value("threadIdx"), "{x = 5, y = 4, z = 0}");
  EXPECT_THAT(talk("across warp % group"),
              AllOf(HasSubstr("(0,3,0) to (31,3,0)       3, inactive\n"),
                    HasSubstr("* (0,4,0) to (31,4,0)       0\n")));
  EXPECT_THAT(talk("cuda thread 32"), HasSubstr("There is no thread (32,0,0)"));
}

TEST(Prompt, ComparingFindsWhereTwoPathsPart) {
  Talk talk("case17");
  talk("cuda thread 0,0");
  EXPECT_THAT(talk("compare thread 0,1"), HasSubstr("first part at line 35"));
  EXPECT_EQ(talk.line_after("part"), 35);
}

TEST(Prompt, AValueInMemoryLeadsToItsWrite) {
  Talk talk("case16");
  EXPECT_THAT(Talk("case16")("origin own"), HasSubstr("own was last set at"));
  EXPECT_THAT(talk("why own"), HasSubstr("Name one of its members"));
  talk("up");
  EXPECT_THAT(talk("origin values[1]"), HasSubstr("The host's cudaMemcpy wrote values[1]"));
  EXPECT_THAT(talk("origin partials[11]"),
              StartsWith("Thread (96,0,0) wrote partials[11] at broken.cu:43."));
  EXPECT_EQ(talk.value("r * warps + warp"), "11");
  EXPECT_EQ(talk.value("partials[11]"), "<never written>");
  talk("next");
  EXPECT_THAT(talk.value("partials[11]"), StartsWith("{value = "));
}

TEST(Prompt, AnotherBlockIsAskedFor) {
  Talk talk("case01");
  EXPECT_EQ(talk("cuda block 37 thread 3"), "");
  const BlockRequest wanted = talk.last.wanted.value_or(BlockRequest{});
  EXPECT_EQ(wanted.block, (Index3{37, 0, 0}));
  EXPECT_EQ(wanted.thread, (Index3{3, 0, 0}));
  talk("compare");
  EXPECT_EQ(talk.last.wanted.value_or(BlockRequest{}).block, (Index3{0, 0, 0}))
      << "every thread of this block that writes has a fault";
  EXPECT_THAT(talk("cuda block 4000"), HasSubstr("There is no block (4000,0,0)"));
  EXPECT_THAT(talk("info locals"), HasSubstr("out_plane = <output> - "));
}

TEST(Prompt, TypedTextStaysText) {
  Talk talk("case12");
  EXPECT_THAT(talk("echo \x1b[2J{}%s"), AllOf(Not(HasSubstr("\x1b")), HasSubstr("{}%s")));
  EXPECT_THAT(talk("re"), HasSubstr("Ambiguous command"));
  EXPECT_EQ(talk("i lo"), talk("info locals"));
}

/// Whatever is typed, in any order, the only failure is a message.
TEST(Prompt, TakesAnyCommandsOnAnyCase) {
  const std::array commands{"n",
                            "s",
                            "rn",
                            "rs",
                            "finish",
                            "reverse-finish",
                            "c",
                            "rc",
                            "up",
                            "run",
                            "bt",
                            "list",
                            "round 2",
                            "compare",
                            "part",
                            "info locals",
                            "cuda lane 9",
                            "cuda warp 1",
                            "record goto 3",
                            "info cuda threads",
                            "across threadIdx.x",
                            "tbreak",
                            "window 1"};
  std::mt19937 random(3);
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(testing::source_dir() / "cases")) {
    const std::string name = entry.path().filename().string().substr(0, 6);
    if (!name.starts_with("case") || shipped_playback(name)->recording.visits.empty()) continue;
    ++cases;
    Talk talk(name);
    for (int i = 0; i < 40; ++i) {
      talk(commands[random() % commands.size()]);
      const Path& path = talk.debugger.path();
      const std::size_t step = talk.debugger.step();
      ASSERT_LT(step, path.size()) << name;
      ASSERT_EQ(path.step_at(path.landmark(step)), step) << name << ": a landmark is met once";
      if (path.is_heading(step) || step + 1 == path.size()) continue;
      ASSERT_EQ(path.into(path.into(step, Direction::forward), Direction::backward), step) << name;
    }
  }
  EXPECT_GE(cases, 19);
}

}  // namespace
}  // namespace casebook::evidence::inspect
