#include "evidence/walkthrough/run_wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/logs/witness.hpp"
#include "evidence/names.hpp"
#include "evidence/walkthrough/run_choices.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::vector<Card> run_facts(const Subject& subject, const Run& run) {
  std::vector<Card> facts;
  const auto add = [&](std::string label, const std::string& value,
                       const std::string& detail = "") {
    if (value.empty()) return;
    facts.push_back({std::move(label), printable_line(ellipsize(value, 300)),
                     printable_line(ellipsize(detail, 300))});
  };
  const Provenance& made = run.provenance;
  add("case", subject.case_name);
  add("tool", tool_title(run));
  add("captured on",
      run.backend == Backend::cpu ? "the CPU simulator"
      : made.device.empty()       ? "a GPU that the log does not name"
                                  : made.device,
      made.driver.empty() ? "" : "driver " + made.driver);
  if (run.schedule == Schedule::hostile) add("schedule", "hostile");
  add("built for", made.target);
  add("toolkit", made.toolkit);
  add("date", made.date.substr(0, made.date.find('T')));
  std::string command;
  for (const std::string& word : made.command) command += (command.empty() ? "" : " ") + word;
  add("command", command, run.exit_status ? fmt::format("exit status {}", *run.exit_status) : "");
  return facts;
}

/// With the log's own count of errors and warnings, where one line of it has this total.
std::string racecheck_summary(std::string_view log, std::uint64_t hazards) {
  std::string total = fmt::format("RACECHECK SUMMARY: {} displayed", counted(hazards, "hazard"));
  const std::size_t start = log.rfind(total + " (");
  if (start == log.npos) return total;
  const std::string_view line = log.substr(start, total.size() + 60);
  const std::size_t end = line.find_first_of(")\n");
  return end != line.npos && line[end] == ')' ? printable_line(line.substr(0, end + 1)) : total;
}

}  // namespace

std::string tool_title(const Run& run) {
  const Witness witness = witness_of(run);
  if (run.tool == Tool::none || witness == Witness::assertions) return "no tool";
  if (witness == Witness::debugger) return "cuda-gdb";
  if (run.backend == Backend::cpu) {
    if (run.tool == Tool::simulator) return "Casebook's simulator";
    return fmt::format("{}, as the simulator plays it", name_of(run.tool));
  }
  const bool legacy = contains(std::string_view(run.log).substr(0, 1 << 16), " CUDA-MEMCHECK");
  std::string program = legacy ? "cuda-memcheck" : "Compute Sanitizer";
  if (run.tool == Tool::unknown || (legacy && run.tool == Tool::memcheck)) return program;
  return fmt::format("{} {}", program, name_of(run.tool));
}

std::string produced_by(const Run& run) {
  if (run.schedule == Schedule::hostile) return "CPU simulator, hostile schedule";
  if (run.backend == Backend::cpu) {
    if (run.tool == Tool::simulator) return "CPU simulator";
    return "CPU simulator, playing a GPU with " + tool_label(run.tool);
  }
  const std::string device = printable_line(ellipsize(run.provenance.device, 60));
  return fmt::format("GPU{}, {}", device.empty() ? "" : " (" + device + ")", tool_title(run));
}

std::string run_summary(const Run& run) {
  if (run.tool == Tool::none) {
    return run.exit_status ? fmt::format("Exit status {}", *run.exit_status) : "No tool watched";
  }
  if (const Witness witness = witness_of(run); witness != Witness::checker) {
    return witness == Witness::debugger
               ? "cuda-gdb reported " + counted(run.findings.size(), "exception")
               : "The program printed " + counted(run.findings.size(), "failed assertion");
  }
  if (!run.complete) {
    return fmt::format("Incomplete: the log ends before its summary, after {}",
                       counted(run.findings.size(), "record"));
  }
  if (!run.reported_errors) return counted(run.findings.size(), "record") + " saved";
  // Only a sanitizer's summary is shown in a sanitizer's words.
  const std::string errors = counted(*run.reported_errors, "error");
  const std::string extent = run.partial.empty() ? "" : " in a partial run";
  if (run.backend == Backend::cpu) {
    return "The simulator found " + errors + extent +
           (stopped_at_a_fault(run) ? ", and stopped at the first faulting warp" : "");
  }
  if (run.tool == Tool::racecheck) return racecheck_summary(run.log, *run.reported_errors) + extent;
  return "ERROR SUMMARY: " + errors + extent;
}

std::string quiet_headline(const Run& run) {
  if (run.unsupported) return "The simulator cannot run this program";
  if (run.tool == Tool::none) return "The program ran with no tool watching";
  if (!run.complete) return "The run did not finish, so its log proves nothing";
  if (run.reported_errors.value_or(0) > 0) return "The log counts errors, but shows none of them";
  if (!run.notices.empty() || run.exit_status.value_or(0) != 0) {
    return "The tool found nothing, but the program failed";
  }
  if (!run.partial.empty()) return "Only a part was checked, so the program is not judged";
  return "No errors: the run reached its summary";
}

