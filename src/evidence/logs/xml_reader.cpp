#include <fmt/format.h>

#include <pugixml.hpp>

#include "evidence/logs/header.hpp"
#include "evidence/logs/readers.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

Frame xml_frame(pugi::xml_node node) {
  return {.function = node.child_value("func"),
          .file = node.child_value("path"),
          .line = std::max(node.child("line").text().as_int(), 0),
          .module = node.child_value("module")};
}

void append_xml_frames(pugi::xml_node stack, Frames& frames) {
  for (const pugi::xml_node frame : stack.children("frame")) frames.push_back(xml_frame(frame));
}

/// The `where` of a record or of a race's access, and its callers.
Frames xml_device_frames(pugi::xml_node node) {
  Frames frames;
  if (const pugi::xml_node where = node.child("where")) frames.push_back(xml_frame(where));
  append_xml_frames(node.child("deviceStack"), frames);
  return frames;
}

std::optional<Index3> xml_index(pugi::xml_node parent, const char* name) {
  const pugi::xml_node node =
      parent.child("who").child(name) ? parent.child("who").child(name) : parent.child(name);
  if (!node.child("x")) return std::nullopt;
  return Index3{node.child("x").text().as_uint(), node.child("y").text().as_uint(),
                node.child("z").text().as_uint()};
}

void read_xml_race(pugi::xml_node what, Finding& finding, Site& site) {
  const pugi::xml_node source = what.child("source");
  finding.kind = Kind::race;
  finding.space = Space::shared;
  finding.access = Scanner(source.child_value("direction")).access();
  if (!finding.thread) finding.thread = xml_index(source, "threadIdx");
  if (!finding.block) finding.block = xml_index(what, "blockIdx");
  if (!finding.block) finding.block = xml_index(source, "blockIdx");
  site.device_frames = xml_device_frames(source);
  std::uint64_t hazards = 0;
  for (const pugi::xml_node other : what.children("destination")) {
    site.related.push_back({.access = Scanner(other.child_value("direction")).access(),
                            .thread = xml_index(other, "threadIdx"),
                            .frames = xml_device_frames(other)});
    hazards += other.child("count").text().as_ullong();
  }
  if (hazards > 0) site.details.push_back(counted(hazards, "hazard"));
}

void add_xml_record(pugi::xml_node record, Run& run) {
  const pugi::xml_node what = record.child("what");
  std::string_view title = trim(what.child_value("text"));
  if (title.empty()) title = record.child_value("kind");
  const std::string_view verdict = what.child_value("error");
  // The text log gives the verdict on the address line, not in the header.
  const auto kind = kind_of_verdict(verdict);
  if (kind) title = title.substr(0, title.rfind(" is "));

  Header header = parse_header(title).value_or(Header{.title = title});
  Finding& finding = header.finding;
  if (kind) {
    finding.kind = *kind;
  } else if (finding.kind == Kind::out_of_bounds && !verdict.empty()) {
    finding.kind = Kind::other;
  }
  finding.thread = xml_index(record, "threadIdx");
  if (!finding.block) finding.block = xml_index(record, "blockIdx");
  if (!finding.address) finding.address = Scanner(what.child_value("address")).address();
  if (const auto copied = what.child("accessAddress").text(); copied && !finding.address) {
    finding.address = copied.as_ullong();
  }
  if (!finding.size) finding.size = Scanner(what.child_value("accessSize")).number();
  if (!finding.size) finding.size = Scanner(what.child_value("size")).number();

  Site site{.title = header.title.empty() ? "A record that was cut off" : std::string(header.title),
            .device_frames = xml_device_frames(record),
            .api_error = parse_api_error(title)};
  append_xml_frames(record.child("hostStack"), site.host_frames);
  if (what.child("source") || contains(title, "hazard") || title == "Race condition") {
    read_xml_race(what, finding, site);
    header.tool = Tool::racecheck;
  }
  if (run.tool == Tool::unknown) run.tool = header.tool;
  finding.site = share_site(std::move(site), run.findings);
  run.findings.push_back(std::move(finding));
}

}  // namespace

// A record at a time: a flood never becomes one tree, and a cut-off file gives what it has.
Run read_xml_log(std::string_view text) {
  constexpr std::string_view open = "<record>";
  constexpr std::string_view close = "</record>";
  Run run;
  run.complete = contains(text, "</ComputeSanitizerOutput>") ||
                 contains(text, "<ComputeSanitizerOutput/>") ||
                 contains(text, "<ComputeSanitizerOutput />");
  pugi::xml_document document;
  for (std::size_t begin = 0; (begin = text.find(open)) != std::string_view::npos;) {
    text.remove_prefix(begin);
    const std::size_t end = text.find(close);
    const bool whole = end != std::string_view::npos;
    // Of a cut-off record, the last value may be cut too.
    const std::string_view record =
        text.substr(0, whole ? end + close.size() : text.rfind('>') + 1);
    const pugi::xml_parse_result result = document.load_buffer(
        record.data(), record.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result && whole) {
      throw InputError(fmt::format("record {} is not well-formed XML: {}", run.findings.size() + 1,
                                   result.description()));
    }
    add_xml_record(document.child("record"), run);
    run.complete = run.complete && whole;
    text.remove_prefix(record.size());
  }
  return run;
}

}  // namespace casebook::evidence
