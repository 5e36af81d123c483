#include <gmock/gmock.h>

#include <algorithm>

#include "evidence/pack/pack.hpp"
#include "evidence/tool_sight.hpp"
#include "testing/paths.hpp"
#include "workshop/course/catalogue.hpp"
#include "workshop/course/repro_parameters.hpp"
#include "workshop/learner/by_hand.hpp"

namespace casebook::workshop {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(ReproParameters, AreReadFromTheCallAndTheirVariables) {
  EXPECT_THAT(parameters_in(R"(bool run(int rows) { rows = 5; }
int main(int argc, char** argv) {
  std::int64_t rows = 2'782'000;  // {"commented", &out}
  std::int64_t shift = -3;
  std::int64_t width = 1 << 20;
  return harness::run_repro(argc, argv, {{"rows", &rows},
      {"by", &shift, -9, 9}, {"width", &width}}, [&] { rows = 1; return run(rows); });
})"),
              ElementsAre(ReproParameter{"rows", "2782000", "2782000"},
                          ReproParameter{"by", "-3", "-3"}, ReproParameter{"width", "", ""}));
  EXPECT_THAT(parameters_in("int main() { run_repro({\""), ElementsAre());
}

TEST(ReproParameters, EveryShippedOneHasItsValues) {
  std::size_t count = 0;
  for (const Case& exercise : Catalogue::read(testing::source_dir() / "cases").cases) {
    for (const ReproParameter& parameter : repro_parameters(exercise)) {
      EXPECT_NE(parameter.reported, "") << exercise.name << " " << parameter.name;
      ++count;
    }
  }
  EXPECT_GE(count, 30U);
}

TEST(ReproParameters, AChangeReplacesTheCasesOwnArgument) {
  const Case exercise{.repro = {.args = {"rows=9"}, .cpu_args = {"rows=2", "row=1"}}};
  EXPECT_THAT(repro_arguments(exercise, evidence::Backend::cpu, {"rows=3"}),
              ElementsAre("row=1", "rows=3"));
  EXPECT_THAT(repro_arguments(exercise, evidence::Backend::gpu, {}), ElementsAre("rows=9"));
}

/// Holds the rules for each tool to what an H100 logged.
TEST(ToolSight, AgreesWithEveryCasesGpuRuns) {
  std::vector<std::string> differences;
  for (const Case& exercise : Catalogue::read(testing::source_dir() / "cases").cases) {
    const evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
    for (const evidence::Run& real : pack.runs) {
      if (real.backend != evidence::Backend::gpu || !real.complete) continue;
      const bool is_seen = std::ranges::any_of(pack.runs.back().findings, [&](const auto& finding) {
        const bool follows_a_fault = finding.kind == evidence::Kind::api_error &&
                                     evidence::stopped_at_a_fault(pack.runs.back());
        return !follows_a_fault && as_seen_by(real.tool, finding).has_value();
      });
      if (is_seen != real.findings.empty()) continue;
      differences.push_back(exercise.short_name() + " " + std::string(name_of(real.tool)));
    }
  }
  // The simulator's own run stops at the dead frame, before the store that memcheck reports.
  EXPECT_THAT(differences, ElementsAre("case04 memcheck"));
}

TEST(ByHand, WordsStayWordsAndACasesFlagsGoToItsOwnTool) {
  using evidence::Tool;
  const Case exercise{.check = {.tools = {Tool::memcheck}, .sanitizer_flags = {"--a", "$b c"}},
                      .on_gpu = Expectation{.kind = evidence::Kind::leak}};
  EXPECT_EQ(tool_command(exercise, Tool::memcheck, {"./repro", "n=it's"}),
            "compute-sanitizer --tool memcheck --leak-check full --a '$b c' ./repro 'n=it'\\''s'");
  EXPECT_EQ(tool_command(exercise, Tool::racecheck, {"./repro"}),
            "compute-sanitizer --tool racecheck ./repro");
  EXPECT_THAT(makefile_for(exercise), HasSubstr("--a '$$b c' ./repro $(ARGS)"));
}

}  // namespace
}  // namespace casebook::workshop
