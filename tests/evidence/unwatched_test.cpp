// What people have who did not run the sanitizer.
#include "evidence/frame_judge.hpp"
#include "evidence/function_name.hpp"
#include "evidence/logs/assertions.hpp"
#include "evidence/logs/parameters.hpp"
#include "evidence/samples.hpp"
#include "evidence/walkthrough/walkthrough.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::string unwatched(const std::string& name) { return read_file(fixture("unwatched/" + name)); }

/// "fetch 7, gather 12"
std::string functions_and_lines(const Finding& finding) {
  std::string text;
  for (const Frame& frame : finding.site->device_frames) {
    text += (text.empty() ? "" : ", ") + qualified_name(frame.function) + ' ' +
            std::to_string(frame.line);
  }
  return text;
}

std::string with_each_line_after(std::string_view prefix, std::string_view text) {
  std::string result;
  for (const std::string_view line : split_lines(text)) result.append(prefix).append(line) += '\n';
  return result;
}

TEST(DebuggerReports, EachCapturedOneGivesItsKindAndFrames) {
  const std::tuple<const char*, Kind, const char*> reports[] = {
      {"live_address.log", Kind::out_of_bounds, "fetch 7, gather 12"},
      {"live_address_debug.log", Kind::out_of_bounds, "fetch 7, gather 12"},
      {"live_assert_debug.log", Kind::assertion, "__assert_fail 0, pick 30"},
      {"live_nested.log", Kind::out_of_bounds, "outer 5, top 8"},
      {"live_shared_no_lines.log", Kind::out_of_bounds, "stage 0"},
      {"live_trap.log", Kind::trap, "halt 34"},
      {"core_address.log", Kind::out_of_bounds, "fetch 7, gather 12"},
      {"core_assert.log", Kind::assertion, "pick 30"},
      {"core_misaligned_no_lines.log", Kind::misaligned, "widen 0"},
      {"core_shared.log", Kind::out_of_bounds, "stage 22"},
      {"core_trap.log", Kind::trap, "halt 34"},
  };
  for (const auto& [name, kind, frames] : reports) {
    for (const char* prefix : {"", "> ", "2026-01-31T09:30:00.123Z ", "    "}) {
      SCOPED_TRACE(std::string(name) + " after " + prefix);
      const auto run = read_log(with_each_line_after(prefix, unwatched(name)));
      ASSERT_EQ(run.findings.size(), 1);
      EXPECT_EQ(run.findings[0].kind, kind);
      EXPECT_EQ(functions_and_lines(run.findings[0]), frames);
      EXPECT_TRUE(run.findings[0].thread && run.findings[0].site->launch);
      EXPECT_FALSE(is_clean(run));
    }
  }
}

TEST(DebuggerReports, TheFaultIsWhereItWasTriggeredAndNotWhereTheWarpStopped) {
  const Subject subject = subject_of(unwatched("live_address.log"));
  const auto& run = subject.pack.runs[0];
  EXPECT_EQ(fault_frame(run.findings[0])->file, "/home/demo/faults.cu");
  EXPECT_EQ(run.findings[0].site->launch, (LaunchShape{{1, 1, 1}, {32, 1, 1}}));
  EXPECT_THAT(read_parameters(run.program_output), ElementsAre(Parameter{"rows", "61"}));
  const Walkthrough walkthrough = make_walkthrough(subject);
  EXPECT_EQ(walkthrough.produced_by, "GPU, cuda-gdb");
  EXPECT_EQ(walkthrough.first_error.summary, "cuda-gdb reported 1 exception");
  EXPECT_THAT(walkthrough.first_error.errors[0].lines, Contains(HasSubstr("on to faults.cu:13")));
}

