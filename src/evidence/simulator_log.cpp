#include "evidence/simulator_log.hpp"

#include "evidence/facts/facts_json.hpp"
#include "evidence/json_fields.hpp"
#include "evidence/logs/read_log.hpp"

// What is empty is left out, and 64-bit patterns are hex strings, which any JSON tool keeps exact.
namespace casebook::evidence::simulator_log {
namespace {

std::string as_line(const Json& record) { return dump_json(record) + '\n'; }

template <typename Value>
void put(Json& object, const char* key, const std::optional<Value>& value) {
  if (!value) return;
  if constexpr (std::is_enum_v<Value>) {
    object[key] = name_of(*value);
  } else {
    object[key] = *value;
  }
}

template <typename Item>
void put(Json& object, const char* key, const std::vector<Item>& items,
         Json (*encode)(const Item&)) {
  for (const Item& item : items) object[key].push_back(encode(item));
}

Json encode_frame(const Frame& frame) {
  Json object = Json::object();
  if (!frame.function.empty()) object["function"] = frame.function;
  if (!frame.file.empty()) object["file"] = frame.file;
  if (frame.line != 0) object["line"] = frame.line;
  if (!frame.module.empty()) object["module"] = frame.module;
  return object;
}

Json encode_related(const RelatedPlace& place) {
  Json object;
  object["role"] = name_of(place.role);
  put(object, "access", place.access);
  put(object, "thread", place.thread);
  put(object, "block", place.block);
  put(object, "frames", place.frames, encode_frame);
  return object;
}

Json encode_value(const TraceValue& value) {
  Json object;
  object["name"] = value.name;
  object["type"] = name_of(value.type);
  object["width"] = value.width;
  object["bits"] = format_address(value.bits);
  put(object, "true_value", value.true_value);
  return object;
}

Json encode_step(const TraceStep& step) {
  Json object;
  object["where"] = encode_frame(step.where);
  object["text"] = step.text;
  put(object, "values", step.values, encode_value);
  put(object, "mark", step.mark);
  return object;
}

void put_site(Json& record, const Site& site) {
  if (!site.details.empty()) record["details"] = site.details;
  put(record, "device_frames", site.device_frames, encode_frame);
  put(record, "host_frames", site.host_frames, encode_frame);
  put(record, "related", site.related, encode_related);
  if (site.api_error) {
    record["api_error"]["code"] = site.api_error->code;
    record["api_error"]["name"] = site.api_error->name;
    record["api_error"]["call"] = site.api_error->call;
  }
  if (site.launch) {
    record["launch"]["grid"] = site.launch->grid;
    record["launch"]["block"] = site.launch->block;
  }
}

}  // namespace

std::string start_line(const std::string& harness, bool traced, Schedule schedule, Tool tool) {
  Json record;
  record[record_key] = "start";
  record["format"] = traced ? format : untraced_format;
  if (!harness.empty()) record["harness"] = harness;
  if (schedule != Schedule::lockstep) record["schedule"] = name_of(schedule);
  if (tool != Tool::simulator) record["tool"] = name_of(tool);
  return as_line(record);
}

std::string finding_line(const Finding& finding) {
  Json record;
  record[record_key] = "finding";
  record["kind"] = name_of(finding.kind);
  record["title"] = finding.site->title;
  put(record, "space", finding.space);
  put(record, "access", finding.access);
  put(record, "size", finding.size);
  put(record, "thread", finding.thread);
  put(record, "block", finding.block);
  if (finding.address) record["address"] = format_address(*finding.address);
  if (finding.nearest) {
    Json& nearest = record["nearest"];
    nearest["relation"] = name_of(finding.nearest->relation);
    put(nearest, "distance", finding.nearest->distance);
    nearest["base"] = format_address(finding.nearest->base);
    nearest["size"] = finding.nearest->size;
  }
  put_site(record, *finding.site);
  if (finding.site->facts) {
    record["facts"] = facts::encode(*finding.site->facts);
    if (std::string line = as_line(record); line.size() <= max_line_bytes) return line;
    record.erase("facts");
  }
  put(record, "trace", finding.site->trace, encode_step);
  return as_line(record);
}

std::string remark_line(const facts::UnfencedReader& reader) {
  Json record;
  record[record_key] = "remark";
  record["about"] = "unfenced_reader";
  record["flag_read"] = encode_frame(reader.flag_read);
  record["access"] = encode_frame(reader.access);
  return as_line(record);
}

std::string unsupported_line(const std::string& what, const Frame& where, bool is_bad_request) {
  Json record;
  record[record_key] = "unsupported";
  record["what"] = what;
  record["where"] = encode_frame(where);
  if (is_bad_request) record["bad_request"] = true;
  return as_line(record);
}

std::string partial_line(const std::string& what) {
  Json record;
  record[record_key] = "partial";
  record["what"] = what;
  return as_line(record);
}

std::string notice_line(const std::string& what) {
  Json record;
  record[record_key] = "notice";
  record["what"] = what;
  return as_line(record);
}

std::string target_line(const std::string& target) {
  Json record;
  record[record_key] = "target";
  record["what"] = target;
  return as_line(record);
}

std::string summary_line(std::uint64_t errors, bool schedule_can_matter) {
  Json record;
  record[record_key] = "summary";
  record["errors"] = errors;
  if (schedule_can_matter) record["schedule_can_matter"] = true;
  return as_line(record);
}

}  // namespace casebook::evidence::simulator_log
