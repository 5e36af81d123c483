#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "evidence/cause_claim.hpp"
#include "evidence/facts/question.hpp"
#include "workshop/run/settings.hpp"

namespace casebook::workshop {

inline constexpr const char* broken_file_name = "broken.cu";
inline constexpr const char* fixed_file_name = "fixed.cu";
/// The folder, and the namespace, of the code that all cases' tests and repros share.
inline constexpr const char* harness_name = "harness";
/// In the harness's `runner` folder, and part of every test program.
inline constexpr std::array test_runner_sources = {"test_main.cpp", "load.cpp", "sample.cpp",
                                                   "usage.cpp"};

/// Where the bug lived; all empty if the case does not say. The function and links are spoilers.
struct Upstream {
  std::string project;
  std::string file;
  std::string function;
  std::string report;
  std::string fix;
};

struct BuildSettings {
  std::vector<std::string> nvcc_flags;  ///< for the learner's file
  std::vector<std::string> sources;     ///< compiled once, and linked into the test and the repro
  int architecture = 0;  ///< the oldest that it runs on, as in 80; 0: any that nvcc builds for
  std::vector<std::string> editable;  ///< headers of broken.cu that the learner may edit too
};

struct CheckSettings {
  std::vector<evidence::Tool> tools;  ///< of Compute Sanitizer
  std::vector<std::string> sanitizer_flags;
  bool plain_run = false;  ///< on a GPU, also run with no tool, as tools can hide timing bugs
  /// On a GPU, as memcheck would take too long over the large tests.
  bool large_runs_plain = false;
  std::chrono::seconds timeout{60};
  int memory_mib = 2048;
};

struct ReproSettings {
  std::vector<std::string> args;
  std::vector<std::string> cpu_args;
  std::vector<evidence::Tool> tools;
  std::optional<int> print_limit;  ///< on a GPU, where the default shows too few records
  std::optional<SingleBlock> only_block;
  // Where the story starts, if the simulator has no finding.
  bool floats = false;
  std::optional<evidence::facts::Question> why;
};

/// What a back end must report for broken.cu.
struct Expectation {
  std::optional<evidence::Kind> kind;  ///< none: no finding, but a test fails
  std::optional<int> line;
  std::optional<evidence::OriginKind> origin;  ///< in the pack's trace
  std::string file = broken_file_name;         ///< that has the line
};

/// Lines of a file that the learner edits, up to and with `last`.
struct CauseLines {
  evidence::LineRole role = evidence::LineRole::cause;
  int first = 0;
  int last = 0;
  std::string file = broken_file_name;
};

/// A case's folder and its `case.toml`.
struct Case {
  std::string name;  ///< "case01_adaptive_avg_pool"
  std::filesystem::path folder;
  std::filesystem::path solution_folder;
  std::string title;
  std::string symptom;
  int difficulty = 1;               ///< 1 to 3
  std::vector<std::string> topics;  ///< spoilers
  std::vector<std::string> hints;
  Upstream upstream;
  BuildSettings build;
  CheckSettings check;
  ReproSettings repro;
  std::optional<Expectation> on_gpu;  ///< none: any failure will do
  Expectation on_cpu;
  /// Wrong fixes whose behaviour is undefined, so that a GPU may pass them, or hang.
  std::vector<std::string> wrong_by_rules_alone;
  /// Wrong fixes that an older toolkit cannot tell from right ones, with the first major one that
  /// can.
  std::map<std::string, int> wrong_from_cuda;
  std::vector<CauseLines> causes;  ///< spoilers; none if the author gave none
  /// From its module: until it is solved, its evidence opens on the plain run.
  bool learner_picks_tool = false;
  std::vector<std::string> picture;  ///< of what the kernel computes; may be empty
  bool is_exam = false;              ///< it was exported with no fix, cause, story or write-up
  bool shares_number = false;        ///< with another case of its catalogue

  /// "case01"
  std::string name_before_slug() const { return name.substr(0, name.find('_')); }
  /// That, or else the full name: one that every command accepts.
  std::string short_name() const { return shares_number ? name : name_before_slug(); }
  bool is_about_a_leak() const { return on_gpu.value_or(on_cpu).kind == evidence::Kind::leak; }
  std::filesystem::path brief_file() const { return folder / "README.md"; }
  std::filesystem::path broken_file() const { return folder / broken_file_name; }
  /// Editable headers are taken from beside a kernel, so a fix of several files has a folder.
  std::filesystem::path fixed_file() const {
    return (build.editable.empty() ? folder : folder / "fixed") / fixed_file_name;
  }
  /// broken.cu, and then the editable headers.
  std::vector<std::string> own_files() const;
  std::filesystem::path repro_file() const { return folder / "repro.cpp"; }
  std::filesystem::path pack_folder() const { return folder / "evidence"; }
};

inline std::filesystem::path solutions_beside(const std::filesystem::path& cases_folder) {
  return cases_folder.parent_path() / "solutions";
}

/// What it states, or else what its flags ask for; 0 if any will do. Throws InputError.
int oldest_architecture_of(const Case& exercise);

/// Throws InputError with the file, line and key of a mistake.
Case read_case(const std::filesystem::path& folder);

}  // namespace casebook::workshop
