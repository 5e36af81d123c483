#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <set>

#include "evidence/json_fields.hpp"
#include "evidence/pack/layout.hpp"
#include "evidence/pack/pack.hpp"
#include "support/files.hpp"

namespace casebook::evidence {

namespace fs = std::filesystem;

namespace {

std::string_view log_extension(const Run& run) {
  if (run.backend == Backend::cpu) return "jsonl";
  return run.log.starts_with("<?xml") ? "xml" : "log";
}

/// "runs/gpu-memcheck", numbered if there are several.
std::string run_stem(const Run& run, std::string_view within, std::set<std::string>& taken) {
  const std::string_view tool = run.tool == Tool::none      ? "plain"
                                : run.tool == Tool::unknown ? "sanitizer"
                                                            : name_of(run.tool);
  const std::string first = fmt::format("{}/{}-{}", within, name_of(run.backend), tool);
  std::string stem = first;
  for (int number = 2; !taken.insert(stem).second; ++number) {
    stem = fmt::format("{}-{}", first, number);
  }
  return stem;
}

Json save_run(const Run& run, const fs::path& folder, const std::string& stem) {
  Json entry;
  entry["backend"] = name_of(run.backend);
  entry["tool"] = name_of(run.tool);
  if (trim(run.log).empty()) {
    entry["complete"] = run.complete;
  } else {
    const std::string log = fmt::format("{}.{}", stem, log_extension(run));
    write_file(folder / log, run.log);
    entry["log"] = log;
  }
  const std::string output = stem + ".output.txt";
  write_file(folder / output, run.program_output);
  entry["output"] = output;
  if (run.recording) {
    write_file(folder / (stem + ".recording"), run.recording.file());
    entry["recording"] = stem + ".recording";
  }
  if (run.retrace) {
    write_file(folder / (stem + ".trace.jsonl"), run.retrace->log);
    entry["trace"] = stem + ".trace.jsonl";
  }
  if (run.exit_status) entry["exit_status"] = *run.exit_status;
  const auto put_known = [&](const char* key, const auto& value) {
    if (!value.empty()) entry[key] = value;
  };
  put_known("partial", run.partial);
  put_known("device", run.provenance.device);
  put_known("driver", run.provenance.driver);
  put_known("toolkit", run.provenance.toolkit);
  put_known("target", run.provenance.target);
  put_known("command", run.provenance.command);
  put_known("date", run.provenance.date);
  put_known("source_hashes", run.provenance.source_hashes);
  return entry;
}

Json recipe_json(const Recipe& recipe) {
  Json entry;
  const auto put = [&](const char* key, const auto& items) {
    for (const auto& item : items) entry[key].push_back(std::string(item));
  };
  put("sources", recipe.sources);
  put("include_folders", recipe.include_folders);
  put("forced_includes", recipe.forced_includes);
  put("definitions", recipe.definitions);
  put("architectures", recipe.architectures);
  if (recipe.is_relocatable) entry["rdc"] = true;
  put("flags", recipe.flags);
  put("host_flags", recipe.host_flags);
  return entry;
}

/// The pack's own, or one of the fixed code. `runs` and `sources` are folders within `folder`.
void save_capture(const Pack& pack, const fs::path& folder, std::string_view runs,
                  std::string_view sources, Json& manifest) {
  std::set<std::string> stems;
  for (const Run& run : pack.runs) {
    manifest["runs"].push_back(save_run(run, folder, run_stem(run, runs, stems)));
  }
  manifest["sources"] = Json::array();
  for (const SourceFile& source : pack.sources) {
    if (!stays_inside(source.name)) {
      throw InputError(fmt::format("the source \"{}\" would lie outside the pack", source.name));
    }
    write_file(folder / sources / source.name, source.text);
    Json entry;
    entry["name"] = source.name;
    if (!source.logged_as.empty()) entry["logged_as"] = source.logged_as;
    manifest["sources"].push_back(std::move(entry));
  }
  if (!pack.own_files.empty()) manifest["own_files"] = pack.own_files;
  if (!pack.harness.empty()) manifest["harness"] = pack.harness;
  if (pack.recipe) manifest["recipe"] = recipe_json(*pack.recipe);
}

void write_pack_files(const Pack& pack, const fs::path& folder) {
  Json manifest;
  manifest["format"] = pack_format;
  save_capture(pack, folder, runs_folder, sources_folder, manifest);
  for (std::size_t index = 0; index < pack.after.size(); ++index) {
    const std::string runs = fmt::format("{}/after-{}", runs_folder, index + 1);
    const std::string sources = fmt::format("{}/{}", runs, sources_folder);
    Json entry;
    entry["source_folder"] = sources;
    save_capture(pack.after[index], folder, runs, sources, entry);
    manifest["after"].push_back(std::move(entry));
  }
  write_file(folder / manifest_file, dump_json(manifest, 2) + '\n');
}

void keep_peoples_files(const fs::path& old_folder, const fs::path& new_folder) {
  for (const fs::directory_entry& entry : fs::directory_iterator(old_folder)) {
    const fs::path name = entry.path().filename();
    if (name == manifest_file || name == runs_folder || name == sources_folder) continue;
    fs::copy(entry.path(), new_folder / name,
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
}

/// Afterwards `staged` holds the old pack or nothing.
void swap_in(const fs::path& staged, const fs::path& folder) {
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0) return;
  // Network file systems cannot exchange two folders in one step.
  const fs::path old = staged.parent_path() / "old";
  fs::rename(folder, old);
  std::error_code error;
  fs::rename(staged, folder, error);
  if (!error) return;
  fs::rename(old, folder);
  throw fs::filesystem_error("cannot replace it", error);
}

}  // namespace

void check_pack_destination(const fs::path& folder, Replace replace) {
  std::error_code error;
  if (!fs::exists(folder, error)) return;
  if (!fs::is_directory(folder, error)) {
    throw InputError(fmt::format("{} is a file, and a pack is a folder", folder.string()));
  }
  if (fs::exists(folder / manifest_file, error)) {
    if (replace == Replace::yes) return;
    throw InputError(fmt::format("{} already holds a pack; --force replaces it and keeps its {}",
                                 folder.string(), notes_file));
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (entry.path().filename() == notes_file) continue;
    throw InputError(fmt::format("{} holds other files and no pack; name a new or empty folder",
                                 folder.string()));
  }
}

void save_pack(const Pack& pack, const fs::path& folder, Replace replace) {
  check_pack_destination(folder, replace);
  try {
    fs::path destination = fs::weakly_canonical(fs::absolute(folder));
    if (!destination.has_filename()) destination = destination.parent_path();
    fs::create_directories(destination.parent_path());
    const TemporaryFolder staging(destination.parent_path());
    const fs::path staged = staging.path() / "pack";
    write_pack_files(pack, staged);
    const bool replaces = fs::exists(destination);
    if (replaces) keep_peoples_files(destination, staged);
    if (!fs::exists(fs::symlink_status(staged / notes_file))) {
      write_file(staged / notes_file, notes_template());
    }
    if (replaces) {
      swap_in(staged, destination);
    } else {
      fs::rename(staged, destination);
    }
  } catch (const fs::filesystem_error& error) {
    throw EnvironmentError(
        fmt::format("cannot write the pack {}: {}", folder.string(), error.code().message()));
  }
}

}  // namespace casebook::evidence
