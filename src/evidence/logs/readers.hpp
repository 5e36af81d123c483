#pragma once

#include <string_view>

#include "evidence/run.hpp"

// One reader a format. Each fills in all of a run that its log tells, but not `log` itself.
namespace casebook::evidence {

struct TextLog {
  Run run;
  bool has_sanitizer_lines = false;  ///< else all of it is the program's output
};

TextLog read_text_log(std::string_view text);
Run read_xml_log(std::string_view text);
Run read_simulator_log(std::string_view text);

/// Takes cuda-gdb's lines out of the program's output, if it reports an exception there.
std::vector<Finding> take_debugger_reports(std::string& output);

/// Throws InputError if the line passes the limit.
void check_line_length(std::string_view line, std::size_t number);

/// The last finding's site if that is equal, since a flood repeats one; else a new one.
std::shared_ptr<const Site> share_site(Site site, const std::vector<Finding>& earlier);

}  // namespace casebook::evidence
