#include "evidence/logs/location.hpp"
#include "evidence/logs/parameters.hpp"
#include "evidence/names.hpp"
#include "evidence/samples.hpp"
#include "evidence/simulator_log.hpp"

namespace casebook::evidence {
namespace {

TEST(LogForms, EachHeaderGivesItsKindAndSize) {
  struct Form {
    std::string_view header;
    Kind kind;
    std::optional<std::uint64_t> size;
  };
  const Form forms[] = {
      {"Invalid __local__ write of size 0 bytes", Kind::out_of_bounds, 0},
      {"Invalid __global__ atomic of size 2,048 bytes", Kind::out_of_bounds, 2048},
      {"Potential invalid __shared__ read of size 4 bytes", Kind::out_of_bounds, 4},
      {"Uninitialized __shared__ memory read of size 8", Kind::uninitialized, 8},
      {" Unused memory in allocation 0x700 called pool of size 20 bytes", Kind::other, 20},
      {"Leaked 1.031 bytes at 0x700 on the device heap", Kind::leak, 1031},
      {"Use-after-free on allocation of size 64 bytes at 0x700", Kind::use_after_free, 64},
      {"Free-before-alloc on allocation of size 64 bytes at 0x700", Kind::other, 64},
      {"Program hit invalid argument (error 11) on CUDA API call to cudaFree.", Kind::api_error},
      {"CUDA API Error: Kernel cannot be launched", Kind::api_error},
      {"Barrier error detected. Divergent thread(s) in warp", Kind::barrier},
      {"Deadlock detected for a cluster barrier", Kind::deadlock},
      {"Trace/breakpoint trap", Kind::trap},
      {"Illegal instruction", Kind::other},
      {"WARNING: Race reported between Read access at 0x10 in a.cu:3:k(int*)", Kind::race},
      {"ERROR: Potential WAW hazard detected at __shared__ 0x0 in block (0,0,0) :", Kind::race},
      {"Race reported between Read access at 0x10 in a.cu:3:k(int*)", Kind::race},
      {"Potential WAW hazard detected at __shared__ 0x0 in block (0,0,0) :", Kind::race},
      {"Error: Invalid __global__ read of size 4 bytes", Kind::out_of_bounds, 4},
      {"Out-of-range Shared or Local Address", Kind::out_of_bounds},
      {"Misaligned shared or local address", Kind::misaligned},
      {"Warp illegal address", Kind::out_of_bounds},
      {"A record of a later release", Kind::other},
  };
  for (const Form& form : forms) {
    const auto run = read_log(marked({"COMPUTE-SANITIZER", form.header, ""}));
    ASSERT_EQ(run.findings.size(), 1) << form.header;
    EXPECT_EQ(run.findings[0].kind, form.kind) << form.header;
    EXPECT_EQ(run.findings[0].size, form.size) << form.header;
  }
}

TEST(LogForms, TheAddressLineSettlesTheKind) {
  const std::pair<std::string_view, Kind> forms[] = {
      {"    Address 0x10 is misaligned", Kind::misaligned},
      {"    Access at 0x10 is out of bounds", Kind::out_of_bounds},
      {"    Address 0x10 is potentially accessed after it is free'd", Kind::use_after_free},
      {"    Access to 0x10 is potentially made before memory is allocated", Kind::other},
      {"    Address 0x10 is not writable", Kind::other},
  };
  for (const auto& [line, kind] : forms) {
    const auto run = read_log(marked({"Invalid __global__ read of size 4 bytes", line}));
    EXPECT_EQ(run.findings.at(0).kind, kind) << line;
    EXPECT_EQ(run.findings.at(0).address, 0x10) << line;
  }
}

TEST(LogForms, AShortenedAddressIsUnknown) {
  for (const std::string address :
       {"0x7f...10", "0x7f\u202610", "0x7f ... 10", "0x7fXXXX", "0x7f****", "0x...", "<addr>"}) {
    const auto run = read_log(marked(
        {"Invalid __global__ read of size 4 bytes", "    Access to " + address + " is misaligned",
         "    and is inside the nearest allocation at " + address + " of size 48 bytes", "",
         "Leaked 8 bytes at " + address}));
    ASSERT_EQ(run.findings.size(), 2) << address;
    EXPECT_EQ(run.findings[0].kind, Kind::misaligned) << address;
    EXPECT_EQ(run.findings[0].nearest, (NearestAllocation{.size = 48})) << address;
    EXPECT_FALSE(run.findings[0].address || run.findings[1].address) << address;
  }
  const std::string cut =
      marked({"Invalid __global__ read of size 4 bytes", "    Access to 0x7f1"});
  EXPECT_FALSE(read_log(cut).findings.at(0).address);
}

TEST(LogForms, AHeaderMayLoseItsMarker) {
  const std::string rest = marked({"    at k()+0x10 in k.cu:3", "    by thread (1,0,0)", ""});
  const std::pair<std::string, Kind> forms[] = {
      {"Warp assert\n", Kind::assertion},
      {"=== Trace/breakpoint trap\n", Kind::trap},
      {"A record of a later release\n", Kind::other},
  };
  for (const auto& [header, kind] : forms) {
    const std::string record = header + rest;
    const auto run = read_log(record + record);
    ASSERT_EQ(run.findings.size(), 2) << header;
    EXPECT_EQ(run.findings[1].kind, kind);
    EXPECT_EQ(run.findings[1].site->device_frames.size(), 1);
    EXPECT_EQ(run.program_output, "");
  }
  EXPECT_THAT(read_log("This is what I get:\n" + rest).findings, IsEmpty());
  const auto race = read_log("Race reported between Write access at k()+0x1 in k.cu:3\n" +
                             marked({"    and Read access at k()+0x2 in k.cu:4 [8 hazards]"}));
  EXPECT_EQ(race.findings.at(0).site->related.size(), 1);
}

TEST(LogForms, LocationsOfEveryVersion) {
  const std::pair<std::string_view, Frame> forms[] = {
      {"0x000002e8 in /a b/k.cu:12:ns::k(int*)", {"ns::k(int*)", "/a b/k.cu", 12}},
      {"0x2e0 in k(int*)", {"k(int*)"}},
      {"0x2e0", {}},
      {"k<(int)4>(int *)+0x10 in C:\\built in\\k.cu:7",
       {"k<(int)4>(int *)", "C:\\built in\\k.cu", 7}},
      {"k():0x30 in k.cu:9", {"k()", "k.cu", 9}},
      {"/x/k:5:f(int) (k(int) : 0xc0)", {"f(int)", "/x/k", 5}},
      {"/x/k.cu:5:f(int) [0x1a]", {"f(int)", "/x/k.cu", 5, "", 0x1a}},
      {"/lib/libcuda.so (cuLaunchKernel + 0x31a) [0x2b]",
       {"cuLaunchKernel", "", 0, "/lib/libcuda.so", 0x2b}},
      {"./app [0x2a1db]", {"", "", 0, "./app", 0x2a1db}},
      {"[0x2c]", {.offset = 0x2c}},
      {" main in run.cpp:40 [0x12] in app", {"main", "run.cpp", 40, "app", 0x12}},
      {" pour() in bucket.so", {"pour()", "", 0, "bucket.so"}},
      {"k(int*)+0x... in k.cu:3", {"k(int*)", "k.cu", 3}},
      {"0x... in k.cu:3:k(int*)", {"k(int*)", "k.cu", 3}},
      {" product at line 305", {"product", "", 305}},
      {" <module> in train.py:8", {"<module>", "train.py", 8}},
  };
  for (const auto& [text, frame] : forms) EXPECT_TRUE(parse_location(text) == frame) << text;
}

TEST(LogForms, AStreamOrderedRecordKeepsItsBacktracesApart) {
  const auto run =
      read_log(marked({"Use-after-free on allocation of size 64 bytes at 0x700",
                       "    Address 0x704 is potentially accessed after it is free'd", "",
                       "    Saved host backtrace up to driver entry point at cudaFreeAsync time",
                       "    Host Frame:drop in a.cu:20 [0x1]", "               in /bin/app", "",
                       "    Saved host backtrace up to driver entry point at cudaMemcpy time",
                       "    Host Frame:copy in a.cu:30 [0x2]", "", "ERROR SUMMARY: 1 error"}));
  ASSERT_EQ(run.findings.size(), 1);
  const Site& site = *run.findings[0].site;
  EXPECT_EQ(run.findings[0].address, 0x700);
  EXPECT_EQ(site.host_frames.at(0).line, 30);
  EXPECT_EQ(site.related.at(0).role, RelatedPlace::Role::release);
  EXPECT_EQ(site.related.at(0).frames.at(0).module, "/bin/app");
}

TEST(LogForms, AFaultOfUnifiedMemoryHasItsAddress) {
  const auto run =
      read_log(marked({"Fatal UVM GPU fault of type invalid pde due to invalid address",
                       "    during atomic access to address 0x20be00000"}));
  EXPECT_EQ(run.findings.at(0).access, Access::atomic);
  EXPECT_EQ(run.findings.at(0).address, 0x20be00000);
}

TEST(LogForms, NoticesAreNoFindingsButTheRunIsNotClean) {
  for (const std::string_view notice :
       {"Target application returned an error", "Error: process didn't terminate successfully",
        "Internal Sanitizer Error: failed to load", "Error: something of a later release"}) {
    const auto run = read_log(marked({"COMPUTE-SANITIZER", notice, "ERROR SUMMARY: 0 errors"}));
    EXPECT_THAT(run.findings, IsEmpty());
    EXPECT_THAT(run.notices, ElementsAre(notice));
    EXPECT_FALSE(is_clean(run));
  }
  EXPECT_TRUE(is_clean(
      read_log(marked({"CUDA-MEMCHECK", "This tool is deprecated and will go",
                       "Please use the compute-sanitizer tool", "ERROR SUMMARY: 0 errors"}))));
}

TEST(LogForms, EachProcessMustReachItsSummary) {
  const std::string clean = captured("clean.log");
  EXPECT_TRUE(is_clean(read_log(clean)));
  EXPECT_FALSE(read_log(captured("killed.log") + clean).complete);
  EXPECT_FALSE(read_log(captured("killed.log") + "ERROR SUMMARY: 0 errors\n").complete);
  EXPECT_EQ(read_log(captured("tail.log") + clean).reported_errors, 4);
}

TEST(LogForms, RanksMayInterleave) {
  const auto run = read_log(
      "0: ========= Invalid __global__ read of size 4 bytes\n"
      "1: ========= Invalid __global__ write of size 8 bytes\n"
      "0: =========     at a()+0x10 in a.cu:1\n"
      "1: =========     at b()+0x10 in b.cu:2\n");
  ASSERT_EQ(run.findings.size(), 2);
  EXPECT_EQ(run.findings[0].site->device_frames.at(0).file, "a.cu");
  EXPECT_EQ(run.findings[1].site->device_frames.at(0).file, "b.cu");
}

TEST(LogForms, WhatIsNoLogIsRefusedWithTheCause) {
  EXPECT_THAT(refusal([] { read_log(" \n"); }), HasSubstr("empty"));
  EXPECT_THAT(refusal([] {
                read_log(
                    std::string("\x7f"
                                "ELF\0\0",
                                6));
              }),
              HasSubstr("binary"));
  EXPECT_THAT(refusal([] { read_log("========= Results\n========= 3 passed =========\n"); }),
              HasSubstr("no sanitizer output"));
  EXPECT_THAT(refusal([] { read_log("x\n" + std::string(max_line_bytes + 1, 'y')); }),
              HasSubstr("line 2 is longer"));
  const TemporaryFolder folder;
  write_file(folder.path() / "huge.log", "");
  std::filesystem::resize_file(folder.path() / "huge.log", max_log_bytes + 1);
  EXPECT_THAT(refusal([&] { read_log_file(folder.path() / "huge.log"); }), HasSubstr("limit"));
}

TEST(LogForms, ALogInAWrapperIsRefusedWithTheWayOut) {
  const std::string log = marked({"COMPUTE-SANITIZER", "Warp assert", "ERROR SUMMARY: 1 error"});
  EXPECT_THAT(refusal([&] { read_log(std::string(257, '\0') + "ustar  \n" + log); }),
              HasSubstr("tar archive"));
  EXPECT_THAT(refusal([&] { read_log("PK\3\4\n" + log); }), HasSubstr("zip archive"));
  for (const char* json : {"{\"text\": [\n  \"========= Warp assert\\n\",\n]}",
                           R"({"log":"========= Warp assert\n","stream":"stdout"})"}) {
    EXPECT_THAT(refusal([&] { read_log(json); }), HasSubstr("inside JSON strings")) << json;
  }
  EXPECT_EQ(read_log(R"({"loss": 1})" + log).findings.size(), 1);
  EXPECT_THAT(refusal([] { read_log("RuntimeError: CUDA error: an illegal memory access\n"); }),
              HasSubstr("casebook capture -o PACK -- PROGRAM"));
}

TEST(LogForms, AProgressBarIsManyLines) {
  std::string log;
  while (log.size() <= max_line_bytes) log += "\r40%|####      |";
  const auto run = read_log(log + "\r" + marked({"Warp assert", "ERROR SUMMARY: 1 error"}));
  EXPECT_EQ(run.findings.size(), 1);
  EXPECT_TRUE(run.complete);
}

TEST(SimulatorLog, AFindingSurvivesTheRoundTrip) {
  const Frame frame{"k<\"a\">(int*)", "k.cu", 7, "app"};
  const Site site{
      .title = "Invalid write",
      .details = {"one\ntwo"},
      .device_frames = {frame},
      .host_frames = {frame, {}},
      .related =
          {{RelatedPlace::Role::release, Access::atomic, Index3{1, 2, 3}, Index3{}, {frame}}},
      .api_error = ApiError{1, "cudaErrorInvalidValue", "cudaFree"},
      .launch = LaunchShape{{4, 1, 1}, {32, 8, 1}},
      .trace = {{frame, "wraps", {{"i", ValueType::address, 64, ~0ull, "5"}}, OriginKind::wrap}}};
  const Finding finding{Kind::assertion,
                        Space::local,
                        Access::write,
                        4,
                        Index3{1, 0, 0},
                        Index3{35, 0, 0},
                        ~0ull,
                        NearestAllocation{Relation::before, 1ull << 40, 256, 9},
                        std::make_shared<const Site>(site)};
  const std::string start = simulator_log::start_line() + simulator_log::finding_line(finding);
  const auto run = read_log("n = 1\n" + start + simulator_log::summary_line(7));
  EXPECT_EQ(run.backend, Backend::cpu);
  EXPECT_TRUE(run.findings.at(0) == finding);
  EXPECT_EQ(run.reported_errors, 7);
  EXPECT_EQ(run.program_output, "n = 1\n");
  EXPECT_TRUE(run.complete);
  EXPECT_FALSE(read_log(start + simulator_log::summary_line(0).substr(0, 30)).complete);
}

TEST(SimulatorLog, SomethingUnsupportedIsNeverClean) {
  const auto run = read_log(simulator_log::start_line() +
                            simulator_log::unsupported_line("wmma", {"k", "k.cu", 3}) +
                            simulator_log::summary_line(0));
  EXPECT_FALSE(is_clean(run));
  EXPECT_EQ(run.unsupported.value_or(Unsupported{}).where.line, 3);
}

TEST(Parameters, EachPrintedFormCounts) {
  const std::vector<Parameter> expected = {{"plane35 wrapped offset", "-19"},
                                           {"mode", "fast path"},
                                           {"a", "1"},
                                           {"shape", "(2, 3)"},
                                           {"launch", "blocks (4,1,1), threads (32,8,1)"}};
  const auto parameters = read_parameters(
      "plane35 wrapped offset = -19\nmode: fast path\nsizes: a=1, shape=(2, 3)\na=1\n"
      "k.cu:20: void f(): Assertion `n == 3` failed.\nsee https://example.org\nif x == 3\n"
      "failed while pooling: an illegal access\n"
      "launch = blocks (4,1,1), threads (32,8,1)\n");
  EXPECT_EQ(parameters, expected);
  EXPECT_EQ(printed_launch(parameters), (LaunchShape{{4, 1, 1}, {32, 8, 1}}));
}

}  // namespace
}  // namespace casebook::evidence
