// Facts in the simulator's log: the steps that they give, and what becomes of wrong ones.
#include <fmt/format.h>

#include <random>

#include "evidence/facts/trace_facts.hpp"
#include "evidence/samples.hpp"
#include "evidence/simulator_log.hpp"

namespace casebook::evidence::facts {
namespace {

/// `int offset = row * pitch;` on line 3 wraps, and line 4 adds it to `data`.
ValueSlice wrapping_slice() {
  const auto int32 = [](std::uint64_t bits) { return Number{ValueType::signed_integer, 32, bits}; };
  const auto pointer = [](std::uint64_t bits) {
    return Number{ValueType::signed_integer, 64, bits};
  };
  return {
      .values = {{.operation = Operation::parameter, .number = int32(35), .name = "row"},
                 {.operation = Operation::parameter, .number = int32(1 << 26), .name = "pitch"},
                 {.operation = Operation::multiply,
                  .number = int32(0x8c000000),
                  .inputs = {0, 1},
                  .stack = 0,
                  .instruction = 1,
                  .damage = Damage{0x8c000000, OriginKind::wrap}},
                 {.operation = Operation::parameter,
                  .number = pointer(0x100000000),
                  .is_address = true,
                  .name = "data"},
                 {.operation = Operation::add,
                  .number = pointer(0x8c000000),
                  .is_address = true,
                  .inputs = {3, 2},
                  .stack = 1,
                  .instruction = 2}},
      .scopes = {{"fill(char*, int, int)", "k.cu"}},
      .stacks = {{{0, 3}}, {{0, 4}}},
      .assignments = {{.line = {0, 3}, .variable = "offset", .operators = {Operation::multiply}}},
      .kernel = {0, 2},
      .user = 1};
}

std::string log_of(Event event, const std::string& harness = "") {
  const Site site{.device_frames = {{"fill(char*, int, int)", "k.cu", 4}},
                  .facts = std::make_shared<const TraceFacts>(TraceFacts{std::move(event)})};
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

std::string slice_log(ValueSlice slice) { return log_of(BadAccess{.address = std::move(slice)}); }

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
  const std::string log = slice_log(wrapping_slice());
  EXPECT_THAT(log, Not(HasSubstr("\"trace\"")));
  EXPECT_EQ(steps_in(log),
            "2: Thread (0,0,0) of block (0,0,0) starts with row = 35, pitch = 67108864 and data = "
            "0x100000000.\n"
            "3!: row * pitch = 35 * 67108864 = 2348810240, which does not fit a signed 32-bit "
            "integer. It wraps: offset is -1946157056.\n"
            "4: The address is data + offset = data + (-1946157056) = 0x8c000000.\n"
            "4: The thread writes 1 byte at 0x8c000000, where there is no memory.\n");
}

TEST(Facts, ALineNamesAValueOnlyIfItsOperatorsMatch) {
  ValueSlice slice = wrapping_slice();
  slice.assignments[0].operators = {Operation::shift_left};
  EXPECT_THAT(steps_in(slice_log(slice)), HasSubstr("offset is"));
  slice.assignments[0].operators = {Operation::multiply, Operation::add};
  EXPECT_THAT(steps_in(slice_log(slice)), HasSubstr("the result is"));
}

TEST(Facts, TheLogSaysWhichFramesAreTheHarness) {
  const Leak leak{{.allocated = {{"rig::allocate()", "rig.hpp", 9}, {"main", "k.cu", 30}}}};
  EXPECT_THAT(steps_in(log_of(leak)), HasSubstr("9: This line allocates"));
  EXPECT_THAT(steps_in(log_of(leak, "rig")), HasSubstr("30: This line allocates"));
}

TEST(Facts, WorkInTwoStreamsIsToldFromTheLinesThatQueuedIt) {
  const auto on_line = [](int line) { return Frames{{"main", "k.cu", line}}; };
  const StreamWork use{1,           "cudaLaunchKernel", "fill(char*)",
                       on_line(21), Access::write,      on_line(4)};
  const StreamWork free{.call = "cudaFreeAsync", .host_frames = on_line(22)};
  EXPECT_EQ(
      steps_in(log_of(FreedInUse{{.base = 0x100, .size = 8, .allocated = on_line(20)}, use, free})),
      "20: This line allocates 8 bytes at 0x100.\n"
      "21: This line queues kernel fill on stream 1. The host goes on without waiting for it.\n"
      "4: That kernel writes that allocation.\n"
      "22: This line queues cudaFreeAsync on the default stream. No event or synchronisation "
      "makes it wait for that work on stream 1. The memory can be reused while it is still in "
      "use.\n");
  const StreamWork allocation{2, "cudaMallocAsync", "", on_line(20)};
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
  const std::string log = slice_log(wrapping_slice());
  const auto refusal_of = [&](std::string_view old_text, std::string_view new_text) {
    return refusal([&] { read_log(with_replaced(log, old_text, new_text)); });
  };
  EXPECT_EQ(
      refusal_of("[0,1]", "[0,2]"),
      "line 2 has bad facts: bad_access: address: value 2: its input 2 does not come before it");
  EXPECT_THAT(refusal_of("[0,1]", "[4,1]"), HasSubstr("input 4 does not come before it"));
  EXPECT_THAT(refusal_of("[0,1]", "[0]"), HasSubstr("cannot have 1 input"));
  EXPECT_THAT(refusal_of("[0,1]", "[0,-1]"), HasSubstr("inputs: it must be a whole number"));
  EXPECT_THAT(refusal_of("[0,1]", "[0,4294967297]"), HasSubstr("from 0 to 4294967295"));
  EXPECT_THAT(refusal_of("\"stack\":1", "\"stack\":2"), HasSubstr("the slice has 2 stacks"));
  EXPECT_THAT(refusal_of("\"user\":1", "\"user\":7"), HasSubstr("refers to stack 7"));
  EXPECT_THAT(refusal_of("[{\"line\":4}]", "[]"), HasSubstr("a stack is empty"));
  EXPECT_THAT(refusal_of("[{\"line\":4}]", "[{\"scope\":1}]"), HasSubstr("refers to scope 1"));
  EXPECT_THAT(refusal_of("\"width\":32", "\"width\":0"), HasSubstr("a width of 0 bits"));
  EXPECT_THAT(refusal_of("\"0x23\"", "\"35\""), HasSubstr("bits: it must be a hex string"));
  EXPECT_THAT(refusal_of("\"wrap\"", "\"freed\""), HasSubstr("cannot have such a loss"));
  EXPECT_THAT(refusal_of("bad_access", "omen"), HasSubstr("does not know \"omen\""));
  EXPECT_THAT(refusal_of("row", std::string(300, 'r')), HasSubstr("limit of 256 bytes"));
}

TEST(Facts, ASlicePastItsLimitsIsRefused) {
  ValueSlice slice = wrapping_slice();
  slice.values.resize(ValueSlice::most_values + 1);
  EXPECT_THAT(refusal([&] { read_log(slice_log(slice)); }), HasSubstr("this one has 2049"));
  slice = wrapping_slice();
  slice.scopes[0].function.resize(100'000, 'f');
  slice.stacks[0].resize(200);
  EXPECT_THAT(refusal([&] { read_log(slice_log(slice)); }), HasSubstr("limit of 16 MiB"));
}

TEST(Facts, AnExpressionThatDoublesWithEachValueStaysShort) {
  ValueSlice slice = wrapping_slice();
  slice.values.resize(1);
  // A side use on the same line makes each sum part of another statement than the next sum's.
  for (ValueId sum = 0; slice.values.size() < 400; sum += 2) {
    for (int use = 0; use < 2; ++use) {
      slice.values.push_back({.operation = Operation::add,
                              .inputs = {sum, sum},
                              .stack = 0,
                              .instruction = slice.result() + 1});
    }
  }
  EXPECT_LT(steps_in(slice_log(slice)).size(), 20'000);
}

TEST(Facts, AnyValidSliceGivesAFewSteps) {
  std::mt19937_64 random(1);
  const auto below = [&](std::size_t count) {
    return static_cast<std::uint32_t>(random() % count);
  };
  for (int round = 0; round < 150; ++round) {
    ValueSlice slice = wrapping_slice();
    slice.stacks.push_back({{0, 0}, {0, 4}});
    while (slice.values.size() < 30) {
      Value value{
          .operation = static_cast<Operation>(below(static_cast<int>(Operation::other) + 1)),
          .number = {static_cast<ValueType>(below(4)), static_cast<std::uint8_t>(8 << below(4)),
                     random() >> below(64)},
          .is_address = below(4) == 0,
          .inputs = std::vector<ValueId>(below(3)),
          .stack = below(3),
          .instruction = below(20),
          .named_on = {3}};
      if (!can_take(value.operation, value.inputs.size())) continue;
      for (ValueId& input : value.inputs) input = slice.result() - below(4);
      if (!value.inputs.empty() && below(5) == 0) {
        value.damage = {random(), static_cast<OriginKind>(below(3))};
      }
      slice.values.push_back(value);
    }
    const std::size_t steps = read_log(slice_log(slice)).findings.at(0).site->trace.size();
    EXPECT_THAT(steps, ::testing::AllOf(::testing::Ge(2), ::testing::Le(10))) << round;
  }
}

TEST(Facts, EveryEventSurvivesMissingFields) {
  const std::string log = log_of(Leak{});
  const std::size_t finding = log.find('\n') + 1;
  for (const char* event :
       {"bad_access", "uninitialized_read", "leak", "race", "split_barrier", "stall", "abort",
        "stream_race", "freed_in_use", "used_before_allocation"}) {
    const auto run =
        read_log(log.substr(0, finding) + R"({"casebook_simulator":"finding","facts":{")" + event +
                 "\":{}}}\n" + simulator_log::summary_line(1));
    EXPECT_NE(run.findings.at(0).site->facts, nullptr) << event;
  }
}

}  // namespace
}  // namespace casebook::evidence::facts
