#include "end_to_end/sandbox.hpp"

#include <sstream>

#include "support/text.hpp"
#include "testing/paths.hpp"
#include "workshop/compile/toolchain.hpp"
#include "workshop/system/environment.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::testing {
namespace {

namespace fs = std::filesystem;

std::string unwrapped(const std::string& text) {
  std::istringstream stream(text);
  std::string words;
  for (std::string word; stream >> word;) words += word + " ";
  return words;
}

}  // namespace

fs::path fixtures_folder() { return source_dir() / "tests/end_to_end/fixtures"; }

::testing::AssertionResult ends_with(const Outcome& outcome, int code, const std::string& text) {
  if (outcome.code == code && contains(unwrapped(outcome.out + " " + outcome.err), text)) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "exit code " << outcome.code << ", and this output:\n"
                                       << outcome.out << outcome.err;
}

Sandbox::Sandbox() : folder_(temporary_.path() / "a user's $(folder), 100%") {
  fs::create_directories(folder_ / "tools");
  for (const char* name : {"cases", "solutions"}) {
    fs::copy(fixtures_folder() / name, folder_ / name, fs::copy_options::recursive);
  }
  // Hides any real GPU, so that `auto` means the same on every machine.
  write("tools/nvidia-smi", "#!/bin/sh\necho 'No devices were found'; exit 6\n");
  fs::permissions(folder_ / "tools/nvidia-smi", fs::perms::owner_all);
  environment_ = {{"PATH", (folder_ / "tools").string() + ":" + (binary_dir() / "bin").string() +
                               ":" + workshop::environment_variable("PATH")},
                  {"CASEBOOK_CASES", folder_ / "cases"},
                  {"CASEBOOK_WORKSPACE", folder_ / "work"},
                  {"XDG_CACHE_HOME", binary_dir() / "tests/cache"},
                  {"CASEBOOK_MORE_CASES", std::nullopt},
                  {"CASEBOOK_SETTINGS", std::nullopt},
                  {"CASEBOOK_ON", std::nullopt},
                  // A mock GPU neither waits for the machine's real one, nor holds it up.
                  {"CASEBOOK_GPU_LOCK", folder_ / "gpu.lock"},
                  {"FIXTURES", fixtures_folder()},
                  {"TMPDIR", temporary_.path()},
                  {"DISPLAY", std::nullopt},
                  {"WAYLAND_DISPLAY", std::nullopt}};
}

Outcome Sandbox::run(const std::string& script) const {
  // Through a pipe, so that a limit on the size of files does not reach it.
  const std::string prelude =
      "await() { until \"$@\" 2>/dev/null; do ((SECONDS < 90)) || exit 99; sleep 0.05; done; }\n"
      "set -o pipefail; { (\n";
  const workshop::ProcessResult result = workshop::run_process(
      {.arguments = {"bash", "-c", prelude + script + "\n) 2>&1 >&3 | cat >.stderr; } 3>&1"},
       .folder = folder_,
       .environment = environment_,
       .timeout = std::chrono::seconds(300)});
  EXPECT_EQ(result.ending, workshop::ProcessResult::Ending::exited) << script;
  return {result.code, result.output, read(".stderr")};
}

void Sandbox::edit(const std::string& name, const std::string& from, const std::string& to) const {
  std::string text = read(name);
  write(name, text.replace(text.find(from), from.size(), to));
}

void Sandbox::attempt(const std::string& body, const std::string& declarations) const {
  run("casebook start 1");
  write(learner_file, read("cases/case01_scale/fixed.cu"));
  edit(learner_file, "\n\n__global__", "\n" + declarations + "\n__global__");
  edit(learner_file, "{ scale_kernel<<<", "{ " + body + " scale_kernel<<<");
}

void Sandbox::add_second_case() const {
  for (const fs::path parent : {"cases", "solutions"}) {
    fs::copy(folder_ / parent / "case01_scale", folder_ / parent / "case02_other",
             fs::copy_options::recursive);
  }
}

void CudaSandbox::SetUp() {
  if (!workshop::find_nvcc()) GTEST_SKIP() << "there is no nvcc";
  if (workshop::entries_of(binary_dir() / "lib/casebook/simulator").empty()) {
    GTEST_SKIP() << "the simulator was not built";
  }
}

MockGpuSandbox::MockGpuSandbox() {
  fs::copy(fixtures_folder() / "mock_gpu", folder_ / "tools",
           fs::copy_options::recursive | fs::copy_options::overwrite_existing);
  fs::create_directory(folder_ / "gpu");
  environment_["CASEBOOK_SANITIZER"] = folder_ / "tools/compute-sanitizer";
  environment_["MOCK_GPU"] = folder_ / "gpu";
}

std::string MockGpuSandbox::captured_log(const std::string& name) {
  return read_file(fixtures_folder() / "logs" / (name + ".log"));
}

}  // namespace casebook::testing
