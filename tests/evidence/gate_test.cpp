#include "evidence/gate/gate.hpp"

#include "evidence/frame_judge.hpp"
#include "evidence/function_name.hpp"
#include "evidence/samples.hpp"

namespace casebook::evidence {
namespace {

std::string suppression_sample(const std::string& name) {
  return read_file(fixture("suppressions/" + name));
}

std::vector<Suppression> rules_of(const std::string& records) {
  return read_suppressions("<ComputeSanitizerOutput>" + records + "</ComputeSanitizerOutput>");
}

std::uint64_t count_suppressed(std::string log, const std::string& record) {
  auto run = read_log(std::move(log));
  return suppress({&run, 1}, rules_of("<record>" + record + "</record>")).findings;
}

/// In those samples, each finding is in a function of its own.
std::set<std::string> functions_at_fault(const evidence::Run& run) {
  std::set<std::string> names;
  for (const Finding& finding : run.findings) {
    names.insert(qualified_name(FrameJudge{}.user_frame(finding)->function));
  }
  return names;
}

TEST(Suppressions, LeaveWhatTheSanitizerLeft) {
  for (const std::string tool : {"memcheck", "initcheck", "racecheck"}) {
    const auto rules = read_suppressions(suppression_sample(tool + ".rules.xml"));
    const auto left = read_log(suppression_sample(tool + ".left.log"));
    for (const std::string form : {".xml", ".log"}) {
      SCOPED_TRACE(tool + form);
      auto run = read_log(suppression_sample(tool + form));
      const std::size_t before = run.findings.size();
      const Suppressed suppressed = suppress({&run, 1}, rules);
      std::set<std::string> expected = functions_at_fault(left);
      // That rule starts at the caller, as the text's stack does.
      if (form == ".log") expected.erase("api_b");
      EXPECT_EQ(functions_at_fault(run), expected);
      EXPECT_EQ(suppressed.findings, before - expected.size());
      EXPECT_EQ(suppressed.unused.size(), rules.size() - suppressed.findings);
      EXPECT_EQ(run.reported_errors.value_or(expected.size()), expected.size());
    }
  }
}

TEST(Suppressions, ASavedFileCoversItsOwnRunButNoInvalidAccess) {
  const std::pair<std::string, std::size_t> samples[] = {
      {"grid", 0}, {"leak", 0}, {"race", 0}, {"uninit", 0}, {"tail", 1}};
  for (const auto& [name, left] : samples) {
    for (const std::string form : {".xml", ".log"}) {
      auto run = read_log(captured(name + form));
      suppress({&run, 1}, read_suppressions(captured(name + ".xml")));
      EXPECT_EQ(run.findings.size(), left) << name << form;
    }
  }
}

TEST(Suppressions, ARuleForOneCallIsNoRuleForAll) {
  const std::string copy =
      "<kind>InitcheckApiError</kind><hostStack><frame><func>cuMemcpyDtoD.*</func></frame>"
      "</hostStack>";
  EXPECT_EQ(count_suppressed(suppression_sample("initcheck.log"), copy), 0);
  EXPECT_EQ(count_suppressed(suppression_sample("initcheck.xml"), copy), 0);
  const std::string log = suppression_sample("memcheck.log");
  EXPECT_EQ(count_suppressed(log, "<kind>Api</kind><what><error>cudaErrorAssert</error></what>"),
            0);
  EXPECT_EQ(count_suppressed(log, "<kind>Api</kind><what><error>.*Device</error></what>"), 18);
}

TEST(Suppressions, APatternTakesAnyLengthOfName) {
  EXPECT_TRUE(Pattern("(a|b)*c").matches(std::string(20'000, 'a') + 'c'));
  EXPECT_FALSE(Pattern("(a*)*c").matches(std::string(100, 'a')));
  EXPECT_TRUE(Pattern("f()::{lambda()#1}::operator[]").matches("f()::{lambda()#1}::operator[]"));
}

TEST(Suppressions, ABadFileIsRefusedWithItsPlace) {
  const std::pair<std::string, std::string> forms[] = {
      {"<record/>", "record 1: it has no <kind>"},
      {"<record><kind>Api</kind><what><api>*Malloc</api></what></record>", "write .*"},
      {"<record><kind>Api</kind><what><result>.*</result></what></record>", "takes a number"},
      {"\n<record>", "line 2 is not well-formed"},
  };
  for (const auto& form : forms) {
    EXPECT_THAT(refusal([&] { rules_of(form.first); }), HasSubstr(form.second));
  }
  EXPECT_THAT(refusal([] { read_suppressions(captured("tail.log")); }), HasSubstr("--xml --save"));
}

Verdict verdict_on(std::string log, const std::vector<std::string>& kinds,
                   const std::string& records = "") {
  auto run = read_log(std::move(log));
  const Suppressed suppressed = suppress({&run, 1}, rules_of(records));
  return rule_on({&run, 1}, FailOn(kinds), suppressed).verdict;
}

TEST(Gate, FailsOnlyOnTheKindsThatItIsGiven) {
  EXPECT_EQ(verdict_on(captured("clean.log"), {"any"}), Verdict::pass);
  EXPECT_EQ(verdict_on(captured("leak.log"), {"any"}), Verdict::fail);
  EXPECT_EQ(verdict_on(captured("leak.log"), {"any", "-leak"}), Verdict::pass);
  EXPECT_EQ(verdict_on(captured("tail.log"), {"race", "leak"}), Verdict::pass);
  EXPECT_EQ(verdict_on(captured("tail.log"), {"race", "out-of-bounds"}), Verdict::fail);
  EXPECT_THAT(refusal([] { FailOn(std::vector<std::string>{"races"}); }), HasSubstr(", race, "));
}

TEST(Gate, NeverPassesWhatItCannotSee) {
  const std::string leak = marked({"COMPUTE-SANITIZER", "Leaked 4 bytes at 0x700", ""});
  const std::string flood = leak + marked({"ERROR SUMMARY: 9 errors"});
  EXPECT_EQ(verdict_on(captured("killed.log"), {"any"}), Verdict::not_judged);
  EXPECT_EQ(verdict_on(flood, {"misaligned"}), Verdict::not_judged);
  EXPECT_EQ(verdict_on(flood, {"race"}), Verdict::pass);  // Memcheck reports none.
  EXPECT_EQ(verdict_on(flood, {"any"}, "<record><kind>Leak</kind></record>"), Verdict::not_judged);
  EXPECT_EQ(verdict_on(read_file(fixture("unwatched/assert.log")), {"race"}), Verdict::not_judged);
  EXPECT_EQ(verdict_on(marked({"Internal Sanitizer Error: x", "ERROR SUMMARY: 0 errors"}), {"any"}),
            Verdict::not_judged);
  EXPECT_EQ(verdict_on(marked({"ERROR SUMMARY: 2 errors"}), {"any"}), Verdict::fail);
  EXPECT_EQ(
      verdict_on(leak + marked({"Target application returned an error", "ERROR SUMMARY: 1 error"}),
                 {"race"}),
      Verdict::fail);
}

}  // namespace
}  // namespace casebook::evidence
