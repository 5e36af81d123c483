#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <utility>

#include "evidence/file_name.hpp"
#include "evidence/gate/suppression.hpp"
#include "evidence/logs/cleanup.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::size_t most_suppression_bytes = std::size_t{64} << 20;
constexpr std::size_t most_suppressions = 10'000;

std::optional<Pattern> pattern_in(pugi::xml_node parent, const char* name) {
  const std::string_view text = trim(parent.child_value(name));
  if (text.empty()) return std::nullopt;
  return Pattern(std::string(text));
}

/// In a pattern, a backslash is an escape. It parts folders only after a drive's letter.
std::optional<Pattern> base_name_pattern_in(pugi::xml_node parent, const char* name) {
  std::string_view text = trim(parent.child_value(name));
  if (text.empty()) return std::nullopt;
  if (text.substr(1).starts_with(":\\")) return Pattern(std::string(base_name(text)));
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' || text[at] == '[' ? 1 : text[at] == ')' || text[at] == ']' ? -1 : 0;
    if (text[at] == '/' && depth == 0) start = at + 1;
  }
  return Pattern(std::string(text.substr(start)));
}

std::optional<std::uint64_t> number_in(pugi::xml_node parent, const char* name) {
  const std::string_view text = trim(parent.child_value(name));
  if (text.empty()) return std::nullopt;
  Scanner scanner(text);
  const auto number = scanner.number();
  if (!number || !scanner.rest().empty()) {
    throw InputError(fmt::format("<{}> takes a number, not \"{}\"", name, ellipsize(text, 40)));
  }
  return number;
}

Suppression::IndexPattern index_pattern_in(pugi::xml_node index) {
  return {number_in(index, "x"), number_in(index, "y"), number_in(index, "z")};
}

FramePattern frame_pattern_in(pugi::xml_node frame) {
  return {pattern_in(frame, "func"), base_name_pattern_in(frame, "path"),
          base_name_pattern_in(frame, "module")};
}

std::vector<FramePattern> stack_pattern_in(pugi::xml_node stack) {
  std::vector<FramePattern> frames;
  for (const pugi::xml_node frame : stack.children("frame")) {
    frames.push_back(frame_pattern_in(frame));
  }
  return frames;
}

AccessPattern access_pattern_in(pugi::xml_node node) {
  const std::string_view direction = trim(node.child_value("direction"));
  const auto access = Scanner(direction).access();
  if (!access && !direction.empty()) {
    throw InputError(
        fmt::format("<direction> takes Read or Write, not \"{}\"", ellipsize(direction, 40)));
  }
  return {access, frame_pattern_in(node.child("where"))};
}

Suppression::Subject subject_of_kind(std::string_view kind) {
  using enum Suppression::Subject;
  if (kind.empty()) throw InputError("it has no <kind>");
  if (kind == "Api") return failed_call;
  if (kind == "Initcheck") return uninitialized_read;
  if (kind == "InitcheckApiError") return uninitialized_copy;
  if (kind == "Analysis") return race;
  return kind == "Leak" ? leak : nothing;
}

Suppression suppression_in(pugi::xml_node record) {
  Suppression rule{.kind = std::string(trim(record.child_value("kind")))};
  rule.subject = subject_of_kind(rule.kind);
  if (rule.subject == Suppression::Subject::nothing) return rule;
  const pugi::xml_node what = record.child("what");
  rule.call = pattern_in(what, "api");
  rule.error_code = number_in(what, "result");
  // The sanitizer reads only the number. But a rule that names an error does not mean every error.
  if (!rule.error_code) rule.error_name = pattern_in(what, "error");
  rule.size = number_in(what, what.child("accessSize") ? "accessSize" : "size");
  rule.thread = index_pattern_in(record.child("who").child("threadIdx"));
  rule.block = index_pattern_in(record.child("who").child("blockIdx"));
  rule.fault = access_pattern_in(what.child("source") ? what.child("source") : record);
  for (const pugi::xml_node other : what.children("destination")) {
    rule.other_accesses.push_back(access_pattern_in(other));
  }
  rule.device_callers = stack_pattern_in(record.child("deviceStack"));
  rule.host_frames = stack_pattern_in(record.child("hostStack"));
  return rule;
}

}  // namespace

std::vector<Suppression> read_suppressions(std::string bytes) {
  std::string text = decode_text(std::move(bytes));
  if (auto spaced = without_hard_spaces(text)) text = std::move(*spaced);
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  const pugi::xml_node root = document.child("ComputeSanitizerOutput");
  if (!root) {
    throw InputError(
        "it has no <ComputeSanitizerOutput>. Start from what `compute-sanitizer --xml --save FILE "
        "PROGRAM` writes");
  }
  if (!result) {
    const std::string_view before = std::string_view(text).substr(0, result.offset);
    throw InputError(fmt::format("line {} is not well-formed XML: {}",
                                 std::ranges::count(before, '\n') + 1, result.description()));
  }
  std::vector<Suppression> rules;
  for (const pugi::xml_node record : root.children("record")) {
    if (rules.size() == most_suppressions) {
      throw InputError(fmt::format("it passes the limit of {} records", most_suppressions));
    }
    try {
      rules.push_back(suppression_in(record));
    } catch (const InputError& error) {
      throw InputError(fmt::format("record {}: {}", rules.size() + 1, error.what()));
    }
  }
  return rules;
}

std::vector<Suppression> read_suppressions_file(const std::filesystem::path& path) {
  std::string bytes = read_file(path, most_suppression_bytes);
  try {
    return read_suppressions(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace casebook::evidence