TEST(DebuggerReports, AFrameMayBeWrappedAndTheUserMayMoveOn) {
  const auto run = read_log(
      "Illegal access to address (@global)0x42c01 detected.\n\n"
      "Program received signal CUDA_EXCEPTION_1, Lane Illegal Address.\n"
      "[Switching focus to CUDA kernel 1, grid 4, block (2,0,0), thread (32,0,0),\n"
      "device 0, sm 13, warp 15, lane 0]\n"
      "0x00007fffa42afe50 in (anonymous namespace)::Mixer::operator() (this=0x7f10, i=32, \n"
      "    gain=2)\n"
      "    at /src/my work/mix.cu:23\n"
      "23\t  out[i] = 0;\n"
      "(cuda-gdb) cuda thread 40\n"
      "[Switching focus to CUDA kernel 1, grid 4, block (2,0,0), thread (40,0,0), lane 8]\n"
      "(cuda-gdb) bt\n"
      "#0  other () at /src/other.cu:5\n"
      "(cuda-gdb) continue\n"
      "Program terminated with signal CUDA_EXCEPTION_1, Lane Illegal Address.\n");
  ASSERT_EQ(run.findings.size(), 1);
  EXPECT_EQ(run.findings[0].thread, (Index3{32, 0, 0}));
  EXPECT_EQ(run.findings[0].address, 0x42c01);
  EXPECT_EQ(functions_and_lines(run.findings[0]), "Mixer::operator() 23");
  EXPECT_EQ(fault_frame(run.findings[0])->file, "/src/my work/mix.cu");
}

TEST(DebuggerReports, WhatOnlySoundsLikeOneIsRefused) {
  for (const char* text :
       {"CUDA Exception: out of memory\n", "Assertion failed.\n",
        "Program received signal SIGTRAP, Trace/breakpoint trap.\n#0  main () at a.c:3\n",
        "[Switching focus to CUDA kernel 0, grid 2, block (0,0,0), thread (0,0,0)]\n"
        "CUDA thread hit Breakpoint 1, k<<<(1,1,1),(1,1,1)>>> () at a.cu:4\n"}) {
    EXPECT_THAT(refusal([&] { read_log(text); }), HasSubstr("casebook capture")) << text;
  }
}

TEST(AssertionLines, EachThreadIsAFindingOfOneSite) {
  const Subject subject = subject_of(unwatched("assert.log"));
  const std::vector<Finding>& findings = subject.pack.runs[0].findings;
  ASSERT_EQ(findings.size(), 3);
  EXPECT_EQ(findings[2].thread, (Index3{31, 0, 0}));
  EXPECT_EQ(findings[2].block, (Index3{1, 0, 0}));
  EXPECT_EQ(findings[0].site, findings[2].site);
  EXPECT_EQ(findings[0].site->title, "Assertion `row < rows && \"row: out of range\"` failed");
  const ErrorPage page = make_walkthrough(subject).first_error;
  EXPECT_EQ(page.headline, "Failed assertion in pick, at faults.cu:30");
  EXPECT_EQ(page.summary, "The program printed 3 failed assertions");
}

TEST(AssertionLines, TheFileIsFoundAfterWhateverStandsBeforeIt) {
  const std::pair<std::string, Frame> forms[] = {
      {"k.cu:7: void ns::k(cg::thread_block::id): ",
       {"void ns::k(cg::thread_block::id)", "k.cu", 7}},
      {"[rank0]:/a/k.cu:7: operator(): ", {"operator()", "/a/k.cu", 7}},
      {"[1,0]<stderr>:../a/k.cu:7: f: ", {"f", "../a/k.cu", 7}},
      {"09:30:01: 4: src/k.cu:7: f: ", {"f", "src/k.cu", 7}},
      {" 3%| | 3/90 [00:01<00:30, 2it/s]/a/k.cu:7: f: ", {"f", "/a/k.cu", 7}},
      {"/home/a b/k.cu:7: (null): ", {"", "/home/a b/k.cu", 7}},
      {"C:\\My Work\\k.cu:7: ", {"", "C:\\My Work\\k.cu", 7}},
      {"/a/k.cu:7: f: \n", {"f", "/a/k.cu", 7}},
      {"<unknown>:0: unknown: ", {}},
      {"", {}},
  };
  for (const auto& [start, frame] : forms) {
    const auto findings =
        read_assertions(start + "block: [1,2,3], thread: [4, 5, 6] Assertion `i < n` failed.\n");
    ASSERT_EQ(findings.size(), 1) << start;
    EXPECT_TRUE(*fault_frame(findings[0]) == frame) << start << fault_frame(findings[0])->file;
  }
  EXPECT_THAT(read_assertions("app: a.cpp:3: int main(): Assertion `thread: 1` failed.\n"),
              IsEmpty());
}

