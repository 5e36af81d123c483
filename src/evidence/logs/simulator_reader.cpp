#include <fmt/format.h>

#include "evidence/facts/facts_json.hpp"
#include "evidence/json_fields.hpp"
#include "evidence/logs/readers.hpp"
#include "evidence/logs/scanner.hpp"
#include "evidence/simulator_log.hpp"
#include "evidence/story/remarks.hpp"
#include "evidence/story/story.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::optional<std::uint64_t> hex_field(const Json& object, const char* key) {
  return Scanner(field_or<std::string>(object, key)).hex();
}

Frame decode_frame(const Json& object) {
  return {.function = field_or<std::string>(object, "function"),
          .file = field_or<std::string>(object, "file"),
          .line = std::max(field_or<int>(object, "line"), 0),
          .module = field_or<std::string>(object, "module")};
}

RelatedPlace decode_related(const Json& object) {
  return {.role = field_or<RelatedPlace::Role>(object, "role"),
          .access = field<Access>(object, "access"),
          .thread = field<Index3>(object, "thread"),
          .block = field<Index3>(object, "block"),
          .frames = list_field(object, "frames", decode_frame)};
}

TraceValue decode_value(const Json& object) {
  return {.name = field_or<std::string>(object, "name"),
          .type = field_or<ValueType>(object, "type"),
          .width = std::clamp(field<int>(object, "width").value_or(32), 1, 64),
          .bits = hex_field(object, "bits").value_or(0),
          .true_value = field<std::string>(object, "true_value")};
}

TraceStep decode_step(const Json& object) {
  return {.where = decode_frame(object.at("where")),
          .text = field_or<std::string>(object, "text"),
          .values = list_field(object, "values", decode_value),
          .mark = field<OriginKind>(object, "mark")};
}

Site decode_site(const Json& record) {
  Site site{.title = field_or<std::string>(record, "title"),
            .details = field_or<std::vector<std::string>>(record, "details"),
            .device_frames = list_field(record, "device_frames", decode_frame),
            .host_frames = list_field(record, "host_frames", decode_frame),
            .related = list_field(record, "related", decode_related),
            .trace = list_field(record, "trace", decode_step)};
  if (const Json* const error = find_field(record, "api_error")) {
    site.api_error = {.code = field_or<int>(*error, "code"),
                      .name = field_or<std::string>(*error, "name"),
                      .call = field_or<std::string>(*error, "call")};
  }
  if (const Json* const launch = find_field(record, "launch")) {
    site.launch = {field_or<Index3>(*launch, "grid"), field_or<Index3>(*launch, "block")};
  }
  if (const Json* const json = find_field(record, "facts")) {
    site.facts = std::make_shared<const TraceFacts>(facts::decode(*json));
  }
  return site;
}

Finding decode_finding(const Json& record, const std::vector<Finding>& earlier,
                       const FrameJudge& judge) {
  const auto site = std::make_shared<Site>(decode_site(record));
  Finding finding{.kind = field<Kind>(record, "kind").value_or(Kind::other),
                  .space = field<Space>(record, "space"),
                  .access = field<Access>(record, "access"),
                  .size = field<std::uint64_t>(record, "size"),
                  .thread = field<Index3>(record, "thread"),
                  .block = field<Index3>(record, "block"),
                  .address = hex_field(record, "address"),
                  .site = site};
  if (const Json* const nearest = find_field(record, "nearest")) {
    finding.nearest = {.relation = field_or<Relation>(*nearest, "relation"),
                       .distance = field<std::uint64_t>(*nearest, "distance"),
                       .base = hex_field(*nearest, "base").value_or(0),
                       .size = field_or<std::uint64_t>(*nearest, "size")};
  }
  if (site->trace.empty()) site->trace = story::tell_steps(finding, judge);
  finding.site = share_site(std::move(*site), earlier);
  return finding;
}

/// A program's files may be built for different ones.
void add_target(std::string& targets, const std::string& target) {
  constexpr std::size_t longest_list = 200;
  if (contains(targets, target) || targets.size() + target.size() > longest_list) return;
  targets += (targets.empty() ? "" : ", ") + target;
}

void add_simulator_record(const Json& record, std::size_t line, Run& run, FrameJudge& judge,
                          int& running) {
  const auto type = field_or<std::string>(record, simulator_log::record_key);
  if (type == "start") {
    check_format(record, simulator_log::format, "simulator log");
    ++running;
    run.complete = false;
    judge.harness = field_or<std::string>(record, "harness");
    run.schedule = field_or<Schedule>(record, "schedule");
    run.tool = field<Tool>(record, "tool").value_or(Tool::simulator);
  } else if (type == "finding") {
    try {
      run.findings.push_back(decode_finding(record, run.findings, judge));
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {} has bad facts: {}", line, error.what()));
    }
  } else if (type == "remark" && field_or<std::string>(record, "about") == "unfenced_reader") {
    run.remarks.push_back(story::word_remark(
        {decode_frame(record.at("flag_read")), decode_frame(record.at("access"))}));
  } else if (type == "unsupported" && !run.unsupported) {
    run.unsupported = {field_or<std::string>(record, "what"), decode_frame(record.at("where")),
                       field_or<bool>(record, "bad_request")};
  } else if (type == "partial") {
    mark_partial(run, field_or<std::string>(record, "what"));
  } else if (type == "target") {
    add_target(run.provenance.target, field_or<std::string>(record, "what"));
  } else if (type == "notice") {
    run.notices.push_back(field_or<std::string>(record, "what"));
  } else if (type == "summary") {
    run.reported_errors =
        run.reported_errors.value_or(0) + record.at("errors").get<std::uint64_t>();
    run.complete = --running <= 0;
    run.schedule_can_matter |= field_or<bool>(record, "schedule_can_matter");
  }
}

}  // namespace

Run read_simulator_log(std::string_view text) {
  Run run{.backend = Backend::cpu, .tool = Tool::simulator};
  FrameJudge judge;
  int running = 0;  // Several processes may share a log.
  const std::string opening = fmt::format("{{\"{}\"", simulator_log::record_key);
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    check_line_length(line, number);
    // On standard error the log shares its lines with the program.
    const std::size_t start = line.find(opening);
    if (start != 0) run.program_output.append(line.substr(0, start)) += '\n';
    if (start == std::string_view::npos) continue;
    try {
      add_simulator_record(parse_json(line.substr(start)), number, run, judge, running);
    } catch (const Json::exception& error) {
      if (!text.empty()) throw InputError(fmt::format("line {}: {}", number, json_problem(error)));
      run.complete = false;  // It was cut off in this line.
    }
  }
  return run;
}

}  // namespace casebook::evidence
