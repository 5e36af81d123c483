// Asking how a value came to be, as a user does.
#include <nlohmann/json.hpp>

#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

class Why : public CudaSandbox {
 protected:
  /// `kernel` is line 2, and `body` starts on line 4, after `data` has 64 zeros.
  void write_program(const std::string& kernel, const std::string& body) const {
    write("k.cu", "#include <cstdio>\n" + kernel +
                      "\nint main(int argc, char**) { int* data; cudaMalloc(&data, 256); "
                      "cudaMemset(data, 0, 256);\n" +
                      body + "\ncudaDeviceSynchronize(); cudaFree(data); }\n");
  }

  /// "wrap@4"
  std::string origin_in_pack() const {
    const auto origin = nlohmann::json::parse(run("casebook show pack --json").out)["origin"];
    return origin.is_null() ? "none"
                            : origin["kind"].get<std::string>() + '@' + origin["line"].dump();
  }
};

TEST_F(Why, AnyLineHasAStoryThatThePackKeeps) {
  write_program("__global__ void fill(int* data, int k) { data[blockIdx.x] = k * blockIdx.x; }",
                "fill<<<3, 1>>>(data, 7);");
  EXPECT_TRUE(ends_with(run("casebook capture k.cu --why k.cu:2 --block 2 -o pack"), 0,
                        "k * blockIdx.x = 7 * 2 = 14"));
  EXPECT_TRUE(ends_with(run("casebook show pack --page 4"), 0, "How k.cu:2 got its value"));
  EXPECT_TRUE(ends_with(run("casebook capture k.cu --why 4 -o other"), 2, "no thread runs line 4"));
  EXPECT_TRUE(ends_with(run("casebook capture k.cu --why two -o other"), 2, "'two' is neither"));
  EXPECT_FALSE(exists("other"));
}

TEST_F(Why, ANaNIsAFindingOnlyWithFloats) {
  write_program("__global__ void mean(float* x) { x[threadIdx.x] /= x[32]; }",
                "mean<<<1, 32>>>((float*)data);");
  EXPECT_EQ(run("casebook capture k.cu -o plain").code, 0);
  EXPECT_EQ(run("casebook capture k.cu --floats -o pack").code, 1);
  EXPECT_EQ(origin_in_pack(), "not_finite@2");
}

TEST_F(Why, ASignedOverflowOnTheHostIsTheOrigin) {
  write_program("__global__ void last(char* cells, size_t at) { cells[at] = 1; }",
                "int rows = 65536 + argc, columns = 65536;\nint bytes = rows * columns;\n"
                "char* cells; cudaMalloc(&cells, bytes);\nlast<<<1, 1>>>(cells, 70000);");
  EXPECT_EQ(run("casebook capture k.cu -o pack").code, 1);
  EXPECT_EQ(origin_in_pack(), "wrap@5");
}

TEST_F(Why, ADivisionByZeroLeadsAndNotTheLeakBesideIt) {
  write_program("__global__ void split(int* data, int parts) { data[0] = 12 / parts; }",
                "split<<<1, 1>>>(data, argc - 1); int share;\n"
                "cudaMemcpy(&share, data, 4, cudaMemcpyDeviceToHost); if (share != 12) return 1;");
  EXPECT_TRUE(ends_with(run("casebook capture k.cu -o pack"), 1, "divided by zero"));
  EXPECT_EQ(origin_in_pack(), "division_by_zero@2");

  write_program("", "int rows = argc - 1;\nprintf(\"%d\", 64 / rows);");
  EXPECT_TRUE(ends_with(run("casebook capture k.cu -o pack --force"), 1, "divided by zero"));
  EXPECT_EQ(origin_in_pack(), "division_by_zero@5");
}

TEST_F(Why, AStoryRunsAgainForABlockThatWasNotTraced) {
  write_program(
      "__global__ void fill(int* table) { int i = blockIdx.x * 32 + threadIdx.x; "
      "table[i] = i * 5000; }\n__global__ void use(int* data, int* table) { data[table[600000]] = "
      "1; }",
      "int* table; cudaMalloc(&table, 4 << 20);\nfill<<<32768, 32>>>(table);\n"
      "use<<<1, 1>>>(data, table);");
  EXPECT_EQ(run("casebook capture k.cu -o pack").code, 1);
  EXPECT_EQ(origin_in_pack(), "wrap@2");
  EXPECT_EQ(run("casebook capture k.cu -o pack --force --no-trace").code, 1);
  EXPECT_EQ(origin_in_pack(), "none");
}

TEST_F(Why, InspectGoesBackOneHopOrTellsItAll) {
  const Outcome outcome = run(
      R"(printf 'origin i\nrun\ncontinue\nwhy cells[5]\n' | casebook inspect "$FIXTURES/programs/stepping.cu" -- 9)");
  EXPECT_TRUE(ends_with(outcome, 0, "i was last set at stepping.cu:"));
  EXPECT_TRUE(ends_with(outcome, 0, "How cells[5] got its value"));
  EXPECT_TRUE(ends_with(outcome, 0, "In thread (1,0,0) of block (1,0,0)"));
}

TEST_F(Why, AVerdictLeadsToTheStoreOfAWrongElementOrToItsAbsence) {
  edit("cases/case01_scale/test.cpp", "EXPECT_EQ(values.download(), std::vector<int>(count, 42));",
       R"(harness::expect_matches("", values.download(), std::vector<int>(count, 42),
                                  [](auto i) { return harness::text("element ", i); });)");
  ASSERT_EQ(run("casebook start case01").code, 0);
  edit(learner_file, "i <= count) values[i] *= 2", "i < count) values[i] += 2");
  EXPECT_TRUE(ends_with(run("casebook check"), 1, "inspect case01 --test Scale.Few --why"));
  const std::string ask = "casebook inspect case01 --test Scale.Few --why";
  EXPECT_TRUE(ends_with(run(ask), 0, "takes values[0] from 21 to 23"));

  edit(learner_file, "i < count) values[i] += 2", "i < count - 1) values[i] *= 2");
  const Outcome skipped = run(ask);
  EXPECT_TRUE(ends_with(skipped, 0, "No kernel wrote"));
  EXPECT_TRUE(ends_with(skipped, 0, "`i < count - 1` is false: 2 < 3 - 1"));
}

}  // namespace
}  // namespace casebook::testing
