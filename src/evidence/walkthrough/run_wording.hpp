#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "evidence/walkthrough/walkthrough.hpp"

// The words for a whole run. All of it is printable.
namespace casebook::evidence {

/// "Compute Sanitizer memcheck"
std::string tool_title(const Run& run);

/// "GPU (NVIDIA H100), Compute Sanitizer memcheck"
std::string produced_by(const Run& run);

/// "ERROR SUMMARY: 225 errors", or that the log ends early.
std::string run_summary(const Run& run);

/// For a run that has no finding to lead with.
std::string quiet_headline(const Run& run);

/// That the run is partial or cannot be judged, and why. Every page says these.
std::vector<std::string> run_caveats(const Run& run);

/// Why else the run is not clean, other than its findings, and what the log leaves out.
std::vector<std::string> run_notices(const Run& run);

GuidePage guide_page(const Subject& subject);

/// The first `most` lines or so and the last few, with a line that counts those left out.
std::vector<std::string> excerpt(std::string_view text, std::size_t most);

/// Whether its output is a shell session: commands after "$ ", and what each printed.
bool is_session(const Pack& pack, const Run& run);

}  // namespace casebook::evidence
