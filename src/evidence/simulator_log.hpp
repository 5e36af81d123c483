#pragma once

#include <cstdint>
#include <string>

#include "evidence/facts/remarks.hpp"
#include "evidence/finding.hpp"
#include "evidence/run.hpp"

// The simulator's log is JSON Lines: a start line, its findings, and a summary line. Each function
// returns one line with its newline. A log without the summary is of a run that did not finish.
namespace casebook::evidence::simulator_log {

/// The environment variables that steer a simulated program.
inline constexpr const char* log_variable = "CASEBOOK_SIM_LOG";        ///< a path; else stderr
inline constexpr const char* append_variable = "CASEBOOK_SIM_APPEND";  ///< 1: add to that log
inline constexpr const char* trace_variable = "CASEBOOK_SIM_TRACE";    ///< 1: trace the findings
inline constexpr const char* facts_variable =
    "CASEBOOK_SIM_FACTS";  ///< 1: log facts, but follow no value
inline constexpr const char* question_variable =
    "CASEBOOK_SIM_ASK";  ///< a facts::Question, as JSON
inline constexpr const char* floats_variable =
    "CASEBOOK_SIM_FLOATS";  ///< 1: report NaN and infinity
inline constexpr const char* kernel_variable = "CASEBOOK_SIM_KERNEL";  ///< a kernel's name...
inline constexpr const char* block_variable = "CASEBOOK_SIM_BLOCK";    ///< ...and its X,Y,Z to run
inline constexpr const char* budget_variable = "CASEBOOK_SIM_BUDGET";  ///< warp steps for a block
inline constexpr const char* print_limit_variable = "CASEBOOK_SIM_PRINT_LIMIT";  ///< 100; 0: all
inline constexpr const char* schedule_variable = "CASEBOOK_SIM_SCHEDULE";  ///< a Schedule's name
inline constexpr const char* progress_variable = "CASEBOOK_SIM_PROGRESS";  ///< a path
inline constexpr const char* harness_variable = "CASEBOOK_SIM_HARNESS";    ///< FrameJudge::harness
/// The fewest threads of a launch for which the fast path is tried; 0: never.
inline constexpr const char* fast_path_variable = "CASEBOOK_SIM_FAST_PATH";
/// A Tool's name: behave and report as a GPU does under it, given the sanitizer's further flags.
inline constexpr const char* tool_variable = "CASEBOOK_SIM_TOOL";
inline constexpr const char* tool_flags_variable = "CASEBOOK_SIM_TOOL_FLAGS";
/// Warp instructions, beyond which launches are sampled; and an X,Y,Z that each sample includes.
inline constexpr const char* sample_variable = "CASEBOOK_SIM_SAMPLE";
inline constexpr const char* sample_block_variable = "CASEBOOK_SIM_SAMPLE_BLOCK";

/// A traced run's findings hold facts, which a reader of format 1 would pass over in silence. Other
/// runs need nothing that format 1 lacks.
inline constexpr int untraced_format = 1;
inline constexpr int format = 2;
/// The first key of every line, whose value says what kind of line it is.
inline constexpr const char* record_key = "casebook_simulator";

/// It names the harness, so that whoever reads the log alone judges its frames as the run did.
std::string start_line(const std::string& harness = "", bool traced = false,
                       Schedule schedule = Schedule::lockstep, Tool tool = Tool::simulator);
/// It holds the site's facts if it has any and they fit a line of a log, else its worded steps.
std::string finding_line(const Finding& finding);
/// It judges nothing, and counts as no error.
std::string remark_line(const facts::UnfencedReader& reader);
/// The run met something that the simulator lacks, so it cannot be judged.
std::string unsupported_line(const std::string& what, const Frame& where,
                             bool is_bad_request = false);
/// The run leaves something out, so it cannot be clean. `what` is a sentence.
std::string partial_line(const std::string& what);
/// The run failed in a way that its tool has no finding for. `what` is a sentence.
std::string notice_line(const std::string& what);
/// The program has loaded PTX for that target, as in "compute_80".
std::string target_line(const std::string& target);
/// `errors` includes those beyond the print limit.
std::string summary_line(std::uint64_t errors, bool schedule_can_matter = false);

}  // namespace casebook::evidence::simulator_log
