// What the simulator remarks on reaches a verdict and a pack, and fails neither.
#include "end_to_end/sandbox.hpp"

namespace casebook::testing {
namespace {

using Remark = CudaSandbox;

constexpr const char* unfenced_reader = R"(__device__ int message, flag, copy;
__global__ void send() {
  if (blockIdx.x == 0) { message = 1; __threadfence(); atomicExch(&flag, 1); return; }
  while (atomicExch(&flag, 0) == 0) {}
  copy = message;
})";

TEST_F(Remark, AReaderWithNoFencePassesACheck) {
  attempt("send<<<2, 1>>>();", unfenced_reader);
  EXPECT_TRUE(ends_with(run("casebook check"), 0, "Remark The access at broken.cu:6 relies on"));
}

TEST_F(Remark, ItsCaptureIsCleanAndShowsIt) {
  write("send.cu", std::string(unfenced_reader) +
                       "\nint main() { send<<<2, 1>>>(); return cudaDeviceSynchronize(); }\n");
  ASSERT_TRUE(ends_with(run("casebook capture send.cu -o pack --on cpu"), 0, "no errors"));
  EXPECT_TRUE(ends_with(run("casebook show pack"), 0, "that is read at send.cu:4"));
}

}  // namespace
}  // namespace casebook::testing
