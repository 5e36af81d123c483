#include "evidence/logs/parameters.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/samples.hpp"
#include "evidence/walkthrough/walkthrough.hpp"

namespace casebook::evidence {
namespace {

std::string user_place(const Pack& pack) {
  const Frame* const frame = frame_judge(pack).user_frame(pack.runs.at(0).findings.at(0));
  return frame == nullptr ? "" : frame->file + ':' + std::to_string(frame->line);
}

Pack with_host_frames(const std::vector<std::string>& frames) {
  std::string log = marked({"Program hit cudaErrorInvalidValue (error 1) on CUDA API call to f."});
  for (const std::string& frame : frames) log += marked({"    Host Frame: " + frame});
  return subject_of(log).pack;
}

TEST(PythonFrames, TheUsersFrameIsInTheirScript) {
  const std::string ceval = "_PyEval_EvalFrameDefault in ceval.c:4181 [0x1d7] in python3.12";
  const std::pair<std::vector<std::string>, std::string> backtraces[] = {
      {{"cfunction_call in methodobject.c:537 [0x12] in python3.12", ceval, "sync in __init__.py:9",
        "step in fit.py:5", "<module> in fit.py:8"},
       "fit.py:5"},
      {{"launch in driver.cpp:88 [0x1] in driver.cpython-312-x86_64-linux-gnu.so",
        "<module> in fit.py:8"},
       "fit.py:8"},
      {{ceval, "forward in linear.py:125", "main in fit.py:5", "<module> in fit.py:8",
        "_run_code in runpy.py:86"},
       "fit.py:5"},
      {{ceval, "conv in ops.py:3", "test_conv in test_ops.py:20", "pytest_call in python.py:159",
        "<module> in __main__.py:9"},
       "test_ops.py:20"},
      {{ceval, "forward in /env/lib/python3.12/site-packages/torch/nn/linear.py:125",
        "forward in /work/model.py:10", "<module> in /work/fit.py:8"},
       "/work/model.py:10"},
      {{ceval, "work in fit.py:5", "run in threading.py:1012"}, "fit.py:5"},
      {{ceval, "sync in __init__.py:9"}, ""},
      {{ceval}, ""},
  };
  for (const auto& [frames, place] : backtraces) {
    EXPECT_EQ(user_place(with_host_frames(frames)), place) << frames.back();
  }
}

TEST(PythonFrames, TheSourceRootShowsWhichOtherModulesAreTheUsers) {
  Pack pack = open_pack_or_log(fixture("python/torch.log"));
  EXPECT_EQ(user_place(pack), "lookup.py:7");

  const TemporaryFolder root;
  for (const char* name : {"lookup.py", "model.py"}) {
    write_file(root.path() / name, read_file(fixture("python") / name));
  }
  write_file(root.path() / "mine/module.py", std::string(2000, '\n'));
  write_file(root.path() / "venv/lib/site-packages/torch/sparse.py",
             "def forward(self):" + std::string(200, '\n'));
  gather_sources(pack, root.path());
  EXPECT_EQ(user_place(pack), "model.py:10");
  EXPECT_EQ(pack.sources.size(), 2);
  EXPECT_THAT(pack.warnings, IsEmpty());
}

TEST(PythonFrames, AKernelThatWasCompiledFromAStringLeadsToTheScript) {
  const auto log = testing::source_dir() / "tests/end_to_end/fixtures/logs/cupy.log";
  EXPECT_EQ(user_place(open_pack_or_log(log)), "faulty.py:6");
}

TEST(PythonFrames, ABareInitFileMatchesOnlyOneThatHasItsFunction) {
  const TemporaryFolder root;
  write_file(root.path() / "other/__init__.py", std::string(20, '\n'));
  const Pack logged = with_host_frames({"sync in __init__.py:2", "<module> in fit.py:8"});
  Pack pack = logged;
  gather_sources(pack, root.path());
  EXPECT_THAT(pack.sources, IsEmpty());

  write_file(root.path() / "mine/__init__.py", "def sync():\n    wait()\n");
  pack = logged;
  gather_sources(pack, root.path());
  ASSERT_EQ(pack.sources.size(), 1);
  EXPECT_EQ(pack.sources[0].name, "mine/__init__.py");
  EXPECT_EQ(user_place(pack), "__init__.py:2");
}

TEST(PythonFrames, WithNoDeviceLineTheHeadlineNamesTheKernel) {
  const Walkthrough walkthrough =
      make_walkthrough(subject_of(read_file(fixture("logs/pasted/elided-address.log"))));
  EXPECT_EQ(walkthrough.first_error.headline,
            "Out-of-bounds write in spill, launched at bucket.py:19. Build with -lineinfo to get "
            "its line");
  EXPECT_THAT(walkthrough.first_error.errors[0].suggestions,
              ElementsAre(HasSubstr("first byte past the end")));
}

TEST(PythonFrames, AnExceptionIsNoParameter) {
  const std::vector<Parameter> expected = {
      {"batch", "(8, 96)"}, {"max error", "0.5"}, {"MeanSquaredError", "-1"}, {"after", "1"}};
  EXPECT_EQ(read_parameters("batch: (8, 96)\nmax error: 0.5\nMeanSquaredError: -1\n"
                            "Traceback (most recent call last):\n"
                            "  File \"fit.py\", line 3, in <module>\n    loss = step(batch)\n"
                            "KeyError: 3\nloom.DeviceError: CUDA error: an illegal access\n"
                            "ValueError: got a=1 b=2\nCUDA error: out of memory\nafter = 1\n"),
            expected);
}

}  // namespace
}  // namespace casebook::evidence
