#include "evidence/render/json.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <unordered_map>

#include "evidence/frame_judge.hpp"
#include "evidence/gate/gate.hpp"
#include "evidence/json_fields.hpp"
#include "evidence/logs/parameters.hpp"
#include "evidence/pack/proof.hpp"
#include "evidence/pack/told_steps.hpp"

namespace casebook::evidence {
namespace {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void put_place(Json& object, const Frame* frame) {
  object["file"] = frame != nullptr ? text_or_null(frame->file) : Json();
  object["line"] = frame != nullptr && frame->line > 0 ? Json(frame->line) : Json();
}

/// Writes the numbers by hand, since a JSON tree for each record of a flood costs ten times more.
class FindingWriter {
 public:
  explicit FindingWriter(FrameJudge judge) : judge_(std::move(judge)) {}

  void append(std::string& out, const Finding& finding) {
    out += "{\"kind\":\"";
    out += name_of(finding.kind);
    out += '"';
    const auto& nearest = finding.nearest;
    member(out, "space", finding.space);
    member(out, "access", finding.access);
    member(out, "size", finding.size);
    member(out, "thread", finding.thread);
    member(out, "block", finding.block);
    member(out, "address",
           finding.address ? std::optional(format_address(*finding.address)) : std::nullopt);
    member(out, "distance", nearest ? nearest->distance : std::nullopt);
    member(out, "relation", nearest ? std::optional(nearest->relation) : std::nullopt);
    member(out, "allocation_size",
           nearest && nearest->size > 0 ? std::optional(nearest->size) : std::nullopt);
    out += site_members(finding);
  }

 private:
  static void put(std::string& out, std::uint64_t number) { out += std::to_string(number); }
  static void put(std::string& out, std::string_view word) { out.append("\"").append(word) += '"'; }
  static void put(std::string& out, const Index3& index) {
    out += fmt::format(FMT_COMPILE("[{},{},{}]"), index[0], index[1], index[2]);
  }
  template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
  static void put(std::string& out, Enum value) {
    put(out, name_of(value));
  }

  template <typename Value>
  static void member(std::string& out, std::string_view key, const std::optional<Value>& value) {
    out.append(",\"").append(key).append("\":");
    if (value) {
      put(out, *value);
    } else {
      out += "null";
    }
  }

  /// From the comma to the closing brace.
  const std::string& site_members(const Finding& finding) {
    if (sites_.size() > 4096) sites_.clear();
    std::string& members = sites_[finding.site.get()];
    if (!members.empty()) return members;
    const Site& site = *finding.site;
    Json object;
    put_place(object, fault_frame(finding));
    object["user_frame"] = nullptr;
    if (const Frame* const user = judge_.user_frame(finding)) {
      put_place(object["user_frame"], user);
    }
    object["title"] = site.title;
    for (const RelatedPlace& place : site.related) {
      Json related;
      related["role"] = name_of(place.role);
      const Frame* const user = judge_.user_frame(place.frames);
      put_place(related, user != nullptr || place.frames.empty() ? user : &place.frames.front());
      object["related"].push_back(std::move(related));
    }
    members = dump_json(object);
    members.front() = ',';
    return members;
  }

