#include "evidence/pack/proof.hpp"

#include <fmt/format.h>

#include "evidence/reviewed_pack.hpp"
#include "evidence/walkthrough/proof_page.hpp"

namespace casebook::evidence {
namespace {

constexpr const char* changed_lines =
    "zero();\none();\nTWO();\nthree();\nfour();\nfive();\nsix();\n";

Pack with_fix(Pack pack, Pack fixed) {
  pack.after.push_back(std::move(fixed));
  return pack;
}

/// The verdict, and then each error's fate and line.
std::string outcome_of(const Pack& pack) {
  const Proof proof = prove_fix(pack, pack.after.size() - 1);
  std::string text(name_of(proof.verdict));
  for (const ErrorFate& fate : proof.fates) {
    text += fmt::format(", {} {}", name_of(fate.kind), fate.where.line);
  }
  return text;
}

TEST(Proof, FollowsEachErrorThroughTheChange) {
  const Pack failure = simulated_pack(
      six_lines, {finding_at(Kind::race, 2), finding_at(Kind::race, 4), finding_at(Kind::race, 5)});
  EXPECT_EQ(outcome_of(with_fix(failure, simulated_pack(changed_lines, {}))),
            "confirmed, went 2, went 4, went 5");
  const std::vector left{finding_at(Kind::race, 3), finding_at(Kind::race, 5),
                         finding_at(Kind::uninitialized, 6), finding_at(Kind::race, 7)};
  EXPECT_EQ(outcome_of(with_fix(failure, simulated_pack(changed_lines, left))),
            "failed, stayed 3, stayed 5, new 6, new 7, went 5");
}

TEST(Proof, ARunThatCouldNotHaveSeenTheErrorProvesNothing) {
  const auto doubt = [](const auto& change) {
    Pack pack = with_fix(traced_pack(), simulated_pack(changed_lines, {}));
    change(pack.runs[0], pack.after[0].runs[0]);
    EXPECT_EQ(outcome_of(pack), "not_judged, not_judged 4");
    return prove_fix(pack, 0).reason;
  };
  EXPECT_THAT(doubt([](auto&, auto& fixed) { fixed.partial = {"One block."}; }),
              HasSubstr("partial"));
  EXPECT_THAT(doubt([](auto&, auto& fixed) { fixed.complete = false; }), HasSubstr("not finish"));
  EXPECT_THAT(doubt([](auto&, auto& fixed) { fixed.provenance.command[1] = "2"; }),
              HasSubstr("other arguments"));
  EXPECT_THAT(doubt([](auto& first, auto&) { first.backend = Backend::gpu; }),
              HasSubstr("on a GPU"));
  EXPECT_THAT(doubt([](auto& first, auto& fixed) {
                first.schedule = Schedule::hostile;
                fixed.schedule_can_matter = true;
              }),
              HasSubstr("schedule"));
  EXPECT_THAT(doubt([](auto& first, auto& fixed) {
                first.backend = fixed.backend = Backend::gpu;
                first.tool = Tool::memcheck;
                fixed.tool = Tool::racecheck;
              }),
              HasSubstr("the tool"));
}

TEST(Proof, TheSanitizersFlagsAndTheProgramsNameAreNoArguments) {
  Pack pack = with_fix(traced_pack(), simulated_pack(changed_lines, {}));
  for (auto* const run : {&pack.runs[0], &pack.after[0].runs[0]}) {
    run->backend = Backend::gpu;
    run->tool = Tool::memcheck;
  }
  pack.runs[0].provenance.command = {"compute-sanitizer", "--tool", "memcheck", "a.out", "-n", "4"};
  pack.after[0].runs[0].provenance.command = {
      "compute-sanitizer", "--leak-check", "full", "--padding=32", "fixed", "-n", "4"};
  EXPECT_EQ(outcome_of(pack), "confirmed, went 4");
}

TEST(Proof, AProgramThatStillFailsOrIsJustLuckyIsNotFixed) {
  Pack still_wrong = simulated_pack(changed_lines, {});
  still_wrong.runs[0].exit_status = 1;
  const Pack tried = with_fix(traced_pack(), still_wrong);
  EXPECT_EQ(outcome_of(tried), "failed, stayed 0, went 4");
  EXPECT_EQ(outcome_of(with_fix(tried, simulated_pack(changed_lines, {}))),
            "failed, stayed 0, went 4");
  EXPECT_EQ(outcome_of(with_fix(tried, simulated_pack("other();\n", {}))), "confirmed, went 4");
  EXPECT_EQ(outcome_of(with_fix(traced_pack(), simulated_pack(six_lines, {}))),
            "not_judged, went 4");
  EXPECT_EQ(outcome_of(with_fix(still_wrong, simulated_pack(six_lines, {}))), "confirmed, went 0");
  EXPECT_EQ(outcome_of(with_fix(simulated_pack(six_lines, {}), simulated_pack(changed_lines, {}))),
            "not_judged");
}

TEST(Proof, APackKeepsBothSnapshotsAndReadsItsPatchOnlyFromWithin) {
  const TemporaryFolder scratch;
  const auto folder = scratch.path() / "pack";
  save_pack(with_fix(traced_pack(), simulated_pack(changed_lines, {})), folder, Replace::no);
  const auto attach = [&](const std::string& name) {
    write_file(folder / "notes.toml", "fix = '" + name + "'");
    return refusal([&] { load_pack(folder); });
  };
  const std::string patch = "--- a/k.cu\n+++ b/k.cu\n@@ -2 +2 @@\n-two();\n+2();\n";
  write_file(scratch.path() / "outside.patch", patch);
  write_file(folder / "fix.patch", patch);
  EXPECT_THAT(attach("../outside.patch"), HasSubstr("outside the pack"));
  EXPECT_THAT(attach("gone.patch"), HasSubstr("missing"));
  EXPECT_THAT(attach("pack.json"), HasSubstr("no unified diff"));
  ASSERT_EQ(attach("fix.patch"), "(accepted)");

  Pack pack = load_pack(folder);
  EXPECT_EQ(pack.sources.at(0).text, six_lines);
  EXPECT_EQ(outcome_of(pack), "confirmed, went 4");
  EXPECT_THAT(proof_page(pack).value_or(ProofPage{}).remarks,
              Contains(HasSubstr("not the very change")));
  pack.after.clear();
  const ProofPage page = proof_page(pack).value_or(ProofPage{});
  EXPECT_EQ(page.verdict, Proof::Verdict::not_judged);
  EXPECT_EQ(page.changes.at(0).rows.size(), 6);
  pack.sources[0].text = "other();\n";
  EXPECT_THAT(proof_page(pack).value_or(ProofPage{}).remarks,
              Contains(HasSubstr("does not apply")));
}

}  // namespace
}  // namespace casebook::evidence
