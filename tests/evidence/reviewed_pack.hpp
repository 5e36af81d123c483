#pragma once

#include "evidence/samples.hpp"
#include "evidence/simulator_log.hpp"

namespace casebook::evidence {

inline Finding finding_at(Kind kind, int line, Trace trace = {}) {
  const Site site{
      .title = "An error", .device_frames = {{"k()", "k.cu", line}}, .trace = std::move(trace)};
  return {.kind = kind, .site = std::make_shared<const Site>(site)};
}

/// A finished run on the simulator of a program `k.cu`, which fails if it has a finding.
inline Pack simulated_pack(const std::string& source, const std::vector<Finding>& findings) {
  std::string log = simulator_log::start_line();
  for (const Finding& finding : findings) log += simulator_log::finding_line(finding);
  Pack pack{.runs = {read_log(log + simulator_log::summary_line(findings.size()))},
            .sources = {{"k.cu", source}},
            .recipe = Recipe{.sources = {"k.cu"}}};
  pack.runs[0].exit_status = findings.empty() ? 0 : 1;
  pack.runs[0].provenance.command = {"k.out", "4"};
  return pack;
}

inline constexpr const char* six_lines = "one();\ntwo();\nthree();\nfour();\nfive();\nsix();\n";

/// Its steps are "first" on line 1, "second" and "third" on line 2, and "last" on line 4. The
/// second is the origin.
inline Pack traced_pack(std::string_view notes = "") {
  Pack pack =
      simulated_pack(six_lines, {finding_at(Kind::out_of_bounds, 4,
                                            {{{"k()", "k.cu", 1}, "first"},
                                             {{"k()", "k.cu", 2}, "second", {}, OriginKind::wrap},
                                             {{"k()", "k.cu", 2}, "third"},
                                             {{"k()", "k.cu", 4}, "last"}})});
  pack.notes = parse_notes(notes, "notes.toml");
  return pack;
}

}  // namespace casebook::evidence
