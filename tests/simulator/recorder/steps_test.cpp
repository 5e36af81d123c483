#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "recorded_run.hpp"

namespace casebook::testing {
namespace {

std::vector<int> lines_of(const std::vector<ThreadStep>& steps) {
  std::vector<int> lines(steps.size());
  std::ranges::transform(steps, lines.begin(), &ThreadStep::line);
  return lines;
}

std::vector<int> marked_lines(const std::vector<std::string>& marks) {
  std::vector<int> lines(marks.size());
  std::ranges::transform(marks, lines.begin(), marked);
  return lines;
}

TEST(RecordedSteps, EveryLineSetsWhatItSetsOnTheHost) {
  const auto [run, recording] = record("values");
  using History = std::map<std::pair<int, std::string>, std::vector<std::string>>;
  std::map<unsigned, History> on_host;
  std::istringstream printed(run.output);
  unsigned thread = 0;
  int line = 0;
  for (std::string name, bytes; printed >> thread >> line >> name >> bytes;)
    on_host[thread][{line, name}].push_back(bytes);
  ASSERT_EQ(on_host.size(), 40U);

  for (auto& [number, expected] : on_host) {
    History recorded;
    for (const ThreadStep& step : steps_of(recording, number)) {
      for (const auto& [name, bytes] : step.values) {
        // The host prints neither parameters nor counters.
        const bool is_whole = name != "span" || step.line != marked("widen");
        if (!variable_named(recording, name).is_parameter && name != "round" && is_whole)
          recorded[{step.line, name}].push_back(bytes);
      }
    }
    // Its first member is set before the call on that line, and its second after.
    for (auto& [place, history] : recorded) {
      if (place.second == "span") history.erase(history.begin(), history.end() - 1);
    }
    ASSERT_EQ(recorded, expected) << "thread " << number;
  }
}

TEST(RecordedSteps, ACalleeSetsItsCallersVariableThroughAReference) {
  const rec::Recording recording = record("values").recording;
  const std::vector<ThreadStep> steps = steps_of(recording, 3);
  const auto step = std::ranges::find(steps, marked("widen"), &ThreadStep::line);
  ASSERT_NE(step, steps.end());
  EXPECT_EQ(step->values.at("span"), hex_of(std::array{3, 11}));
  EXPECT_EQ(recording.calls[step->call].function, "widen");
  EXPECT_EQ(recording.calls[step->call].called_from.number, marked("call widen"));

  const auto placed = std::ranges::find_if(recording.placements, [&](const rec::Placement& it) {
    return recording.variables[it.variable].name == "span";
  });
  ASSERT_NE(placed, recording.placements.end());
  EXPECT_EQ(step[-1].values.at("target"), hex_of(placed->address));
}

TEST(RecordedSteps, FollowTheSourceWithNoStepOfTheCompilers) {
  const rec::Recording recording = record("steps").recording;
  const std::vector<std::string> whole_round = {"loop",       "second round", "add", "twice",
                                                "twice body", "twice return", "add"};
  std::vector<std::string> common = {"steps", "start"};
  common.insert(common.end(), whole_round.begin(), whole_round.end());
  common.insert(common.end(), {"loop", "second round", "continue"});
  common.insert(common.end(), whole_round.begin(), whole_round.end());
  common.insert(common.end(), {"loop", "one line", "one line", "one line", "test"});

  std::vector<std::string> first = common;
  first.insert(first.end(), {"else", "store", "end"});
  EXPECT_EQ(lines_of(steps_of(recording, 0)), marked_lines(first));
  std::vector<std::string> second = common;
  second.insert(second.end(), {"then", "factorial", "factorial test", "factorial call", "factorial",
                               "factorial test", "factorial base", "factorial call",
                               "factorial return", "then", "store", "end"});
  EXPECT_EQ(lines_of(steps_of(recording, 1)), marked_lines(second));
}

TEST(RecordedSteps, EachInlinedCallIsOneOfItsOwnAndSetsItsParameters) {
  const rec::Recording recording = record("steps").recording;
  std::vector<ThreadStep> headings = steps_of(recording, 0);
  std::erase_if(headings, [](const ThreadStep& step) { return step.line != marked("twice"); });
  ASSERT_EQ(headings.size(), 2U);
  EXPECT_NE(headings[0].call, headings[1].call);
  EXPECT_EQ(headings[1].values.at("x"), hex_of(2));
  const rec::Call& call = recording.calls[headings[1].call];
  EXPECT_EQ(call.function, "twice");
  EXPECT_EQ(recording.calls[call.caller].function, "steps");
}

TEST(RecordedSteps, TypesAreThoseOfTheSource) {
  const rec::Recording recording = record("typed").recording;
  const auto type_of = [&](const char* name) {
    return recording.types[variable_named(recording, name).type];
  };
  EXPECT_EQ(recording.launches.at(0).kernel, "typed<int>");
  EXPECT_EQ(type_of("total").name, "int64_t");
  EXPECT_EQ(type_of("total").kind, rec::Type::Kind::signed_integer);
  EXPECT_TRUE(type_of("in").name.starts_with("const int*")) << type_of("in").name;
  EXPECT_EQ(recording.types.at(type_of("in").element).size, 4U);
  EXPECT_EQ(type_of("mode").enumerators.at(1).name, "doubled");
  EXPECT_EQ(type_of("mode").enumerators.at(1).value, 5);

  const std::vector<rec::Member> tagged = type_of("tagged").members;
  ASSERT_EQ(tagged.size(), 4U);
  EXPECT_EQ(tagged[1].name, "last");
  EXPECT_EQ(std::tuple(tagged[3].offset, tagged[3].first_bit, tagged[3].bits),
            std::tuple(8U, 3, 29));
  const std::vector<rec::Member> node = type_of("node").members;
  EXPECT_EQ(recording.types.at(recording.types[node.at(0).type].element).name, "Node");
  const rec::Type& weights = recording.types[node.at(1).type];
  EXPECT_EQ(weights.name, "float[2][3]");
  EXPECT_EQ(recording.types[weights.element].name, "float[3]");

  const std::vector<ThreadStep> steps = steps_of(recording, 0);
  EXPECT_EQ(steps.at(0).values.at("tagged"), hex_of(std::array{1, 2, -6 * 8 + 5}));
  EXPECT_EQ(steps.at(0).values.at("mode"), hex_of(5));
  EXPECT_EQ(steps.at(1).values.at("limit"), hex_of(4));
  EXPECT_EQ(steps.at(1).values.at("total"), hex_of(std::int64_t{3}));
}

}  // namespace
}  // namespace casebook::testing