std::vector<std::string> run_caveats(const Run& run) {
  std::vector<std::string> caveats;
  if (const auto& lack = run.unsupported) {
    const Frame& where = lack->where;
    caveats.push_back(fmt::format(
        "Not judged. Not supported by the simulator: {}{}", lack->what,
        where.line > 0 ? fmt::format(", at {}:{}", base_name(where.file), where.line) : ""));
  }
  for (const std::string& sentence : run.partial) caveats.push_back("Partial run. " + sentence);
  for (std::string& caveat : caveats) caveat = printable_line(ellipsize(caveat, 400));
  return caveats;
}

std::vector<std::string> run_notices(const Run& run) {
  constexpr std::size_t most_notices = 20;
  std::vector<std::string> notices;
  const auto add = [&](const std::string& text) {
    std::string shown = printable_line(ellipsize(text, 400));
    if (notices.size() < most_notices &&
        std::find(notices.begin(), notices.end(), shown) == notices.end()) {
      notices.push_back(std::move(shown));
    }
  };
  if (stopped_at_a_fault(run)) {
    add("The simulator stopped at the first warp that faulted, so the rest of that launch never "
        "ran. A GPU may report more errors.");
  }
  if (run.schedule == Schedule::hostile) {
    add("This run had the hostile schedule: blocks interleaved, and lanes apart unless the code "
        "makes them meet. A GPU may take that order too.");
  }
  for (const std::string& notice : run.notices) add(notice);
  if (run.reported_errors.value_or(0) > run.findings.size() && !run.findings.empty()) {
    add(fmt::format("The log holds {} of the {} errors.", run.findings.size(),
                    run.reported_errors.value_or(0)));
  }
  for (const std::string& remark : run.remarks) {
    const bool is_warning = remark.starts_with("Warning") || contains(remark, "skipped");
    if (is_warning || run.tool == Tool::simulator || witness_of(run) != Witness::checker)
      add(remark);
  }
  return notices;
}

bool is_session(const Pack& pack, const Run& run) {
  // What a case's program prints is the learner's own affair.
  return pack.harness.empty() && run.program_output.starts_with("$ ");
}

GuidePage guide_page(const Subject& subject) {
  const Run& shown = shown_run(subject.pack);
  GuidePage page{.symptom = printable(subject.symptom),
                 .facts = run_facts(subject, shown),
                 .brief = subject.brief};
  constexpr std::size_t most_session_lines = 1000;
  if (is_session(subject.pack, shown)) {
    page.session = excerpt(shown.program_output, most_session_lines);
    std::erase_if(page.facts, [](const Card& fact) { return fact.label == "command"; });
    const Pack& pack = subject.pack;
    page.stands_alone = pack.runs.size() == 1 && shown.tool == Tool::none &&
                        shown.findings.empty() && pack.notes.steps.empty() && pack.after.empty() &&
                        pack.patch.empty();
    return page;
  }
  if (subject.pack.runs.size() > 1 && !subject.withholds_tool) {
    for (const Run& run : subject.pack.runs) {
      page.runs.push_back(
          {produced_by(run),
           is_kept_back(subject, run) ? "Kept for the Root Cause page" : run_summary(run),
           &run == &shown ? "shown on the next pages" : ""});
    }
  }
  page.reading = {
      "One pane holds the source, with its true line numbers. A marked line is one that the "
      "evidence names, and lines that do not matter are folded.",
      "The other holds the evidence: what the tool reported and what the program printed.",
      subject.withholds_tool && shown.tool == Tool::none
          ? "This run had no tool. Read what the program printed, and pick the tool that could "
            "tell you more."
      : shown.findings.empty()
          ? "This log has no finding. A tool sees only some kinds of bug, so read the program's "
            "output, and ask which lines could have produced it."
          : "Start at the first error, since later ones often follow from it. Its line is where "
            "the fault showed, which may be far from the mistake.",
      "Then take the numbers of the Runtime Context, and work back from that line to the cause."};
  if (shown.findings.empty()) page.reading.pop_back();
  return page;
}

std::vector<std::string> excerpt(std::string_view text, std::size_t most) {
  constexpr std::size_t last_lines = 20;
  constexpr std::size_t longest_line = 2000;
  std::vector<std::string> lines;
  const auto take = [&] {
    lines.push_back(printable_line(ellipsize(take_line(text), longest_line)));
  };
  while (!text.empty() && lines.size() < most) take();
  std::size_t left = 0;
  for (std::string_view rest = text; !rest.empty(); take_line(rest)) ++left;
  if (left > 2 * last_lines) {
    for (std::size_t skipped = 0; skipped < left - last_lines; ++skipped) take_line(text);
    lines.push_back(fmt::format("[{} left out]", counted(left - last_lines, "line")));
  }
  while (!text.empty()) take();
  return lines;
}

}  // namespace casebook::evidence
