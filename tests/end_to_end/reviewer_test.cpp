#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Reviewer = CudaSandbox;
using Exporting = Sandbox;

TEST_F(Reviewer, ProvesAFixAfterATryThatFails) {
  write("fill.cu", R"(__global__ void fill(int* out, int n) {
  if (threadIdx.x <= n) out[threadIdx.x] = 1;
}
int main() {
  int* out;
  cudaMalloc(&out, 16);
  fill<<<1, 8>>>(out, 4);
  cudaFree(out);
})");
  const std::string after = "casebook capture fill.cu --after -o pack";
  EXPECT_TRUE(ends_with(run(after), 2, "First capture the failure"));
  ASSERT_TRUE(ends_with(run("casebook capture fill.cu --on cpu -o pack"), 1, "is out of bounds"));
  write("pack/notes.toml", "headline = 'One Too Many' # mine\n");
  const std::string log = read("pack/runs/cpu-simulator.jsonl");

  edit("fill.cu", "__global__", "// A comment is no fix.\n__global__");
  EXPECT_TRUE(ends_with(run(after), 1, "stayed Out-of-bounds write at fill.cu:3"));
  edit("fill.cu", "<= n", "< n");
  EXPECT_TRUE(ends_with(run(after + " --json"), 0, R"("fix": {"verdict":"confirmed")"));

  EXPECT_EQ(read("pack/runs/cpu-simulator.jsonl"), log);
  EXPECT_EQ(read("pack/notes.toml"), "headline = 'One Too Many' # mine\n");
  EXPECT_THAT(
      run("casebook export pack --format markdown").out,
      ::testing::AllOf(HasSubstr("**What failed:** One Too Many"),
                       HasSubstr("+  if (threadIdx.x < n)"), HasSubstr("**Confirmed:** Yes"),
                       HasSubstr("Earlier tries"), Not(HasSubstr("No tool sees"))));
}

TEST_F(Exporting, NeverOverwritesItsInputOrALearnersCopy) {
  write("ci.md", "========= Warp assert\n=========     at k()+0x10 in k.cu:1\n");
  write("src/k.cu", "precious\n");
  ASSERT_EQ(run("casebook import ci.md --source-root src -o pack && ln ci.md hard.md && "
                "ln -s pack link && mkdir -p other/case01_scale && echo {} >other/progress.json && "
                "echo mine >other/case01_scale/broken.cu")
                .code,
            0);
  write(learner_file, "mine\n");
  const std::string export_to = "casebook export --format markdown ";
  for (const std::string& words : std::vector<std::string>{
           "ci.md -o ./ci.md", "ci.md -o hard.md", "- -o ci.md <ci.md",
           "ci.md --source-root src -o src/k.cu", "pack -o link/notes.toml",
           "pack -o pack/source/k.cu", "pack/pack.json -o pack/pack.json",
           "pack -o other/case01_scale/broken.cu", std::string("pack -o ") + learner_file}) {
    EXPECT_TRUE(ends_with(run(export_to + words), 2, "would overwrite it")) << words;
  }
  EXPECT_EQ(read("src/k.cu") + read(learner_file), "precious\nmine\n");
  EXPECT_THAT(read("ci.md"), ::testing::StartsWith("========="));
  EXPECT_EQ(run("for n in 1 2; do casebook export pack -o pack/report.md && "
                "casebook export pack -o work/report.html || exit; done")
                .code,
            0);
}

}  // namespace
}  // namespace casebook::testing
