#include "workshop/learner/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "evidence/json_fields.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/system/file_lock.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr int progress_format = 1;

nlohmann::json read_document(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  try {
    return evidence::parse_json<nlohmann::json>(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}. Move it away, and progress starts afresh",
                                 file.string(), error.what()));
  }
}

std::vector<evidence::CauseClaim> read_claims(const nlohmann::json& entry) {
  std::vector<evidence::CauseClaim> claims;
  for (const nlohmann::json& claim : entry.value("diagnoses", nlohmann::json::array())) {
    if (claims.size() == most_claims) claims.erase(claims.begin());
    claims.push_back({claim.at("line"),
                      printable(claim.value("because", "").substr(0, evidence::most_reason_bytes)),
                      evidence::line_role_named(claim.value("result", "")),
                      printable_line(ellipsize(claim.value("file", ""), 200))});
  }
  return claims;
}

void write_claims(const std::vector<evidence::CauseClaim>& claims, nlohmann::json& entry) {
  entry.erase("diagnoses");
  for (const evidence::CauseClaim& claim : claims) {
    nlohmann::json written{{"line", claim.line}, {"because", claim.because}};
    if (claim.role) written["result"] = name_of(*claim.role);
    if (!claim.file.empty()) written["file"] = claim.file;
    entry["diagnoses"].push_back(std::move(written));
  }
}

/// Fills `document` too, so that fields of a later release survive a rewrite.
Progress parse_progress(const std::filesystem::path& file, nlohmann::json& document) {
  Progress progress;
  if (!is_present(file)) return progress;
  try {
    document = read_document(file);
    if (const int format = document.at("format"); format > progress_format) {
      throw InputError(fmt::format("{} has format {}, of a newer Casebook: update this one",
                                   file.string(), format));
    }
    progress.current = document.value("current", "");
    progress.lessons_read = document.value("lessons_read", std::set<std::string>{});
    for (const auto& [name, entry] : document.at("cases").get_ref<nlohmann::json::object_t&>()) {
      progress.cases[name] = {.original_hash = entry.value("original_hash", ""),
                              .hints_taken = std::clamp(entry.value("hints_taken", 0), 0, 1000),
                              .revealed = entry.value("revealed", false),
                              .solved = entry.value("solved", false),
                              .resets = entry.value("resets", 0U),
                              .copy_hashes = entry.value("copy_hashes", CopyHashes{}),
                              .claims = read_claims(entry)};
    }
    return progress;
  } catch (const nlohmann::json::exception&) {
    document = nullptr;
    return {.damage = fmt::format("{} is damaged, so progress starts afresh, and a copy is kept. "
                                  "Your code is safe: check a case to mark it solved again.",
                                  file.string())};
  }
}

}  // namespace

CaseProgress Progress::of(const std::string& case_name) const {
  const auto found = cases.find(case_name);
  return found == cases.end() ? CaseProgress{} : found->second;
}

Progress read_progress(const std::filesystem::path& file) {
  nlohmann::json document;
  return parse_progress(file, document);
}

void update_progress(const std::filesystem::path& file,
                     const std::function<void(Progress&)>& change) {
  const FileLock lock(file.parent_path() / ".lock");
  nlohmann::json document;
  Progress progress = parse_progress(file, document);
  if (!progress.damage.empty()) back_up(file);
  const nlohmann::json before = document;
  change(progress);

  document["format"] = progress_format;
  document["current"] = progress.current;
  if (!progress.lessons_read.empty()) document["lessons_read"] = progress.lessons_read;
  document.emplace("cases", nlohmann::json::object());
  for (const auto& [name, state] : progress.cases) {
    nlohmann::json& entry = document["cases"][name];
    entry["original_hash"] = state.original_hash;
    entry["hints_taken"] = state.hints_taken;
    entry["revealed"] = state.revealed;
    entry["solved"] = state.solved;
    if (state.resets != 0) entry["resets"] = state.resets;
    if (!state.copy_hashes.empty()) entry["copy_hashes"] = state.copy_hashes;
    write_claims(state.claims, entry);
  }
  if (document != before) write_file(file, document.dump(2) + "\n");
}

std::filesystem::path back_up(const std::filesystem::path& file) {
  for (int number = 1;; ++number) {
    std::filesystem::path backup =
        file.parent_path() / "backups" /
        fmt::format("{}.{}{}", file.stem().string(), number, file.extension().string());
    if (is_present(backup)) continue;
    write_file(backup, read_file(file));
    return backup;
  }
}

}  // namespace casebook::workshop