  FrameJudge judge_;
  std::unordered_map<const Site*, std::string> sites_;
};

Json origin_json(std::span<const ToldStep> steps) {
  const auto step = std::ranges::find_if(steps, &ToldStep::is_origin);
  if (step == steps.end()) return nullptr;
  Json origin;
  origin["kind"] = step->mark();
  const Frame where = step->where();
  put_place(origin, &where);
  return origin;
}

Json trace_json(std::span<const ToldStep> steps) {
  Json entries = Json::array();
  for (const ToldStep& step : steps) {
    Json& entry = entries.emplace_back();
    const Frame where = step.where();
    put_place(entry, &where);
    entry["text"] = step.text();
    entry["mark"] = text_or_null(std::string(step.mark()));
    if (!step.noted.pinned.empty()) entry["pinned"] = step.noted.pinned;
    if (!step.noted.values.empty()) entry["values"] = step.noted.values;
  }
  return entries;
}

Json fix_json(const Pack& pack) {
  const Proof proof = pack.after.empty() ? Proof{} : prove_fix(pack, pack.after.size() - 1);
  Json fix;
  fix["verdict"] = name_of(proof.verdict);
  fix["reason"] = text_or_null(proof.reason);
  fix["patch"] = text_or_null(pack.notes.fix);
  using enum ErrorFate::Kind;
  for (const ErrorFate::Kind kind : {went, stayed, is_new, not_judged}) {
    fix[std::string(name_of(kind))] = Json::array();
  }
  for (const ErrorFate& fate : proof.fates) {
    Json& entry = fix[std::string(name_of(fate.kind))].emplace_back();
    entry["kind"] = fate.finding != nullptr ? name_of(fate.finding->kind) : "exit_status";
    put_place(entry, &fate.where);
    entry["count"] = fate.count;
  }
  return fix;
}

Json run_json(const Run& run) {
  Json entry;
  entry["backend"] = name_of(run.backend);
  entry["tool"] = run.tool == Tool::unknown ? Json() : Json(name_of(run.tool));
  entry["schedule"] = run.backend == Backend::cpu ? Json(name_of(run.schedule)) : Json();
  entry["complete"] = run.complete;
  entry["clean"] = is_clean(run);
  entry["reported_errors"] = or_null(run.reported_errors);
  entry["exit_status"] = or_null(run.exit_status);
  entry["device"] = text_or_null(run.provenance.device);
  entry["target"] = text_or_null(run.provenance.target);
  entry["partial"] = !run.partial.empty();
  entry["notices"] = run.notices;
  for (const std::string& sentence : run.partial) entry["notices"].push_back(sentence);
  if (run.backend == Backend::cpu && !run.remarks.empty()) entry["remarks"] = run.remarks;
  entry["unsupported"] = run.unsupported ? Json(run.unsupported->what) : Json();
  return entry;
}

void put_gate(Json& object, const GateReport& gate) {
  if (gate.suppressed) {
    object["suppressed"] = gate.suppressed->findings;
    object["unused_suppressions"] = gate.suppressed->unused;
  }
  if (gate.ruling) {
    object["gate"]["verdict"] = name_of(gate.ruling->verdict);
    object["gate"]["failing"] = gate.ruling->failing;
    object["gate"]["reason"] = gate.ruling->reason;
  }
}

void write_members(std::ostream& out, const Json& object) {
  for (const auto& member : object.items()) {
    out << ",\n  \"" << member.key() << "\": " << dump_json(member.value());
  }
}

/// `whole` is the pack that holds it, or itself.
void write_pack(std::ostream& out, const Pack& pack, const Pack& whole,
                std::span<const std::string> commands, const GateReport* gate) {
  const Run& run = shown_run(pack);
  out << "{\n  \"format\": " << pack_format;
  write_members(out, run_json(run));

  FindingWriter writer(frame_judge(pack));
  std::string chunk = ",\n  \"findings\": [";
  for (const Finding& finding : run.findings) {
    chunk += &finding == run.findings.data() ? "\n    " : ",\n    ";
    writer.append(chunk, finding);
    if (chunk.size() > 1 << 16) {
      out << chunk;
      chunk.clear();
    }
  }
  out << chunk << (run.findings.empty() ? "]" : "\n  ]");

  Json rest;
  rest["parameters"] = Json::array();
  for (const Parameter& parameter : read_parameters(run.program_output)) {
    Json& entry = rest["parameters"].emplace_back();
    entry["name"] = parameter.name;
    entry["value"] = parameter.value;
  }
  rest["program_output"] = run.program_output;
  const std::vector<ToldStep> steps = told_steps(pack);
  rest["origin"] = origin_json(steps);
  rest["trace"] = trace_json(steps);
  for (const Run& each : pack.runs) rest["runs"].push_back(run_json(each));
  for (std::size_t index = 0; index < pack.after.size(); ++index) {
    for (const Run& each : pack.after[index].runs) {
      rest["runs"].emplace_back(run_json(each))["after"] = index + 1;
    }
  }
  if (!whole.after.empty() || !whole.patch.empty()) rest["fix"] = fix_json(whole);
  rest["warnings"] = pack.warnings;
  for (const std::string& command : commands) rest["commands"].push_back(command);
  if (gate != nullptr) put_gate(rest, *gate);
  write_members(out, rest);
  out << "\n}\n";
}

}  // namespace

std::string findings_json(std::span<const Finding> findings, const FrameJudge& judge) {
  FindingWriter writer(judge);
  std::string out = "[";
  for (const Finding& finding : findings) {
    if (out.size() > 1) out += ',';
    writer.append(out, finding);
  }
  return out + ']';
}

void write_json(std::ostream& out, const Pack& pack, std::span<const std::string> commands,
                const GateReport* gate) {
  write_pack(out, pack, pack, commands, gate);
}

void write_fixed_json(std::ostream& out, const Pack& pack, const GateReport* gate) {
  write_pack(out, pack.after.back(), pack, {}, gate);
}

}  // namespace casebook::evidence