TEST(AssertionLines, GiveTheSanitizersRecordItsConditionAndItsLine) {
  auto run = read_log(captured("assert.log"));
  explain_assertions(run);
  ASSERT_EQ(run.findings.size(), 4);
  EXPECT_THAT(run.findings[0].site->details, ElementsAre("Assertion `n<3` failed"));
  EXPECT_EQ(fault_frame(run.findings[0])->line, 0);
  EXPECT_EQ(make_walkthrough(subject_of(run.log)).first_error.headline,
            "Failed assertion in check, at zoo.cu:20");
}

TEST(AssertionLines, AreNotLostBehindACleanSummary) {
  EXPECT_EQ(read_log(marked({"COMPUTE-SANITIZER"}) + unwatched("assert.log") +
                     marked({"ERROR SUMMARY: 0 errors"}))
                .findings.size(),
            3);
}

TEST(Refusals, AnotherCudaFailureNamesTheCommandThatWouldGiveEvidence) {
  const std::pair<std::string, std::string> forms[] = {
      {unwatched("dump_progress.log"), "'target cudacore /home/demo/address.nvcudmp'"},
      {"NVRM: Xid (PCI:0000:5e:00): 31, pid=42, MMU Fault\n", "Xid report"},
      {"Traceback (most recent call last):\n  File \"/e/site-packages/run.py\", line 1\n"
       "  File \"my fit.py\", line 9\nRuntimeError: CUDA error: misaligned address\n",
       "python 'my fit.py'"},
      {"GPUassert: an illegal memory access was encountered a.cu 3\n", "but not where"},
  };
  for (const auto& form : forms) {
    const std::string message = refusal([&] { read_log(form.first); });
    EXPECT_THAT(message, HasSubstr(form.second));
    EXPECT_THAT(message, HasSubstr("casebook capture -o PACK -- PROGRAM"));
  }
}

TEST(Refusals, AWrapperIsNamed) {
  const std::string assertion = "k.cu:7: f: block: [0,0,0], thread: [0,0,0] Assertion `0` failed.";
  const std::pair<std::string, std::string> forms[] = {
      {R"([{"ts": 1, "line": ")" + assertion + "\"}]", "JSON"},
      {R"(09:30 {"out": "\u003d\u003d COMPUTE-SANITIZER\n"})", "JSON"},
      {"time,line\n1,\"========= Warp assert\"\n", "CSV"},
      {R"(b'========= COMPUTE-SANITIZER\n========= Warp assert\n')", "quotes"},
      {"\x1f\x8b\x08" + marked({"Warp assert"}), "gzip -dc"},
      {"{\\rtf1 " + marked({"Warp assert"}), "rich text"},
      {"NVMR\2", "compute-sanitizer --read"},
      {"\177ELF" + std::string(12, '\0') + "\4", "target cudacore"},
  };
  for (const auto& form : forms) {
    EXPECT_THAT(refusal([&] { read_log(form.first); }), HasSubstr(form.second)) << form.first;
  }
  EXPECT_EQ(read_log("{\"rule\": \"========\"}\n" + captured("tail.log")).findings.size(), 4);
}

}  // namespace
}  // namespace casebook::evidence
