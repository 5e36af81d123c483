#include "evidence/render/sarif.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "evidence/frame_judge.hpp"
#include "evidence/grouping.hpp"
#include "evidence/json_fields.hpp"
#include "evidence/logs/witness.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/render/fingerprints.hpp"
#include "evidence/walkthrough/run_wording.hpp"
#include "evidence/walkthrough/wording.hpp"

namespace casebook::evidence {
namespace {

// Code scanning's limits.
constexpr std::size_t most_results = 5000;
constexpr std::size_t most_related_locations = 100;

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

/// The runs of one tool on one back end. Code scanning follows each category's alerts apart.
struct Category {
  std::string name;
  std::vector<const Run*> runs;
};

/// The primary run's comes first. One with no finding is kept, since it closes the tool's alerts.
std::vector<Category> categories_of(const Subject& subject) {
  const Run& primary = primary_run(subject.pack);
  std::vector<Category> categories;
  const auto add = [&](const Run& run) {
    const std::string name = fmt::format("{}-{}", name_of(run.backend), name_of(run.tool));
    auto same = std::ranges::find(categories, name, &Category::name);
    if (same == categories.end()) same = categories.insert(same, {name, {}});
    same->runs.push_back(&run);
  };
  add(primary);
  for (const Run& run : subject.pack.runs) {
    // The simulator's findings repeat the GPU's, unless the GPU saw nothing.
    const bool is_news =
        run.backend == primary.backend || (primary.findings.empty() && subject.spoilers);
    if (&run != &primary && run.tool != Tool::none && is_news) add(run);
  }
  return categories;
}

Json sarif_invocation(const Run& run, std::vector<std::string> notices) {
  const bool has_ended = run.complete || witness_of(run) != Witness::checker;
  Json invocation;
  invocation["executionSuccessful"] = has_ended && !run.unsupported && run.partial.empty();
  for (std::string& caveat : run_caveats(run)) notices.push_back(std::move(caveat));
  for (std::string& notice : run_notices(run)) notices.push_back(std::move(notice));
  if (!run.complete) notices.push_back(run_summary(run));
  for (const std::string& notice : notices) {
    invocation["toolExecutionNotifications"].emplace_back()["message"] = sarif_message(notice);
  }
  return invocation;
}

Json sarif_rule(Kind kind) {
  const std::string title = finding_title(
      {.kind = kind, .site = std::make_shared<const Site>(Site{.title = "Another error"})});
  Json rule;
  rule["id"] = name_of(kind);
  rule["shortDescription"] = sarif_message(title);
  rule["fullDescription"] = sarif_message(title + ", seen in a run of CUDA code.");
  rule["help"] = sarif_message(
      "The marked line is where the fault showed, which may be far from the mistake. `casebook "
      "show` on the pack or the log gives the values and the frames.");
  return rule;
}

class SarifWriter {
 public:
  SarifWriter(const Subject& subject, const std::map<std::string, std::string>& paths)
      : subject_(subject), pack_(subject.pack), paths_(paths), judge_(frame_judge(pack_)) {}

  Json run(const Category& category, bool is_alone) const {
    std::vector<PlacedFinding> placed;
    Json results = Json::array();
    Json entry;
    entry["tool"]["driver"]["name"] = "Casebook";
    entry["tool"]["driver"]["rules"] = Json::array();
    // A clean log does not show its tool, and must still close the alerts of the one before it.
    entry["automationDetails"]["id"] = printable_line(
        fmt::format("casebook/{}/{}", subject_.case_name.empty() ? pack_.name : subject_.case_name,
                    is_alone ? "" : category.name + "/"));
    for (const Run* const run : category.runs) {
      std::vector<std::string> notices = pack_.warnings;
      if (const std::size_t left_out = add_results(*run, placed, results); left_out > 0) {
        notices.push_back(fmt::format("Left out: {}.", counted(left_out, "further group")));
      }
      entry["invocations"].push_back(sarif_invocation(*run, std::move(notices)));
    }
    const std::vector<std::string> prints = fingerprints(pack_, placed);
    std::set<Kind> kinds;
    for (std::size_t index = 0; index < placed.size(); ++index) {
      results[index]["partialFingerprints"]["primaryLocationLineHash"] = prints[index];
      kinds.insert(placed[index].finding->kind);
    }
    for (const Kind kind : kinds) entry["tool"]["driver"]["rules"].push_back(sarif_rule(kind));
    const Run& first = *category.runs.front();
    const bool leads = &first == &primary_run(pack_);
    if (subject_.spoilers && !results.empty() &&
        (leads || first.backend != primary_run(pack_).backend)) {
      add_code_flow(results[0]);
    }
    entry["results"] = std::move(results);
    entry["properties"]["backend"] = name_of(first.backend);
    entry["properties"]["producedBy"] = produced_by(first);
    return entry;
  }

