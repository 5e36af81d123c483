#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "support/files.hpp"
#include "workshop/system/process.hpp"

namespace casebook::testing {

using ::testing::HasSubstr;
using ::testing::Not;

struct Outcome {
  int code = 0;
  std::string out;
  std::string err;
};

/// Succeeds if it exited with `code`, and either stream holds `text`, however that was wrapped.
::testing::AssertionResult ends_with(const Outcome& outcome, int code, const std::string& text);

/// A user's folder, under an awkward name, with a copy of the fixture case and no display.
class Sandbox : public ::testing::Test {
 protected:
  Sandbox();

  /// Runs a bash script there, in which `casebook` is on the PATH, and `await COMMAND` waits until
  /// the command succeeds.
  Outcome run(const std::string& script) const;

  std::string read(const std::string& name) const { return read_file(folder_ / name); }
  void write(const std::string& name, const std::string& text) const {
    write_file(folder_ / name, text);
  }
  bool exists(const std::string& name) const { return std::filesystem::exists(folder_ / name); }

  /// Replaces text in a file that must hold it.
  void edit(const std::string& name, const std::string& from, const std::string& to) const;
  /// Starts the case, and makes the learner's copy the fix, with `body` first in its host function.
  void attempt(const std::string& body, const std::string& declarations = "") const;
  /// Adds the fixture case again as case02_other.
  void add_second_case() const;

  static constexpr const char* learner_file = "work/case01_scale/broken.cu";

  workshop::EnvironmentChanges environment_;

 private:
  TemporaryFolder temporary_;

 protected:
  std::filesystem::path folder_;
};

/// For tests that compile CUDA code. They run it on the simulator unless they ask for a GPU.
class CudaSandbox : public Sandbox {
 protected:
  void SetUp() override;
};

/// The same with a GPU and a Compute Sanitizer that replay logs.
class MockGpuSandbox : public CudaSandbox {
 protected:
  MockGpuSandbox();

  void replay(const std::string& tool, const std::string& log) const {
    write("gpu/" + tool + ".log", log);
  }
  static std::string captured_log(const std::string& name);
};

std::filesystem::path fixtures_folder();

}  // namespace casebook::testing
