#include <gmock/gmock.h>

#include "tests/evidence/inspect/shipped.hpp"
#include "tests/viewer/state/fake_workbench.hpp"
#include "tests/viewer/state/sample_content.hpp"
#include "viewer/state/controller.hpp"
#include "viewer/state/keys.hpp"

namespace casebook::viewer {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class InspectPage : public ::testing::Test {
 protected:
  InspectPage() {
    workbench.finish_opening(sample_content(false));
    controller.update();
  }

  void press(std::initializer_list<std::string_view> keys) {
    for (const std::string_view key : keys)
      controller.handle(request_for_key(key).value_or(Request{}));
  }
  void arrive(const std::string& name, const inspect::BlockRequest& request = {}) {
    workbench.finish([=](Content& content) {
      content.recordings.last = {inspect::shipped_playback(name), request, !request.block};
      ++content.recordings.count;
    });
    controller.update();
  }
  void open(const std::string& name) {
    press({"i"});
    arrive(name);
    workbench.take_calls();
  }
  const InspectView& view() { return controller.inspector().view(); }
  int line() { return view().stack.front().line.number; }
  template <typename Shown>
  const Shown& panel() {
    return std::get<Shown>(view().panel);
  }

  FakeWorkbench workbench;
  Controller controller{workbench, {}, Page::guide};
};

TEST_F(InspectPage, IsOpenInAnUnsolvedCaseAndAsksForItsRecordingOnce) {
  EXPECT_THAT(workbench.take_calls(), IsEmpty());
  press({"i", "Down", "1", "i"});
  EXPECT_EQ(controller.navigation().page, Page::inspect);
  EXPECT_THAT(workbench.take_calls(), ElementsAre("record shipped"));
  arrive("case12");
  EXPECT_EQ(line(), 23);
  EXPECT_THAT(view().fault, HasSubstr("read of size 16"));
}

TEST_F(InspectPage, KeysStepAndShowTheirWords) {
  open("case12");
  press({"Up", "Up"});
  EXPECT_EQ(line(), 21);
  EXPECT_EQ(controller.inspector().last_command(), "reverse-next");
  press({"Shift+PgUp"});
  EXPECT_EQ(line(), 43);
  press({"Shift+Up", "y", "PgDn"});
  EXPECT_EQ(line(), 11);
  press({"Shift+Right", "g"});
  EXPECT_EQ(line(), 23);
  EXPECT_EQ(controller.inspector().debugger()->path().thread().number, 1U);
  press({"Down"});
  EXPECT_THAT(controller.toast(), HasSubstr("stops at this fault"));
}

TEST_F(InspectPage, ValuesStandBesideTheLinesThatSetThem) {
  open("case12");
  press({"Up", "Up", "Up"});
  std::map<int, std::pair<std::string, inspect::LineValues::Age>> shown;
  for (const inspect::LineValues& values : view().line_values) {
    shown[values.line.number] = {values.changes[0].name + "=" + values.changes[0].value.text,
                                 values.age};
  }
  using enum inspect::LineValues::Age;
  EXPECT_EQ(shown[11], std::pair(std::string("past=0"), past));
  EXPECT_EQ(shown[42], std::pair(std::string("head=0"), current));
  EXPECT_EQ(shown[20], std::pair(std::string("packs=7630"), coming));
  EXPECT_FALSE(shown.contains(21));
}

TEST_F(InspectPage, AStructOpensAndAVariableSpreadsOverTheBlock) {
  open("case16");
  controller.handle({Action::open_value, 0, "own"});
  EXPECT_EQ(panel<ValuesPanel>().variables.at(2).expression, "own.column");
  controller.handle({Action::show_across, 0, "group"});
  const inspect::Spread& spread = panel<ThreadsPanel>().spread;
  EXPECT_EQ(spread.active, 32U);
  EXPECT_EQ(spread.threads.at(6).value.text, "2");
  EXPECT_EQ(spread.threads.at(7).heat, 1.0F);
  EXPECT_FALSE(spread.threads.at(32).is_active);
}

TEST_F(InspectPage, ACellLeadsToItsWrite) {
  open("case16");
  press({"m", "m"});
  controller.handle({Action::follow_cell, 11});
  EXPECT_EQ(line(), 43);
  EXPECT_THAT(controller.toast(), HasSubstr("Thread (96,0,0) wrote partials[11]"));
  const std::vector<inspect::MemoryCell>& cells = panel<MemoryPanel>().cells;
  EXPECT_EQ(cells.at(11).access, evidence::Access::write);
  EXPECT_EQ(cells.at(11).state, inspect::Reading::State::unwritten);
  EXPECT_EQ(cells.at(3).state, inspect::Reading::State::known);
}

TEST_F(InspectPage, AnotherBlockIsRecordedWhileThisOneStays) {
  open("case01");
  press({"Up"});
  const int before = line();
  controller.handle({Action::debug, 0, "cuda block 2"});
  EXPECT_THAT(workbench.take_calls(), ElementsAre("record shipped block 2"));
  EXPECT_EQ(line(), before);
  arrive("case01", {.block = evidence::Index3{2, 0, 0}});
  EXPECT_EQ(line(), before);
}

TEST_F(InspectPage, ATypedCommandAnswersInTheConsole) {
  open("case12");
  press({":"});
  controller.handle({Action::paste, 0, "p packs * 4"});
  press({"Enter"});
  EXPECT_THAT(controller.inspector().console(),
              ElementsAre("(casebook) p packs * 4", "$1 = 30520"));
  EXPECT_EQ(controller.inspector().choices().panel, Panel::console);
  press({"Enter"});
  EXPECT_FALSE(controller.navigation().typing);
}

TEST_F(InspectPage, WhatOnlyTheSimulatorKnowsWaitsUntilTheCaseIsSolved) {
  open("case19");
  EXPECT_THAT(view().fault, HasSubstr("only the simulator"));
  workbench.finish([](Content& content) { content.document = sample_content(true).document; });
  controller.update();
  EXPECT_THAT(view().fault, HasSubstr("Race between streams"));
}

TEST_F(InspectPage, AFailedTestOpensWithTheLearnersCopy) {
  controller.handle({Action::inspect_test, 0, " Scale.Odd"});
  EXPECT_EQ(controller.navigation().page, Page::inspect);
  EXPECT_THAT(workbench.take_calls(), ElementsAre("record own Scale.Odd"));
}

TEST_F(InspectPage, EveryPanelComposesAtEitherEndOfEveryCase) {
  press({"i"});
  for (int number = 1; number <= 20; ++number) {
    arrive(fmt::format("case{:02}", number));
    if (controller.inspector().debugger() == nullptr) continue;  // Its launch is refused.
    for (const char* command : {"compare", "start"}) {
      controller.handle({Action::debug, 0, command});
      for (std::size_t i = 0; i < panel_names.size(); ++i) {
        controller.handle({Action::show_panel, static_cast<int>(i)});
        EXPECT_EQ(view().panel.index(), i) << number;
      }
    }
  }
}

}  // namespace
}  // namespace casebook::viewer