 private:
  /// Returns how many had no room.
  std::size_t add_results(const Run& run, std::vector<PlacedFinding>& placed, Json& results) const {
    const std::vector<Group> groups = group_findings(run.findings, judge_);
    const std::size_t count = std::min(groups.size(), most_results - placed.size());
    const Frame* cause = nullptr;
    for (const Group& group : std::span(groups).first(count)) {
      const Finding& finding = run.findings[group.members.front()];
      const Frame* frame = frame_for(finding);
      if (&group == groups.data()) cause = frame;
      if (group.follow_on && !has_file(frame)) frame = cause;
      placed.push_back({&finding, frame, group.follow_on});
      results.push_back(result(placed.back(), group.members.size()));
    }
    return groups.size() - count;
  }

  static bool has_file(const Frame* frame) { return frame != nullptr && !frame->file.empty(); }

  /// The best that has a file; else the best, or null.
  const Frame* frame_for(const Finding& finding) const {
    const Frame* const frames[] = {judge_.user_frame(finding), fault_frame(finding),
                                   judge_.telling_host_frame(*finding.site)};
    const auto* best = std::ranges::find_if(frames, has_file);
    if (best == std::end(frames)) {
      best = std::ranges::find_if(frames, [](const Frame* frame) { return frame != nullptr; });
    }
    return best == std::end(frames) ? nullptr : *best;
  }

  /// Code scanning refuses the whole file for one location with no file in it. So what names no
  /// source stands at the top of the pack's first one, or of the log.
  Json location(const Frame* frame) const {
    const SourceFile* source = pack_.sources.empty() ? nullptr : pack_.sources.data();
    std::string path = pack_.name.empty() ? "log" : pack_.name;
    if (has_file(frame)) {
      source = find_source(pack_, frame->file);
      path = frame->file;
    }
    if (source != nullptr) {
      const auto moved = paths_.find(source->name);
      path = moved != paths_.end() ? moved->second : source->name;
    }
    Json location;
    Json& physical = location["physicalLocation"];
    physical["artifactLocation"]["uri"] = file_uri(path);
    physical["region"]["startLine"] = has_file(frame) ? std::max(frame->line, 1) : 1;
    if (frame != nullptr && !frame->function.empty()) {
      location["logicalLocations"][0]["fullyQualifiedName"] = printable_line(frame->function);
    }
    return location;
  }

  Json result(const PlacedFinding& placed, std::size_t count) const {
    const Finding& finding = *placed.finding;
    Json result;
    result["ruleId"] = name_of(finding.kind);
    result["level"] = placed.follow_on ? "note" : "error";
    std::string text = placed.follow_on ? "Follows from an earlier error." : "";
    for (const std::string& line : finding_lines(finding, judge_)) {
      text += (text.empty() ? "" : "\n") + line;
    }
    if (!has_file(placed.frame)) {
      text += "\nThe log names no source line for this: build with nvcc -g -lineinfo.";
    }
    result["message"] = sarif_message(text);
    result["occurrenceCount"] = count;
    result["locations"].push_back(location(placed.frame));
    std::size_t related = 0;
    for (const RelatedPlace& place : finding.site->related) {
      const Frame* const other = judge_.telling_frame(place.frames);
      if (!has_file(other) || related == most_related_locations) continue;
      Json entry = location(other);
      entry["id"] = related++;
      entry["message"] = sarif_message(related_label(place));
      result["relatedLocations"].push_back(std::move(entry));
    }
    return result;
  }

  /// A step with no line of its own stands at the one before it.
  void add_code_flow(Json& result) const {
    const Finding* const traced = traced_finding(pack_);
    if (traced == nullptr || traced->site->trace.empty()) return;
    Json flow;
    flow["message"] = sarif_message("Traced by the CPU simulator");
    Json place = result["locations"][0];
    for (const TraceStep& step : traced->site->trace) {
      if (has_file(&step.where)) place = location(&step.where);
      Json& entry = flow["threadFlows"][0]["locations"].emplace_back();
      entry["location"] = place;
      entry["location"]["message"] = sarif_message(step.text);
      entry["importance"] = step.mark ? "essential" : "important";
    }
    result["codeFlows"].push_back(std::move(flow));
  }

  const Subject& subject_;
  const Pack& pack_;
  const std::map<std::string, std::string>& paths_;
  FrameJudge judge_;
};

}  // namespace

std::string render_sarif(const Subject& subject, const std::map<std::string, std::string>& paths) {
  Json log;
  log["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json";
  log["version"] = "2.1.0";
  const SarifWriter writer(subject, paths);
  const std::vector<Category> categories = categories_of(subject);
  for (const Category& category : categories) {
    log["runs"].push_back(writer.run(category, categories.size() == 1));
  }
  return dump_json(log, 2) + '\n';
}

}  // namespace casebook::evidence
