#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Timeline = CudaSandbox;

TEST_F(Timeline, ACapturedRaceIsDrawnInEachExportThatMaySpoil) {
  write("swap.cu", R"(__global__ void swap(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  __syncthreads();
  tile[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
int main() {
  int* out;
  cudaMalloc(&out, 256);
  swap<<<1, 64>>>(out);
  cudaFree(out);
})");
  ASSERT_TRUE(ends_with(run("casebook capture swap.cu -o pack"), 1, "Race"));
  EXPECT_THAT(run("casebook show pack --page 4").out,
              ::testing::AllOf(HasSubstr("line 4"), HasSubstr("*write*"), HasSubstr("*read *"),
                               HasSubstr("no barrier between")));
  EXPECT_THAT(run("casebook export pack --format markdown").out, HasSubstr("*write*"));
  EXPECT_THAT(run("casebook export pack --format html").out,
              HasSubstr(">no barrier between</text>"));
  EXPECT_THAT(run("casebook export pack --format html --no-spoilers").out,
              Not(HasSubstr("no barrier between")));
}

}  // namespace
}  // namespace casebook::testing
