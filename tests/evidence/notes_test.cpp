#include <algorithm>
#include <random>

#include "evidence/pack/notes_edit.hpp"
#include "evidence/reviewed_pack.hpp"
#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {
namespace {

using Edited = NotesEdit::Kind;

/// The origin has a star.
std::vector<std::string> told_texts(std::string_view notes) {
  std::vector<std::string> texts;
  const Pack pack = traced_pack(notes);
  for (const ToldStep& step : told_steps(pack)) {
    texts.emplace_back(std::string(step.text()) + (step.is_origin ? "*" : ""));
  }
  return texts;
}

std::string edited(const std::string& notes, const NotesEdit& edit) {
  return edit_notes(notes, manuscript_of(traced_pack(notes)), edit);
}

std::string step_table(int line, const std::string& rest) {
  return "[[step]]\nfile = 'k.cu'\nline = " + std::to_string(line) + '\n' + rest + '\n';
}

TEST(NotedSteps, TakeThePlaceOfTheSimulatorsAndMayQuoteThem) {
  EXPECT_THAT(told_texts(""), ElementsAre("first", "second*", "third", "last"));
  EXPECT_THAT(
      told_texts(step_table(2, "traced = 2") + step_table(3, "text = 'mine'\norigin = true") +
                 step_table(2, "traced = 1")),
      ElementsAre("third", "mine*", "second"));
  EXPECT_THAT(told_texts(step_table(1, "hidden = true")), ElementsAre("second*", "third", "last"));
}

TEST(NotedSteps, AMistakeIsNamedWithItsLine) {
  const auto problem = [](const std::string& notes) { return refusal([&] { told_texts(notes); }); };
  const std::string origin = step_table(1, "text = 'a'\norigin = true");
  EXPECT_THAT(problem(origin + origin), HasSubstr("notes.toml:10: 'step[1].origin'"));
  EXPECT_THAT(problem(step_table(1, "")), HasSubstr("'step[0].text' is missing"));
  EXPECT_THAT(problem("[[step]]\ntext = 'a'"), HasSubstr("'step[0].file' is missing"));
  EXPECT_THAT(make_walkthrough({traced_pack(step_table(99, "text = 'a'"))}).warnings,
              ElementsAre(HasSubstr("a step at k.cu:99")));
}

TEST(NotesEdits, AnySeriesDoesWhatAListWouldAndKeepsEveryComment) {
  std::mt19937 random(2);
  std::string notes = std::string(notes_template()) + "\n# mine\n" +
                      step_table(5, "text = 'own' # beside") + "# last words";
  const auto comments = std::ranges::count(notes, '#');
  std::vector<std::string> expected{"own"};
  for (int round = 0; round < 60; ++round) {
    const std::size_t at = random() % expected.size();
    const auto there = expected.begin() + static_cast<std::ptrdiff_t>(at);
    NotesEdit edit{.text = "text \"" + std::to_string(round) + "\"\n[[step]]",
                   .step = {"k.cu", 3},
                   .position = at};
    const auto choice = random() % 5;
    if (choice == 0 && expected.size() > 1) {
      edit.kind = Edited::hide_step;
      expected.erase(there);
    } else if (choice == 1) {
      edit.kind = Edited::move_earlier;
      if (at > 0) std::iter_swap(there, there - 1);
    } else if (choice == 2) {
      edit.kind = Edited::move_later;
      if (at + 1 < expected.size()) std::iter_swap(there, there + 1);
    } else if (choice == 3) {
      edit.kind = Edited::reword_step;
      *there = edit.text;
    } else {
      edit.kind = Edited::add_step;
      expected.insert(there, edit.text);
    }
    notes = edited(notes, edit);
    ASSERT_EQ(told_texts(notes), expected) << notes;
    ASSERT_EQ(std::ranges::count(notes, '#'), comments) << notes;
  }
}

TEST(NotesEdits, TheFirstKeepsTheSimulatorsStepsAndCopiesNoneOfTheirWords) {
  std::string notes = edited("", {Edited::add_step, "mine", {"k.cu", 3}, 3});
  EXPECT_THAT(notes, Not(HasSubstr("second")));
  notes = edited(notes, {.kind = Edited::toggle_origin, .position = 3});
  notes = edited(notes, {.kind = Edited::hide_step, .position = 0});
  EXPECT_THAT(told_texts(notes), ElementsAre("second", "third", "mine*", "last"));
  EXPECT_EQ(manuscript_of(traced_pack(notes)).left_out(), 1);
  notes = edited(edited(notes, {Edited::restore_steps}), {Edited::reword_step, "", {}, 3});
  EXPECT_THAT(told_texts(notes), ElementsAre("first", "second*", "third", "last"));
}

TEST(NotesEdits, AChangeMadeElsewhereIsKeptOrRefusesTheSave) {
  const TemporaryFolder folder;
  const auto file = folder.path() / "notes.toml";
  const Manuscript seen = manuscript_of(traced_pack("title = 'old'"));
  const std::string theirs = "title = 'theirs'\n" + step_table(1, "text = 'theirs'");
  write_file(file, theirs);
  for (const Edited kind : {Edited::title, Edited::hide_step}) {
    EXPECT_THAT(refusal([&] {
                  save_notes(folder.path(), seen, {kind, "mine"});
                }),
                HasSubstr("nothing was saved"));
    EXPECT_EQ(read_file(file), theirs);
  }
  const Notes merged = save_notes(folder.path(), seen, {Edited::explanation, "mine"});
  EXPECT_EQ(merged.title + merged.explanation + merged.steps.at(0).text, "theirsminetheirs");

  write_file(file, "title = 'half");
  EXPECT_THROW(save_notes(folder.path(), seen, {Edited::headline, "mine"}), InputError);
  EXPECT_EQ(read_file(file), "title = 'half");
}

TEST(NotesEdits, ANoteIsAddedChangedAndRemovedAndAnInlineArrayIsLeftAlone) {
  std::string notes = edited("", {Edited::note, "one", {"k.cu", 2}});
  notes = edited(notes, {Edited::note, "two", {"k.cu", 2}});
  EXPECT_EQ(notes, "[[note]]\nfile = \"k.cu\"\nline = 2\ntext = \"two\"\n");
  EXPECT_EQ(edited(notes, {Edited::note, "", {"k.cu", 2}}), "");
  EXPECT_THAT(
      refusal([] {
        edited("note = [{file = 'k.cu', line = 1, text = 'a'}]", {Edited::note, "b", {"k.cu", 2}});
      }),
      HasSubstr("[[note]]"));
}

}  // namespace
}  // namespace casebook::evidence
