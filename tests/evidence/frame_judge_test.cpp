#include "evidence/frame_judge.hpp"

#include "evidence/samples.hpp"
#include "evidence/walkthrough/wording.hpp"

namespace casebook::evidence {
namespace {

Finding with_frames(Frames device, Frames host) {
  return {.site = std::make_shared<const Site>(
              Site{.device_frames = std::move(device), .host_frames = std::move(host)})};
}

int blamed_line(const Finding& finding, const FrameJudge& judge = {}) {
  const Frame* const frame = judge.user_frame(finding);
  return frame != nullptr ? frame->line : 0;
}

/// The line blamed for each launch that was refused.
std::vector<int> refused_launches(const Pack& pack) {
  std::vector<int> lines;
  for (const Finding& finding : pack.runs.at(0).findings) {
    const std::optional<ApiError>& error = finding.site->api_error;
    if (error && error->call == "cudaLaunchKernel") {
      lines.push_back(blamed_line(finding, frame_judge(pack)));
    }
  }
  return lines;
}

Finding sort_finding() {
  return with_frames(
      {{"void cub::CUB_300001::Agent<Mine>::Store(int)", "agent.cuh", 296},
       {"atomicAdd(int *, int)", "device_atomic_functions.hpp", 107},
       {"", "/opt/cuda/targets/x86_64-linux/include/cooperative_groups/details/sync.h", 9}},
      {{"cudaLaunchKernel", "", 0, "libcudart.so.13"},
       {"__device_stub__ZN2ns4sortEPi(int*)", "tmpxft_0-6_k.cudafe1.stub.c", 13},
       {"ns::sort(int*)", "sort.cu", 5},
       {"rig::DeviceBuffer<int>::fill()", "device_buffer.hpp", 30},
       {"run<main()::<lambda()> >", "rig/run.hpp", 68},
       {"cub::Result launch(cub::Policy)", "sort.cu", 20},
       {"sort_chunks()", "mine.cu", 31},
       {"testing::Test::Run()", "gtest.cc", 2674}});
}

TEST(FrameJudge, GivesEachFrameARole) {
  using enum FrameRole;
  const Finding finding = sort_finding();
  const FrameJudge judge{.harness = "rig"};
  EXPECT_THAT(judge.roles(finding.site->device_frames), ElementsAre(library, library, library));
  EXPECT_THAT(judge.host_roles(*finding.site),
              ElementsAre(library, generated, generated, harness, harness, user, user, library));
}

TEST(FrameJudge, PrefersAnOwnFileAndElseTakesTheInnermost) {
  const Finding finding = sort_finding();
  EXPECT_EQ(blamed_line(finding, {.harness = "rig"}), 20);
  EXPECT_EQ(blamed_line(finding, {{"mine.cu"}, "rig"}), 31);
  EXPECT_EQ(blamed_line(finding, {{"other.cu"}, "rig"}), 20);
}

TEST(FrameJudge, KnowsNoHarnessUntilItIsTold) {
  const Frame step{"harness::step(float*)", "harness/step.cu", 7};
  EXPECT_EQ(FrameJudge().role(step), FrameRole::user);
  EXPECT_EQ((FrameJudge{.harness = "harness"}.role(step)), FrameRole::harness);
  EXPECT_EQ((FrameJudge{{"step.cu"}, "harness"}.role(step)), FrameRole::user);
}

TEST(FrameJudge, KeepsTheUsersOwnLookAlikes) {
  for (const Frame& frame : {Frame{"cudaBlur(float*)", "blur.cu", 4},
                             Frame{"cube::draw()", "/home/a/include/sm_utils.cuh", 4}}) {
    EXPECT_EQ(FrameJudge().role(frame), FrameRole::user) << frame.function;
  }
  EXPECT_EQ(blamed_line(read_log(captured("cub_first_record.log")).findings.at(0)), 0);
}

TEST(FrameJudge, ALaunchersNameMayBePartOfItsKernels) {
  const Frame stub{"__device_stub__Z11blur_kernelPf(float*)", "tmpxft_1.cudafe1.stub.c", 14};
  EXPECT_EQ(blamed_line(with_frames({}, {stub, {"blur(float*)", "k.cu", 12}})), 12);
}

TEST(FrameJudge, WithTheSourceARefusedLaunchIsBlamedOnItsOwnLine) {
  for (const std::string log : {"unoptimised.log", "optimised.log", "optimised.xml"}) {
    const Pack pack = open_pack_or_log(fixture("launches/" + log), fixture("launches"));
    EXPECT_THAT(refused_launches(pack), ElementsAre(13, 19, 28)) << log;
  }
}

TEST(FrameJudge, WithNoSourceAFrameIsTheUsersUnlessTheLogShowsOtherwise) {
  const auto lines_in = [](const std::string& log) {
    return refused_launches(open_pack_or_log(fixture("launches/" + log)));
  };
  EXPECT_THAT(lines_in("optimised.log"), ElementsAre(13, 19, 28));
  EXPECT_THAT(lines_in("optimised.xml"), ElementsAre(13, 19, 28));
  // Line 8 is the heading of a kernel template, which looks like any launcher that main calls.
  EXPECT_THAT(lines_in("unoptimised.log"), ElementsAre(13, 19, 8));
}

TEST(FrameJudge, NoReaderDropsAFrame) {
  const evidence::Run run = read_log(read_file(fixture("launches/unoptimised.log")));
  EXPECT_THAT(FrameJudge().host_roles(*run.findings.at(0).site),
              ElementsAre(FrameRole::generated, FrameRole::user, FrameRole::user));
}

TEST(FrameJudge, AStreamsUseAfterFreeIsBlamedOnTheLaunch) {
  const evidence::Run run =
      read_log(marked({"Use-after-free on allocation of size 16,384 bytes at 0x2a9a000000",
                       "    Saved host backtrace up to driver entry point at kernel launch time",
                       "        Host Frame: append(int*) in join.cu:7 [0xa355] in repro",
                       "        Host Frame: join() in join.cu:28 [0xa045] in repro"}));
  EXPECT_EQ(blamed_line(run.findings.at(0)), 28);
}

TEST(FrameJudge, OnlyALaunchCanStartInAKernelsHostFunction) {
  for (const auto& [call, line] : {std::pair{"cudaLaunchKernel", 27}, {"cudaMemcpy", 9}}) {
    const evidence::Run run = read_log(
        std::string("========= COMPUTE-SANITIZER\n"
                    "========= Program hit cudaErrorInvalidValue (error 1) due to \"invalid "
                    "argument\" on CUDA API call to ") +
        call +
        ".\n=========     Saved host backtrace up to driver entry point at error\n"
        "=========         Host Frame: inner(int) in sum.cu:9 [0xa214] in repro\n"
        "=========         Host Frame: outer(int) in sum.cu:27 [0x9f3d] in repro\n");
    EXPECT_EQ(blamed_line(run.findings.at(0)), line) << call;
  }
}

TEST(FrameJudge, ARaceInAHeaderIsBlamedOnTheOtherAccess) {
  const Finding race = read_log(captured("race_in_header.log")).findings.at(0);
  const Frame* const frame = FrameJudge().user_frame(race);
  ASSERT_NE(frame, nullptr);
  EXPECT_EQ(frame->file, "stage.cu");
  EXPECT_EQ(frame->line, 9);
  EXPECT_THAT(finding_lines(race), Contains("conflicting read at mirror in stage.cu:9"));
  EXPECT_THAT(finding_lines(race), Not(Contains(HasSubstr("called from"))));
}

}  // namespace
}  // namespace casebook::evidence
