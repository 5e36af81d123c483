#include <nlohmann/json.hpp>

#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

std::string module_entry(const std::string& name, const std::string& cases) {
  return "[[module]]\nname = \"" + name + "\"\ntitle = \"The " + name +
         "\"\nsummary = \"\"\ncases = [" + cases + "]\n";
}

/// Two cases in the module "basics", which has a lesson.
template <typename Base>
class WithAModule : public Base {
 protected:
  WithAModule() {
    this->add_second_case();
    this->write("cases/path.toml",
                "format = 1\n" + module_entry("basics", R"("case01_scale", "case02_other")"));
    this->write(
        "cases/lessons/basics.md",
        "# A method\n\nRead **first**.\n---\n<!-- for the\nslides -->\n| Tool | Sees |\n|---|---|\n"
        "| memcheck | a \\| b |\n\n```\n--- kept\n---\n```\n");
    this->write("cases/lessons/cheat-sheet.md", "All on one page\x1b[2J");
  }
};

using Lessons = WithAModule<Sandbox>;
using EndOfAModule = WithAModule<CudaSandbox>;

TEST_F(Lessons, ComeOnceBeforeAModulesFirstCase) {
  const Outcome first = run("casebook start");
  EXPECT_TRUE(ends_with(first, 0, "A method Read *first*. Tool Sees memcheck a | b --- kept ---"));
  EXPECT_THAT(first.out, Not(HasSubstr("slides")));
  EXPECT_THAT(run("casebook start 2").out, Not(HasSubstr("A method")));
  EXPECT_THAT(run("casebook reset 1; casebook start 1").out, Not(HasSubstr("A method")));
  EXPECT_TRUE(ends_with(run("casebook lesson bas"), 0, "A method"));
}

TEST_F(Lessons, AreListedAndNamed) {
  EXPECT_TRUE(ends_with(run("casebook lesson cheat-sheet"), 0, "All on one page\\x1b[2J"));
  const auto lessons = nlohmann::json::parse(run("casebook lesson --json").out)["lessons"];
  EXPECT_EQ(lessons[0],
            nlohmann::json({{"name", "basics"}, {"title", "The basics"}, {"read", false}}));
  EXPECT_EQ(lessons[1]["read"], true);
  EXPECT_TRUE(ends_with(run("casebook lesson basics --json"), 0, "\"text\": \"# A method"));
  EXPECT_TRUE(ends_with(run("casebook lesson ../path"), 2, "there are basics, cheat-sheet"));
}

TEST_F(Lessons, ATranscriptOpensByItsName) {
  const std::string pack = "cases/lessons/transcripts/at-work/";
  write(pack + "pack.json", R"({"format": 1, "sources": [], "runs": [{"backend": "gpu",
      "tool": "none", "complete": true, "exit_status": 0, "output": "runs/output.txt"}]})");
  write(pack + "runs/output.txt", "$ ./app\nsum = 3\n$ echo '<b>'\n<b>\n");
  write(pack + "notes.toml", "title = \"At work\"\nexplanation = \"It adds up.\"\n");
  EXPECT_TRUE(ends_with(run("casebook lesson"), 0, "at-work At work"));
  const Outcome shown = run("casebook show at-work");
  EXPECT_TRUE(ends_with(shown, 0,
                        "The session $ ./app sum = 3 $ echo '<b>' <b> What it shows It adds up."));
  EXPECT_THAT(shown.out, Not(HasSubstr("Root Cause")));
  EXPECT_TRUE(ends_with(run("casebook export at-work --format html"), 0, "&lt;b&gt;"));

  write(pack + "notes.toml", "[[step]]\nfile = \"app.cu\"\nline = 1\ntext = \"Here.\"\n");
  const std::string pages = run("casebook show at-work").out;
  EXPECT_THAT(pages, HasSubstr("Root Cause"));
  EXPECT_LT(pages.find("sum = 3"), pages.find("First Error"));
  EXPECT_EQ(pages.find("sum = 3"), pages.rfind("sum = 3"));
}

TEST_F(Lessons, APictureIsShownAsItIsOrRefused) {
  const std::string file = "cases/case01_scale/picture.txt";
  write(file, "[1]  ->  [2]\n |\n");
  EXPECT_THAT(run("casebook start").out, HasSubstr("    [1]  ->  [2]\n     |\n"));
  write(file, "ok\n" + std::string(61, '-'));
  EXPECT_TRUE(ends_with(run("casebook start 1"), 2, "picture.txt:2: this line has 61 columns"));
  write(file, std::string(10, '\n') + "x");
  EXPECT_TRUE(ends_with(run("casebook start 1"), 2, "has 11 lines, and a picture may have 10"));
  write(file, "a\tb");
  EXPECT_TRUE(ends_with(run("casebook start 1"), 2, "plain ASCII"));
}

TEST_F(EndOfAModule, IsToldByItsLastPassAndOutlivesAChangeOfPath) {
  edit("cases/case01_scale/case.toml", "[check]", "[cause]\nlines = \"5\"\n[check]");
  attempt("");
  EXPECT_THAT(run("casebook hint; casebook diagnose --line 4; casebook diagnose --line 5\n"
                  "casebook check")
                  .out,
              Not(HasSubstr("Module complete")));
  const Outcome last =
      run("casebook start; cp work/case01*/broken.cu work/case02*/; casebook check");
  EXPECT_TRUE(ends_with(last, 0,
                        "Module complete: The basics 2 of 2 cases solved, with 1 hint. Diagnoses "
                        "right: 1 of 1. case01 Scale (1 hint, diagnosis right in "
                        "the end) case02 Scale (no hints, no diagnosis)"));
  EXPECT_TRUE(ends_with(run("casebook list"), 0, "2 of 2 cases solved, with 1 hint"));

  const std::string progress = read("work/progress.json");
  write("cases/path.toml", "format = 1\n" + module_entry("rest", R"("case02_other")") +
                               module_entry("start", R"("case09_new", "case01_scale")"));
  const auto list = nlohmann::json::parse(run("casebook list --json").out);
  EXPECT_EQ(list["current"], "case02_other");
  EXPECT_EQ(list["modules"][1]["cases"][0], nlohmann::json({{"name", "case01_scale"},
                                                            {"solved", true},
                                                            {"hints_taken", 1},
                                                            {"diagnosis", "right_later"}}));
  EXPECT_TRUE(ends_with(run("casebook lesson rest"), 0, "Module complete: The rest"));
  EXPECT_EQ(read("work/progress.json"), progress);
}

TEST_F(EndOfAModule, APictureIsOnTheContextPageOfEachMedium) {
  write("cases/case01_scale/picture.txt", "[1]  ->  [2]\n");
  EXPECT_THAT(run("casebook capture 1 --on cpu >&2; casebook show 1 --page 3").out,
              HasSubstr("[1]  ->  [2]"));
  EXPECT_THAT(run("casebook export 1 --format markdown").out,
              HasSubstr("```text\n[1]  ->  [2]\n```"));
  EXPECT_THAT(run("casebook export 1 --format html").out,
              HasSubstr("<pre>\n[1]  -&gt;  [2]\n</pre>"));
}

}  // namespace
}  // namespace casebook::testing
