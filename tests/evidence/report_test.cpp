#include <sstream>

#include "evidence/render/exports.hpp"
#include "evidence/render/json.hpp"
#include "evidence/reviewed_pack.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::string html_report(const Pack& pack) {
  return render_html(compose_report(make_walkthrough({pack})));
}

std::string markdown_report(const Pack& pack) {
  return render_markdown(compose_report(make_walkthrough({pack})));
}

TEST(Report, OpensWithWhatFailedTheCauseTheFixAndTheProof) {
  Pack pack = traced_pack("explanation = 'My words.'");
  pack.after.push_back(simulated_pack("one();\n2();\nthree();\nfour();\nfive();\nsix();\n", {}));
  for (const std::string& report : {html_report(pack), markdown_report(pack)}) {
    std::size_t at = report.find("Conclusion");
    for (const char* next : {"What failed", "k.cu:4", "wraps at k.cu:2", "My words.",
                             "1 line added and 1 removed", "Confirmed", "Yes"}) {
      at = report.find(next, at);
      EXPECT_LT(at, report.find("Root Cause")) << next;
    }
    EXPECT_EQ(report.find("My words."), report.rfind("My words."));
  }
}

TEST(Report, GrowsWithWhatItShowsAndNotWithTheSource) {
  const auto size_with = [](int lines) {
    Pack pack = traced_pack("[[note]]\nfile = 'k.cu'\nline = 300\ntext = 'far away'");
    std::string& source = pack.sources[0].text;
    for (int line = 0; line < lines; ++line) source += "x = " + std::to_string(line) + ";\n";
    pack.after.push_back(simulated_pack("// new\n" + source + "// end\n", {}));
    const std::string html = html_report(pack);
    EXPECT_THAT(html, HasSubstr("far away"));
    return html.size() + markdown_report(pack).size();
  };
  EXPECT_LT(size_with(3000), size_with(500) + 200);
}

TEST(Report, CutsALongChangeShortAndCountsTheRest) {
  const auto removing = [](int lines) {
    Pack pack = traced_pack();
    for (int line = 0; line < lines; ++line) pack.sources[0].text += "gone();\n";
    pack.after.push_back(simulated_pack(six_lines, {}));
    return pack;
  };
  for (const auto report : {html_report, markdown_report}) {
    // Three of the 500 rows are the context before the change.
    EXPECT_THAT(report(removing(497)), Not(HasSubstr("left out")));
    const std::string text = report(removing(60'000));
    EXPECT_THAT(text, HasSubstr("left out: 0 lines added and 59503 removed"));
    EXPECT_LT(text.size(), 300'000);
  }
}

TEST(Report, CodeAndListsAreTheSameInEveryText) {
  const std::string text = "Use `a<b`:\n- one\n  - `two`\n\n```cuda\nif (a) *b;\n```";
  std::vector<Pack> packs(3, traced_pack());
  packs[0].notes.explanation = text;
  packs[1].notes.line_notes = {{"k.cu", 6, text}};
  packs[2].notes.steps = {{"k.cu", 3, text}};
  for (const Pack& pack : packs) {
    EXPECT_THAT(html_report(pack),
                HasSubstr("<p>Use <code>a&lt;b</code>:</p><ul><li>one<ul><li><code>two</code></li>"
                          "</ul></li></ul><pre>\nif (a) *b;\n</pre>"));
    EXPECT_THAT(
        markdown_report(pack),
        ::testing::ContainsRegex("Use `a<b`:[^\n]*\n\n *- one\n +- `two`\n\n *```cuda\n *if"));
  }
}

TEST(Report, PlainTextFromBeforeStaysAsItWas) {
  Pack pack = traced_pack();
  pack.notes.explanation =
      "# of __syncthreads__ is a\n* b * c\n- 1, for <T> in plane\n2. Then\n\n    indented\n```";
  EXPECT_THAT(
      html_report(pack),
      HasSubstr("<p># of __syncthreads__ is a * b * c - 1, for &lt;T&gt; in plane 2. Then</p>"
                "<p>indented ```</p>"));
  EXPECT_THAT(markdown_report(pack),
              HasSubstr("\\# of \\_\\_syncthreads\\_\\_ is a \\* b \\* c - 1"));
}

TEST(Report, TheAuthorsStepsAreInTheJsonAndAreSpoilers) {
  const Pack pack =
      traced_pack("[[step]]\nfile = 'k.cu'\nline = 3\ntext = 'SECRET'\norigin = true");
  std::ostringstream json;
  write_json(json, pack);
  EXPECT_THAT(json.str(), HasSubstr(R"("origin": {"kind":"noted","file":"k.cu","line":3})"));
  EXPECT_THAT(json.str(),
              HasSubstr(R"("trace": [{"file":"k.cu","line":3,"text":"SECRET","mark":"noted"}])"));
  EXPECT_THAT(html_report(pack), HasSubstr("SECRET"));
  EXPECT_THAT(render_html(compose_report(make_walkthrough({.pack = pack, .spoilers = false}))),
              Not(HasSubstr("SECRET")));
}

}  // namespace
}  // namespace casebook::evidence
