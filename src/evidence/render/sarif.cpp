#include <algorithm>
#include <cctype>
#include <set>

#include "evidence/frame_judge.hpp"
#include "evidence/grouping.hpp"
#include "evidence/json_fields.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/render/exports.hpp"
#include "evidence/walkthrough/run_wording.hpp"
#include "evidence/walkthrough/wording.hpp"

namespace casebook::evidence {
namespace {

/// In a SARIF message, brackets make links and braces make placeholders.
Json sarif_message(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  Json message;
  message["text"] = escaped;
  return message;
}

std::string file_uri(std::string path) {
  std::replace(path.begin(), path.end(), '\\', '/');
  const bool has_drive = path.size() > 2 && path[1] == ':' && path[2] == '/' &&
                         std::isalpha(static_cast<unsigned char>(path[0])) != 0;
  std::string uri = has_drive               ? "file:///" + path.substr(0, 2)
                    : path.starts_with('/') ? "file://"
                                            : "";
  for (const char c : path.substr(has_drive ? 2 : 0)) {
    const auto byte = static_cast<unsigned char>(c);
    const bool unreserved = std::isalnum(byte) != 0 || contains("/-._~", {&c, 1});
    uri += unreserved ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

/// A file that the pack holds goes by its path under the source root, as code scanning expects.
Json sarif_location(const Pack& pack, const Frame& frame) {
  Json location = Json::object();
  if (!frame.file.empty()) {
    const SourceFile* const source = find_source(pack, frame.file);
    Json& physical = location["physicalLocation"];
    physical["artifactLocation"]["uri"] = file_uri(source != nullptr ? source->name : frame.file);
    if (frame.line > 0) physical["region"]["startLine"] = frame.line;
  }
  if (!frame.function.empty()) {
    location["logicalLocations"][0]["fullyQualifiedName"] = printable_line(frame.function);
  }
  return location;
}

Json sarif_result(const Pack& pack, const Finding& finding, const Group& group) {
  Json result;
  result["ruleId"] = name_of(finding.kind);
  result["level"] = group.follow_on ? "note" : "error";
  const FrameJudge judge = frame_judge(pack);
  std::string text = group.follow_on ? "Follows from an earlier error." : "";
  for (const std::string& line : finding_lines(finding, judge)) {
    text += (text.empty() ? "" : "\n") + line;
  }
  result["message"] = sarif_message(text);
  result["occurrenceCount"] = group.members.size();
  const Frame* frame = judge.user_frame(finding);
  if (frame == nullptr) frame = fault_frame(finding);
  if (frame == nullptr) frame = judge.telling_host_frame(*finding.site);
  if (frame != nullptr) result["locations"].push_back(sarif_location(pack, *frame));
  for (const RelatedPlace& place : finding.site->related) {
    const Frame* const other = judge.telling_frame(place.frames);
    if (other == nullptr) continue;
    Json location = sarif_location(pack, *other);
    location["id"] = result["relatedLocations"].size();
    location["message"] = sarif_message(related_label(place));
    result["relatedLocations"].push_back(std::move(location));
  }
  return result;
}

Json sarif_code_flow(const Pack& pack, const Trace& trace) {
  Json flow;
  flow["message"] = sarif_message("Traced by the CPU simulator");
  for (const TraceStep& step : trace) {
    Json& entry = flow["threadFlows"][0]["locations"].emplace_back();
    entry["location"] = sarif_location(pack, step.where);
    entry["location"]["message"] = sarif_message(step.text);
    entry["importance"] = step.mark ? "essential" : "important";
  }
  return flow;
}

Json sarif_invocation(const Run& run) {
  Json invocation;
  invocation["executionSuccessful"] = run.complete && !run.unsupported && run.partial.empty();
  std::vector<std::string> notices = run_caveats(run);
  for (std::string& notice : run_notices(run)) notices.push_back(std::move(notice));
  if (!run.complete) notices.push_back(run_summary(run));
  for (const std::string& notice : notices) {
    invocation["toolExecutionNotifications"].emplace_back()["message"] = sarif_message(notice);
  }
  return invocation;
}

Json sarif_run(const Subject& subject, const Run& run, bool tells_cause) {
  const Pack& pack = subject.pack;
  Json results = Json::array();
  std::set<Kind> kinds;
  for (const Group& group : group_findings(run.findings, frame_judge(pack))) {
    const Finding& finding = run.findings[group.members.front()];
    kinds.insert(finding.kind);
    results.push_back(sarif_result(pack, finding, group));
  }
  const Finding* const traced = traced_finding(pack);
  if (tells_cause && traced != nullptr && !results.empty()) {
    results[0]["codeFlows"].push_back(sarif_code_flow(pack, traced->site->trace));
  }
  Json entry;
  Json& driver = entry["tool"]["driver"];
  driver["name"] = "Casebook";
  driver["rules"] = Json::array();
  for (const Kind kind : kinds) {
    Json& rule = driver["rules"].emplace_back();
    rule["id"] = name_of(kind);
    rule["shortDescription"] = sarif_message(finding_title(
        {.kind = kind, .site = std::make_shared<const Site>(Site{.title = "Another error"})}));
  }
  entry["invocations"].push_back(sarif_invocation(run));
  entry["results"] = std::move(results);
  entry["properties"]["backend"] = name_of(run.backend);
  entry["properties"]["producedBy"] = produced_by(run);
  return entry;
}

}  // namespace

std::string render_sarif(const Subject& subject) {
  const Run& primary = primary_run(subject.pack);
  Json log;
  log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  log["version"] = "2.1.0";
  log["runs"].push_back(sarif_run(subject, primary, subject.spoilers));
  // Another tool's findings are news. The simulator's repeat the GPU's, unless the GPU saw nothing.
  for (const Run& run : subject.pack.runs) {
    const bool is_news =
        run.backend == primary.backend || (primary.findings.empty() && subject.spoilers);
    if (&run == &primary || run.findings.empty() || !is_news) continue;
    log["runs"].push_back(sarif_run(subject, run, run.backend != primary.backend));
  }
  return dump_json(log, 2) + '\n';
}

}  // namespace casebook::evidence
