#include <nlohmann/json.hpp>

#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

/// The fixture case, with its kernel and its mistake moved into an editable header.
template <typename Base>
class WithAHeader : public Base {
 protected:
  WithAHeader() {
    const auto kernel = [](const std::string& bound) {
      return "#pragma once\n\n__global__ void scale_kernel(int* values, int count) {\n"
             "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i " +
             bound + " count) values[i] *= 2;\n}\n";
    };
    const std::string host =
        "#include \"kernel.hpp\"\n#include \"twice.cuh\"\n\nvoid scale(int* values, int count) {\n"
        "  scale_kernel<<<count / 32 + 1, 32>>>(values, count);\n}\n";
    this->run("rm -r cases/*/fixed.cu solutions/*/wrong solutions/*/right");
    this->write("cases/case01_scale/broken.cu", host);
    this->write("cases/case01_scale/twice.cuh", kernel("<="));
    this->write("cases/case01_scale/fixed/fixed.cu", host);
    this->write("cases/case01_scale/fixed/twice.cuh", kernel("<"));
    this->edit(settings, "line = 5",
               "line = \"twice.cuh:5\"\n[build]\neditable = [\"twice.cuh\"]\n"
               "[cause]\nlines = \"twice.cuh:4-5\"\nrelated = \"5\"");
    this->write(
        "solutions/case01_scale/wrong/fewer-blocks.patch",
        "Launch fewer blocks\n\nThe tail is lost.\n\n--- broken.cu\n+++ broken.cu\n@@ -5 +5 @@\n"
        "-  scale_kernel<<<count / 32 + 1, 32>>>(values, count);\n"
        "+  scale_kernel<<<count / 64 + 1, 32>>>(values, count);\n"
        "--- twice.cuh\n+++ twice.cuh\n@@ -5 +5 @@\n"
        "-  if (i <= count) values[i] *= 2;\n+  if (i < count - 1) values[i] *= 2;\n");
  }

  static constexpr const char* settings = "cases/case01_scale/case.toml";
  static constexpr const char* own_header = "work/case01_scale/twice.cuh";
};

using SeveralFiles = WithAHeader<Sandbox>;
using SeveralFilesBuilt = WithAHeader<CudaSandbox>;

TEST_F(SeveralFiles, AClassGetsEachFileAndCountsTheLinesOfEach) {
  run("mkdir room; casebook join room --name ada; casebook start 1; echo // mine >> "
      "work/*/twice.cuh");
  run("casebook diagnose --file twice.cuh --line 5; casebook diagnose --line 5");
  EXPECT_EQ(read("room/ada/case01_scale/twice.cuh"), read(own_header));
  const Outcome projected = run("casebook class room --case 1 --review");
  EXPECT_TRUE(ends_with(projected, 0, "twice.cuh:5 cause if (i <= count)"));
  EXPECT_TRUE(ends_with(projected, 0, "broken.cu:5 related scale_kernel"));
  EXPECT_TRUE(ends_with(run("casebook hand-in --json"), 0, "case01_scale/twice.cuh"));
}

TEST_F(SeveralFiles, ResetKeepsEachEditedFile) {
  EXPECT_TRUE(ends_with(run("casebook start"), 0, "Edit any of broken.cu, twice.cuh"));
  write(own_header, "// my header");
  write(learner_file, "// my host code");
  EXPECT_EQ(run("casebook start").err, "");
  EXPECT_EQ(nlohmann::json::parse(run("casebook reset 1 --json").out)["backups"].size(), 2U);
  EXPECT_EQ(read("work/case01_scale/backups/twice.1.cuh"), "// my header");
  EXPECT_EQ(read("work/case01_scale/backups/broken.1.cu"), "// my host code");
  EXPECT_EQ(read(own_header), read("cases/case01_scale/twice.cuh"));
}

TEST_F(SeveralFiles, FollowAnUpdateTogetherOrNotAtAll) {
  run("casebook start; echo '// second' >> cases/case01_scale/twice.cuh; casebook start");
  EXPECT_THAT(read(own_header), HasSubstr("// second"));
  write(learner_file, "// mine");
  EXPECT_TRUE(ends_with(run("echo '// third' >> cases/case01_scale/twice.cuh; casebook start"), 0,
                        "has been updated since you started it"));
  EXPECT_THAT(read(own_header), Not(HasSubstr("// third")));
  EXPECT_EQ(read(learner_file), "// mine");
}

