#include "workshop/course/hints.hpp"

#include "evidence/walkthrough/walkthrough.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/judge/gpu_sight.hpp"

namespace casebook::workshop {
namespace {

std::optional<std::string> simulator_hint(const evidence::Pack& pack) {
  for (const evidence::Run& run : pack.runs) {
    if (run.backend != evidence::Backend::cpu || run.findings.empty()) continue;
    const evidence::Finding& first = run.findings.front();
    if (as_any_tool_sees(first)) continue;
    std::string hint = "The simulator sees what a GPU's tools do not. " +
                       describe(first, evidence::frame_judge(pack)) + ".";
    for (const std::string& detail : first.site->details) hint += " " + detail;
    return printable_line(hint);
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> hints_of(const Case& exercise) {
  std::vector<std::string> hints = exercise.hints;
  if (exercise.is_exam) return hints;
  try {
    const evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
    std::optional<std::string> last = evidence::origin_hint(pack);
    if (!last) last = simulator_hint(pack);
    if (last) hints.push_back(*last);
  } catch (const InputError&) {
    // The author's hints need no pack. Showing the evidence reports what is wrong with it.
    return hints;
  }
  return hints;
}

}  // namespace casebook::workshop
