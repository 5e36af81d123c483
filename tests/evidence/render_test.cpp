#include <nlohmann/json.hpp>
#include <sstream>

#include "evidence/render/exports.hpp"
#include "evidence/render/json.hpp"
#include "evidence/render/terminal.hpp"
#include "evidence/samples.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// With markup, an escape code and a byte that is not UTF-8 in each text that people control.
Subject awkward_subject() {
  const std::string text = "<script>%s ## ``` [a](b) {0} \x1b]0;x\x07 \xff";
  Subject subject = subject_of(
      marked({"COMPUTE-SANITIZER", text, "    at " + text + "+0x10 in " + text + ".cu:1"}) +
      "name = " + text + "\n```\n");
  Pack& pack = subject.pack;
  pack.runs[0].program_output += "````\n";
  pack.runs[0].provenance = {text, text, text, text, {text}, text};
  pack.sources.push_back({text + ".cu", text + "\n"});
  pack.notes = {text, text, text, {}, {{text + ".cu", 1, text}}};
  pack.notes.steps = {{text + ".cu", 1, text, 0, true, false, text, {text + " = " + text}}};
  pack.warnings = {text};
  subject.case_name = subject.symptom = subject.upstream = text;
  subject.fix = {{FixMaterial::File{{text, text}, {text, ""}, text + text}},
                 {text + "\n\n" + text + "\n--- a\n@@ -1 +1 @@\n+" + text}};
  return subject;
}

nlohmann::json shown_json(const Pack& pack) {
  std::ostringstream out;
  write_json(out, pack);
  return nlohmann::json::parse(out.str());
}

TEST(Render, TextStaysTextInATerminal) {
  const Walkthrough walkthrough = make_walkthrough(awkward_subject());
  const std::string text = render_terminal(compose_booklet(walkthrough), {});
  EXPECT_THAT(text, HasSubstr("<script>%s ## ``` [a](b) {0} \\x1b]0;x\\x07 \\xff"));
  EXPECT_EQ(printable(text), text);
  EXPECT_THAT(render_terminal(compose_booklet(walkthrough), {.palette = {true}}),
              HasSubstr("\x1b[1m"));
}

TEST(Render, TextStaysTextInHtml) {
  const std::string html = render_html(compose_report(make_walkthrough(awkward_subject())));
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html, HasSubstr("&lt;script&gt;"));
  EXPECT_THAT(html, HasSubstr("id=\"page5\""));
}

TEST(Render, BackticksInProseBecomeCodeInHtml) {
  Subject subject = subject_of(captured("tail.log"));
  subject.pack.notes.explanation = "Test `i < n`, and mind a lone `.";
  EXPECT_THAT(render_html(compose_report(make_walkthrough(subject))),
              HasSubstr("Test <code>i &lt; n</code>, and mind a lone `."));
  EXPECT_THAT(render_html(compose_report(make_walkthrough(subject))),
              HasSubstr("as in <code>launch = blocks"));
}

TEST(Render, TextStaysTextInMarkdown) {
  const std::string markdown = render_markdown(compose_report(make_walkthrough(awkward_subject())));
  std::string fence;
  for (const std::string_view line : split_lines(markdown)) {
    if (!fence.empty()) {
      if (trim(line).starts_with(fence)) fence.clear();
    } else if (const std::string_view bare = trim(line); bare.starts_with("```")) {
      fence = bare.substr(0, bare.find_first_not_of('`'));
    } else {
      EXPECT_FALSE(contains(line, "<script") || contains(line, "``") || contains(line, "[a]"))
          << line;
    }
  }
  EXPECT_EQ(fence, "");
}

TEST(Render, JsonIsValidWhateverTheLogHolds) {
  EXPECT_EQ(shown_json(awkward_subject().pack)["findings"][0]["line"], 1);
  const auto sarif = nlohmann::json::parse(render_sarif(awkward_subject()));
  EXPECT_THAT(sarif["runs"][0]["results"][0]["message"]["text"].get<std::string>(),
              HasSubstr("\\[a\\](b) {{0}}"));
}

TEST(Render, JsonHasTheFieldsOfTheContract) {
  const auto expected = nlohmann::json::parse(R"json({
    "format": 1, "backend": "gpu", "complete": true, "reported_errors": 4, "origin": null,
    "program_output": "mode=tail n=1000\nstatus: cudaErrorLaunchFailure\n",
    "parameters": [{"name": "mode", "value": "tail"}],
    "findings": [{"kind": "out_of_bounds", "space": "global", "access": "write", "size": 4,
      "file": "zoo.cu", "line": 4, "thread": [232, 0, 0], "block": [3, 0, 0],
      "address": "0x7f1148800fa0", "distance": 1, "relation": "after",
      "user_frame": {"file": "zoo.cu", "line": 4}},
      {"kind": "api_error", "file": null, "user_frame": null}]})json")
                            .flatten();
  const auto shown = shown_json(subject_of(captured("tail.log")).pack).flatten();
  for (const auto& field : expected.items())
    EXPECT_EQ(shown.at(field.key()), field.value()) << field.key();
  EXPECT_EQ(findings_json({}), "[]");
}

TEST(Render, SarifHasAResultForEachGroup) {
  Subject subject = subject_of(captured("misaligned.log"));
  subject.pack.sources.push_back({"my src/zoo.cu", ""});
  const auto sarif = nlohmann::json::parse(render_sarif(subject));
  const auto& results = sarif["runs"][0]["results"];
  EXPECT_EQ(sarif["version"], "2.1.0");
  ASSERT_EQ(results.size(), 2);
  EXPECT_EQ(results[0]["ruleId"], "misaligned");
  EXPECT_EQ(results[0]["occurrenceCount"], 2);
  const auto& location = results[0]["locations"][0]["physicalLocation"];
  EXPECT_EQ(location["artifactLocation"]["uri"], "my%20src/zoo.cu");
  EXPECT_EQ(location["region"]["startLine"], 9);
  EXPECT_EQ(results[1]["level"], "note");
}

}  // namespace
}  // namespace casebook::evidence
