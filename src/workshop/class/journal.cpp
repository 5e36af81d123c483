#include "workshop/class/journal.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "evidence/json_fields.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/system/file_lock.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

using evidence::field_or;
using evidence::Json;

constexpr int journal_format = 1;
constexpr std::size_t most_deed_bytes = 16 << 10;
constexpr std::size_t most_sentence_bytes = 1000;
constexpr std::array<std::string_view, 7> deed_kinds = {"start",  "attempt", "hint", "diagnosis",
                                                        "reveal", "reset",   "join"};

std::string journal_line(const Deed& deed) {
  Json line{{"format", journal_format},
            {"time", deed.time.time_since_epoch().count()},
            {"kind", deed_kinds.at(static_cast<std::size_t>(deed.kind))},
            {"case", deed.case_name}};
  const auto add_text = [&](const char* key, const std::string& text) {
    if (!text.empty()) line[key] = printable_line(text).substr(0, most_sentence_bytes);
  };
  if (deed.verdict) line["verdict"] = name_of(*deed.verdict);
  add_text("reason", deed.reason);
  add_text("problem", deed.problem);
  add_text("tempting_fix", deed.tempting_fix);
  if (deed.is_untouched) line["untouched"] = true;
  if (deed.has_compiler_errors) line["compiler_errors"] = true;
  if (deed.kind == Deed::Kind::hint) line["hints"] = deed.hints;
  if (deed.kind == Deed::Kind::diagnosis) line["line"] = deed.claim.line;
  add_text("file", deed.claim.file);
  add_text("because", deed.claim.because);
  if (deed.claim.role) line["result"] = name_of(*deed.claim.role);
  return evidence::dump_json(line) + '\n';
}

std::optional<evidence::Verdict> verdict_named(std::string_view name) {
  using enum evidence::Verdict;
  for (const evidence::Verdict verdict : {pass, fail, not_judged}) {
    if (name_of(verdict) == name) return verdict;
  }
  return std::nullopt;
}

std::optional<Deed> parse_deed(std::string_view text) try {
  if (text.size() > most_deed_bytes) return std::nullopt;
  // The tree is never copied, so its depth does no harm.
  const Json line = Json::parse(text, nullptr, false);
  const auto words = [&](const char* key) {
    return printable_line(field_or<std::string>(line, key).substr(0, most_sentence_bytes));
  };
  const auto number = [&](const char* key, std::uint64_t most) {
    const Json* const value = evidence::find_field(line, key);
    return value != nullptr && value->is_number_unsigned()
               ? std::min(value->get<std::uint64_t>(), most)
               : 0;
  };
  const auto kind = std::ranges::find(deed_kinds, std::string_view(words("kind")));
  if (kind == deed_kinds.end() || number("format", 1000) != journal_format) return std::nullopt;
  return Deed{.kind = static_cast<Deed::Kind>(kind - deed_kinds.begin()),
              .case_name = words("case"),
              .time = Moment(std::chrono::seconds(number("time", std::uint64_t{1} << 40))),
              .verdict = verdict_named(words("verdict")),
              .reason = words("reason"),
              .problem = words("problem"),
              .tempting_fix = words("tempting_fix"),
              .is_untouched = field_or<bool>(line, "untouched"),
              .has_compiler_errors = field_or<bool>(line, "compiler_errors"),
              .hints = static_cast<int>(number("hints", 1000)),
              .claim = {static_cast<int>(number("line", 1'000'000)), words("because"),
                        evidence::line_role_named(words("result")), words("file")}};
} catch (const Json::exception&) {
  return std::nullopt;
}

/// The first pass and the first reveal stay, so their order is still known.
std::string thinned_journal(std::string_view text) {
  std::set<std::tuple<std::string, Deed::Kind, std::optional<evidence::Verdict>>> seen;
  std::string kept;
  while (text.size() > most_journal_bytes / 2) {
    const std::string_view line = take_line(text);
    const std::optional<Deed> deed = parse_deed(line);
    if (deed && seen.emplace(deed->case_name, deed->kind, deed->verdict).second) {
      kept.append(line) += '\n';
    }
  }
  return kept.append(text);
}

}  // namespace

Moment this_moment() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

void note_in_journal(const std::filesystem::path& workspace, const Deed& deed) {
  const std::filesystem::path file = workspace / journal_file_name;
  try {
    const FileLock lock(workspace / ".lock");
    std::string text = is_present(file) ? read_file(file, 16 * most_journal_bytes) : "";
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += journal_line(deed);
    write_file(file, text.size() > most_journal_bytes ? thinned_journal(text) : text);
  } catch (const std::runtime_error&) {
    return;  // The workspace is read-only, or its disk is full.
  }
}

std::vector<Deed> parse_journal(std::string_view text) {
  std::vector<Deed> deeds;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!line.starts_with('{')) continue;
    if (std::optional<Deed> deed = parse_deed(line)) deeds.push_back(std::move(*deed));
  }
  return deeds;
}

std::string_view name_of(SolutionRead when) {
  constexpr std::array names = {"never", "after_passing", "first", "at_some_time"};
  return names.at(static_cast<std::size_t>(when));
}

SolutionRead solution_read(std::span<const Deed> journal, std::string_view case_name) {
  bool has_passed = false;
  for (const Deed& deed : journal) {
    if (deed.case_name != case_name) continue;
    has_passed |= deed.verdict == evidence::Verdict::pass;
    if (deed.kind == Deed::Kind::reveal) {
      return has_passed ? SolutionRead::after_passing : SolutionRead::first;
    }
  }
  return SolutionRead::never;
}

}  // namespace casebook::workshop
