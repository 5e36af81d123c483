// Facts in the simulator's log: the steps that they give, and what becomes of wrong ones.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/samples.hpp"
#include "evidence/simulator_log.hpp"
#include "evidence/story/equation.hpp"

namespace casebook::evidence::facts {
namespace {

TraceValue int32(std::string name, std::int64_t number) {
  return {std::move(name), ValueType::signed_integer, 32, static_cast<std::uint32_t>(number)};
}

Frame on_line(int line) { return {"fill(char*, int, int)", "k.cu", line}; }

/// The launch on line 9 leads to `int offset = row * pitch;` on line 3, which wraps.
History wrapping_history() {
  const std::vector<TraceValue> factors = {int32("row", 35), int32("pitch", 1 << 26)};
  TraceValue offset = int32("offset", 0x8c000000);
  offset.true_value = "2348810240";
  return {{{.kind = Deed::Kind::launch, .where = on_line(9), .name = "fill", .operands = factors},
           {.where = on_line(3),
            .actor = Actor{.kernel = "fill"},
            .target = "offset",
            .expression = "row * pitch",
            .value = offset,
            .operands = factors,
            .turn = Turn{OriginKind::wrap, "*", factors, offset}}}};
}

std::string log_of(Event event, const std::string& harness = "",
                   std::optional<History> history = {}) {
  const Site site{.device_frames = {on_line(4)},
                  .facts = std::make_shared<const TraceFacts>(
                      TraceFacts{std::move(event), std::move(history)})};
  return simulator_log::start_line(harness, true) +
         simulator_log::finding_line({.kind = Kind::out_of_bounds,
                                      .access = Access::write,
                                      .size = 1,
                                      .thread = Index3{},
                                      .block = Index3{},
                                      .address = 0x8c000000,
                                      .site = std::make_shared<const Site>(site)}) +
         simulator_log::summary_line(1);
}

std::string history_log(History history) { return log_of(BadAccess{}, "", std::move(history)); }

std::string steps_in(std::string log) {
  const auto run = read_log(std::move(log));
  std::string text;
  for (const TraceStep& step : run.findings.at(0).site->trace) {
    text += fmt::format("{}{}: {}\n", step.where.line, step.mark ? "!" : "", step.text);
  }
  return text;
}

std::string with_replaced(std::string log, std::string_view old_text, std::string_view new_text) {
  return log.replace(log.find(old_text), old_text.size(), new_text);
}

TEST(Facts, AreWordedWhenTheLogIsRead) {
  const std::string log = history_log(wrapping_history());
  EXPECT_THAT(log, Not(HasSubstr("\"trace\"")));
  EXPECT_EQ(steps_in(log),
            "9: The host launches fill, with row = 35 and pitch = 67108864.\n"
            "3!: In thread (0,0,0) of block (0,0,0): offset = row * pitch = 35 * 67108864 = "
            "2348810240, which does not fit a signed 32-bit integer. It wraps to -1946157056.\n"
            "4: The thread writes 1 byte at 0x8c000000, where there is no memory.\n");
}

TEST(Facts, ANameIsReplacedOnlyWhereItStandsForItsValue) {
  const auto worked_out = [](const char* expression) {
    return story::substitute(expression, {int32("n", -2), int32("row[-2]", 7)}).text;
  };
  EXPECT_EQ(worked_out("4 - n + row[n]"), "4 - (-2) + 7");
  EXPECT_EQ(worked_out("min(n, span.n) + sizeof(n)"), "min(-2, span.n) + sizeof(n)");
  EXPECT_EQ(worked_out("next(&n)"), "next(&n)");
  EXPECT_EQ(worked_out("n++ + n"), "n++ + n");
}

TEST(Facts, TheLogSaysWhichFramesAreTheHarness) {
  const Leak leak{{.allocated = {{"rig::allocate()", "rig.hpp", 9}, {"main", "k.cu", 30}}}};
  EXPECT_THAT(steps_in(log_of(leak)), HasSubstr("9: This line allocates"));
  EXPECT_THAT(steps_in(log_of(leak, "rig")), HasSubstr("30: This line allocates"));
}

TEST(Facts, WorkInTwoStreamsIsToldFromTheLinesThatQueuedIt) {
  const auto in_main = [](int line) { return Frames{{"main", "k.cu", line}}; };
  const StreamWork use{1,           "cudaLaunchKernel", "fill(char*)",
                       in_main(21), Access::write,      in_main(4)};
  const StreamWork free{.call = "cudaFreeAsync", .host_frames = in_main(22)};
  EXPECT_EQ(
      steps_in(log_of(FreedInUse{{.base = 0x100, .size = 8, .allocated = in_main(20)}, use, free})),
      "20: This line allocates 8 bytes at 0x100.\n"
      "21: This line queues kernel fill on stream 1. The host goes on without waiting for it.\n"
      "4: That kernel writes that allocation.\n"
      "22: This line queues cudaFreeAsync on the default stream. No event or synchronisation "
      "makes it wait for that work on stream 1. The memory can be reused while it is still in "
      "use.\n");
  const StreamWork allocation{2, "cudaMallocAsync", "", in_main(20)};
  EXPECT_THAT(steps_in(log_of(UsedBeforeAllocation{allocation, use})),
              HasSubstr("on stream 2.\n4: That kernel writes memory that may not exist yet."));
}

TEST(Facts, OnlyATracedLogNeedsFormatTwo) {
  EXPECT_THAT(simulator_log::start_line(), HasSubstr("\"format\":1"));
  EXPECT_THAT(simulator_log::start_line("", true), HasSubstr("\"format\":2"));
}

TEST(Facts, ThatAreTooLongForALineCostTheStepsButNotTheFinding) {
  const auto run = read_log(log_of(Leak{{.allocated = {{std::string(max_line_bytes, 'f')}}}}));
  EXPECT_TRUE(run.complete);
  EXPECT_THAT(run.findings.at(0).site->trace, IsEmpty());
}

TEST(Facts, ThatAreWrongAreRefusedByName) {
  const std::string log = history_log(wrapping_history());
  const auto refusal_of = [&](std::string_view old_text, std::string_view new_text) {
    return refusal([&] { read_log(with_replaced(log, old_text, new_text)); });
  };
  EXPECT_EQ(refusal_of("\"width\":32", "\"width\":0"),
            "line 2 has bad facts: history: deeds: operands: it must be a value of 1 to 64 bits");
  EXPECT_THAT(refusal_of("\"line\":9", "\"line\":-1"),
              HasSubstr("line: it must be a whole number"));
  EXPECT_THAT(refusal_of("\"0x23\"", "\"35\""), HasSubstr("bits: it must be a hex string"));
  EXPECT_THAT(refusal_of("\"wrap\"", "\"curse\""), HasSubstr("does not know \"curse\""));
  EXPECT_THAT(refusal_of("bad_access", "omen"), HasSubstr("does not know \"omen\""));
  EXPECT_THAT(refusal_of("row", std::string(600, 'r')), HasSubstr("a shorter name"));
}

TEST(Facts, AHistoryPastItsLimitIsRefused) {
  History history = wrapping_history();
  history.deeds.resize(History::most_deeds + 1);
  EXPECT_THAT(refusal([&] { read_log(history_log(history)); }), HasSubstr("at most 96 deeds"));
}

TEST(Facts, AnyHistoryGivesAtMostTwelveStepsAndKeepsItsOrigin) {
  std::mt19937_64 random(1);
  const auto below = [&](std::size_t count) {
    return static_cast<std::uint32_t>(random() % count);
  };
  const auto any_value = [&] {
    return TraceValue{std::string(below(2), 'x'), static_cast<ValueType>(below(4)), 8 << below(4),
                      random() >> below(64)};
  };
  for (int round = 0; round < 60; ++round) {
    History history = wrapping_history();
    history.deeds[1].distance = below(50);
    while (history.deeds.size() < 30) {
      Deed deed{.kind = static_cast<Deed::Kind>(below(15)),
                .where = on_line(static_cast<int>(10 + below(40))),
                .expression = below(2) == 0 ? "x + 1" : "",
                .is_statement = below(2) == 0,
                .operands = std::vector(below(3), any_value()),
                .compared = std::vector(below(3), any_value()),
                .bearing = static_cast<Deed::Bearing>(below(5)),
                .size = below(3),
                .distance = below(50)};
      if (below(4) != 0) deed.actor = Actor{.launch = below(2), .thread = {below(2), 0, 0}};
      if (below(4) != 0) deed.value = any_value();
      history.deeds.push_back(deed);
    }
    const std::string steps = steps_in(history_log(history));
    EXPECT_LE(std::ranges::count(steps, '\n'), 12) << round;
    EXPECT_THAT(steps, HasSubstr("3!: ")) << round;
  }
}

TEST(Facts, EveryEventSurvivesMissingFields) {
  const std::string log = log_of(Leak{});
  const std::size_t finding = log.find('\n') + 1;
  for (const char* event : {"bad_access", "uninitialized_read", "leak", "race", "split_barrier",
                            "stall", "abort", "stream_race", "freed_in_use",
                            "used_before_allocation", "not_finite", "failed_call", "answer"}) {
    const auto run =
        read_log(log.substr(0, finding) + R"({"casebook_simulator":"finding","facts":{")" + event +
                 "\":{}}}\n" + simulator_log::summary_line(1));
    EXPECT_NE(run.findings.at(0).site->facts, nullptr) << event;
  }
}

}  // namespace
}  // namespace casebook::evidence::facts