TEST_F(SeveralFiles, ADiagnosisNamesItsFile) {
  EXPECT_TRUE(ends_with(run("casebook diagnose --line 5"), 0, "Line 5 of broken.cu is related"));
  EXPECT_TRUE(ends_with(run("casebook diagnose --line 5 --file twice.cuh"), 0,
                        "Line 5 of twice.cuh is the cause"));
  EXPECT_TRUE(ends_with(run("casebook diagnose --line 1 --file kernel.hpp"), 2,
                        "kernel.hpp is not a file to fix"));
  const Outcome solution = run("casebook solution 1");
  EXPECT_TRUE(ends_with(solution, 0, "Line 5 of twice.cuh is the cause. Line 5 of broken.cu is"));
}

TEST_F(SeveralFiles, MistakesOfTheAuthorAreNamed) {
  edit(settings, "twice.cuh:4-5", "kernel.hpp:4-5");
  EXPECT_TRUE(
      ends_with(run("casebook start 1"), 2, "kernel.hpp, which is neither broken.cu nor in"));
  edit(settings, "[\"twice.cuh\"]", "[\"absent.cuh\"]");
  EXPECT_TRUE(
      ends_with(run("casebook start 1"), 2, "absent.cuh, which is not in the case's folder"));
  edit(settings, "absent.cuh", "../twice.cuh");
  EXPECT_TRUE(ends_with(run("casebook start 1"), 2, "takes headers with plain names"));
}

TEST_F(SeveralFilesBuilt, EveryCommandTakesTheLearnersHeader) {
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "work/case01_scale/twice.cuh:5"));
  edit(own_header, "<= count", "< cuont");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "twice.cuh does not compile"));
  EXPECT_TRUE(ends_with(run("casebook run"), 1, "work/case01_scale/twice.cuh:5: identifier"));
  EXPECT_TRUE(ends_with(run("casebook check --file work/*/twice.cuh"), 2, "is a header"));
  EXPECT_TRUE(ends_with(run("casebook watch --json > log 2>&1 & await grep -q Watching log\n"
                            "sed -i s/cuont/count/ work/*/twice.cuh\n"
                            "await grep -q '\"verdict\":\"pass\"' log; kill $!; cat log"),
                        0, "\"complete\":true"));
  EXPECT_TRUE(ends_with(run("casebook run --tool memcheck"), 0, "memcheck reports nothing"));
  EXPECT_TRUE(ends_with(run("echo 'list 5' | casebook inspect"), 0, "if (i < count)"));
  EXPECT_TRUE(ends_with(run("mkdir -p room/ada; cp -r work room/ada; casebook grade room --json"),
                        0, "\"passed\": 1"));
}

TEST_F(SeveralFilesBuilt, AnAuthorsToolsCoverTheHeader) {
  EXPECT_TRUE(ends_with(run("casebook capture 1 --on cpu; casebook verify 1 --on cpu --record"), 0,
                        "wrong/fewer-blocks"));
  EXPECT_EQ(nlohmann::json::parse(read("cases/case01_scale/evidence/pack.json"))["own_files"],
            nlohmann::json({"broken.cu", "twice.cuh"}));
  EXPECT_TRUE(ends_with(run("casebook verify 1 --mutants --json"), 0, "\"file\": \"twice.cuh\""));
  run("casebook start");
  edit(own_header, "<= count", "< count - 1");
  edit(learner_file, "/ 32", "/ 64");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "Launch fewer blocks. The tail is lost."));
  const Outcome fix = run("casebook show 1 --review --page 5");
  for (const char* part :
       {"+ fixed/twice.cuh", "+ your broken.cu", "+ your twice.cuh", "// twice.cuh"}) {
    EXPECT_TRUE(ends_with(fix, 0, part));
  }
  EXPECT_TRUE(
      ends_with(run("casebook export 1 --format html -o work/*/twice.cuh"), 2, "a learner's file"));
}

}  // namespace
}  // namespace casebook::testing
