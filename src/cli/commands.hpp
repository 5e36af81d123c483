#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/shared/job.hpp"
#include "cli/shared/session.hpp"
#include "workshop/judge/capture.hpp"

// Each returns the exit code. An empty case name stands for the case in hand.
namespace casebook::cli {

struct CheckOptions {
  std::string case_name;
  std::filesystem::path file;    ///< in place of the learner's copy
  std::filesystem::path output;  ///< a pack to save the attempt in
  bool force = false;
  RunFlags run;
};

struct VerifyOptions {
  std::vector<std::string> case_names;  ///< none: all
  int repeats = 1;
  std::string only;
  RunFlags run;
};

struct CaptureOptions {
  std::string target;  ///< a file or a case; if empty, the arguments begin with a program
  std::filesystem::path output;
  bool force = false;
  workshop::CaptureOptions settings;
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
int run_home(const Session& session);
int run_list(const Session& session);
int run_start(const Session& session, const std::string& case_name);
int run_hint(const Session& session, const std::string& case_name);
int run_solution(const Session& session, const std::string& case_name);
int run_reset(const Session& session, const std::string& case_name);
int run_check(const Session& session, const CheckOptions& options);
int run_watch(const Session& session, const CheckOptions& options);
int run_doctor(const Session& session, const RunFlags& flags);
int run_verify(const Session& session, const VerifyOptions& options);
int run_capture(const Session& session, const CaptureOptions& options);
int run_new(const Session& session, const std::string& name);
int run_grade(const Session& session, const GradeOptions& options);
/// The viewer reads the arguments itself.
[[noreturn]] void run_view(const workshop::Arguments& arguments);

}  // namespace casebook::cli
