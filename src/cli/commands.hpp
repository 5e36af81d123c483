#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/shared/context.hpp"
#include "cli/shared/gate_flags.hpp"
#include "cli/shared/job.hpp"
#include "workshop/judge/capture.hpp"

// Each returns the exit code. An empty case name stands for the case in hand.
namespace casebook::cli {

struct CheckOptions {
  std::string case_name;
  std::filesystem::path file;    ///< in place of the learner's copy
  std::filesystem::path output;  ///< a pack to save the attempt in
  bool force = false;
  bool hint = false;  ///< also tell what only the simulator knows
  RunFlags run;
};

struct DiagnoseOptions {
  std::string case_name;
  int line = 0;                ///< of the shipped file
  std::filesystem::path file;  ///< only its name counts; by default, broken.cu
  std::string because;
};

struct VerifyOptions {
  std::vector<std::string> case_names;  ///< none: all
  int repeats = 1;
  std::vector<std::string> only;
  bool mutants = false;
  bool record = false;
  RunFlags run;
};

struct CaptureOptions {
  /// Source files, or a case; if empty, the arguments begin with a program.
  std::vector<std::string> targets;
  std::string architecture;
  workshop::Arguments nvcc_flags;  ///< as written, with -I, -D and -rdc
  std::filesystem::path output;
  bool force = false;
  bool after = false;  ///< it is the fixed code, and joins the pack at `output`
  workshop::CaptureOptions settings;
  std::string why;  ///< [FILE:]LINE
  std::string kernel;
  std::optional<evidence::Index3> block;
  std::optional<evidence::Index3> thread;
  GateFlags gate;
  RunFlags run;
};

struct GradeOptions {
  std::filesystem::path folder;
  std::vector<std::string> case_names;  ///< none: those that anyone has started
  std::filesystem::path csv;
  std::filesystem::path junit;
  RunFlags run;
};

/// `casebook` with no command.
int run_home(const Context& context);
int run_list(const Context& context);
int run_start(const Context& context, const std::string& case_name);
/// With no name, it lists them.
int run_lesson(const Context& context, const std::string& name);
/// `up_to` shows so many hints and records nothing.
int run_hint(const Context& context, const std::string& case_name, std::optional<int> up_to);
int run_diagnose(const Context& context, const DiagnoseOptions& options);
int run_solution(const Context& context, const std::string& case_name);
int run_reset(const Context& context, const std::string& case_name);
int run_check(const Context& context, const CheckOptions& options);
int run_watch(const Context& context, const CheckOptions& options);
int run_doctor(const Context& context, const RunFlags& flags);
int run_verify(const Context& context, const VerifyOptions& options);
int run_mutants(const Context& context, const std::vector<const workshop::Case*>& cases,
                const VerifyOptions& options);
int run_capture(const Context& context, const CaptureOptions& options);
int run_new(const Context& context, const std::string& name);
int run_grade(const Context& context, const GradeOptions& options);
/// The viewer reads the arguments itself.
[[noreturn]] void run_view(const workshop::Arguments& arguments);

}  // namespace casebook::cli
