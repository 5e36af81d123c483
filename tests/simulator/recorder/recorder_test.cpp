#include "workshop/judge/recorder.hpp"

#include <gmock/gmock.h>

#include "evidence/recording/recording.hpp"
#include "support/error.hpp"
#include "testing/paths.hpp"

namespace casebook::workshop {
namespace {

using evidence::Index3;
using evidence::recording::Recording;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr const char* three_launches = R"(#include "limit.cuh"
__global__ void clear(int* data) { data[blockIdx.x] = 0; }
__global__ void put(int* data, int shift) { data[shifted(blockIdx.x, shift)] = 1; }
int main() {
  int* data;
  cudaMalloc(&data, 32);
  clear<<<8, 1>>>(data);
  put<<<8, 1>>>(data, 0);
  put<<<8, 1>>>(data, SHIFT);
  put<<<2, 1>>>(data, 0);
  cudaFree(data);
})";

class RecorderOfAFile : public ::testing::Test {
 protected:
  Recorder::FileProgram program_with(const std::string& definition) const {
    write_file(folder_.path() / "limit.cuh",
               definition + "\n__device__ int shifted(int index, int by) { return index + by; }");
    write_file(folder_.path() / "bug.cu", three_launches);
    return {{.sources = {folder_.path() / "bug.cu"}}};
  }

  Recording recorded(Recorder& recorder, const BlockChoice& choice) const {
    return *recorder.record(bench_, choice).runs.at(0).recording;
  }

  TemporaryFolder folder_;
  std::vector<std::string> steps_;
  Bench bench_{{.simulator_folder = testing::binary_dir() / "lib/casebook/simulator"},
               {.backend = evidence::Backend::cpu,
                .progress = [this](const std::string& step) { steps_.push_back(step); }}};
};

TEST_F(RecorderOfAFile, OpensOnTheFirstFindingAndRecordsAnyOtherBlockFromOneBuild) {
  Recorder recorder(program_with("#define SHIFT 3"));
  const evidence::Pack pack = recorder.record(bench_, {});
  const Recording& usual = *pack.runs.at(0).recording;
  EXPECT_EQ(std::tuple(usual.launch, usual.block), std::tuple(2U, Index3{5, 0, 0}));
  EXPECT_EQ(usual.faults.size(), 1U);
  EXPECT_FALSE(usual.debug_build_hides_fault);
  EXPECT_EQ(pack.sources.at(1).name, "limit.cuh");
  for (const auto& file : usual.files) EXPECT_FALSE(file.name.starts_with('/')) << file.name;

  const Recording earlier =
      recorded(recorder, {.kernel = "put", .launch = 0, .block = {{7, 0, 0}}});
  EXPECT_EQ(std::tuple(earlier.launch, earlier.block), std::tuple(1U, Index3{7, 0, 0}));
  ASSERT_EQ(earlier.launches.size(), 4U);
  EXPECT_EQ(earlier.files[earlier.launches[3].issued_at.file].name, "bug.cu");
  EXPECT_EQ(recorded(recorder, {.block = {{7, 0, 0}}}).launch, 2U);
  EXPECT_EQ(recorded(recorder, {.kernel = "clear"}).launch, 0U);
  EXPECT_EQ(std::ranges::count(steps_, "compiling bug.cu"), 1);

  const auto expect_refusal = [&](const BlockChoice& choice, const std::string& words) {
    EXPECT_THAT([&] { recorder.record(bench_, choice); },
                ThrowsMessage<InputError>(HasSubstr(words)));
  };
  expect_refusal({.kernel = "get"}, "launched clear, put");
  expect_refusal({.kernel = "put", .launch = 3}, "only 3 times");
  expect_refusal({.block = {{8, 0, 0}}}, "the grid of put is (8,1,1)");
  expect_refusal({.launch = 3}, "an earlier kernel had failed");
  expect_refusal({.window = 1}, "only 1 window");

  Recorder again(Recorder::PackProgram{pack});
  EXPECT_EQ(recorded(again, {.launch = 2, .block = {{6, 0, 0}}}).faults.size(), 1U);
}

TEST_F(RecorderOfAFile, SaysThatTheDebugBuildHidesAFaultAndRecordsItsBlock) {
  Recorder recorder(
      program_with("#ifdef __CUDACC_DEBUG__\n#define SHIFT 0\n#else\n#define SHIFT 2\n#endif"));
  const Recording recording = recorded(recorder, {});
  EXPECT_TRUE(recording.debug_build_hides_fault);
  EXPECT_TRUE(recording.faults.empty());
  EXPECT_EQ(recording.launches.at(recording.launch).kernel, "put");
  EXPECT_EQ(recording.block, (Index3{6, 0, 0}));
}

}  // namespace
}  // namespace casebook::workshop
