#include <fmt/format.h>

#include <algorithm>

#include "evidence/json_fields.hpp"
#include "evidence/logs/assertions.hpp"
#include "evidence/logs/read_log.hpp"
#include "evidence/pack/layout.hpp"
#include "evidence/pack/pack.hpp"
#include "evidence/recording/file.hpp"
#include "evidence/tool_sight.hpp"
#include "support/encoding.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/patch.hpp"

namespace casebook::evidence {

namespace fs = std::filesystem;

namespace {

/// Reads the files of a pack, which may come from a stranger.
class PackFiles {
 public:
  explicit PackFiles(fs::path folder) : folder_(std::move(folder)) {}

  bool has(const fs::path& relative) const {
    std::error_code error;
    return fs::exists(fs::symlink_status(folder_ / relative, error));
  }

  std::string read(const fs::path& relative, std::size_t limit = max_text_bytes) {
    const std::string shown = printable_line(relative.string());
    if (!stays_inside(relative)) {
      throw InputError(fmt::format("it names \"{}\", which is outside the pack", shown));
    }
    fs::path path = folder_;
    std::error_code error;
    for (const fs::path& part : relative) {
      if (fs::is_symlink(path /= part, error)) {
        throw InputError(
            fmt::format("\"{}\" is reached by a link, which could lead outside the pack", shown));
      }
    }
    // A pipe or a device would never end.
    if (!fs::is_regular_file(path, error)) {
      throw InputError(fmt::format("\"{}\" is missing, or is not a plain file", shown));
    }
    std::string bytes = read_file(path, limit);
    // The manifest could name one large file many times.
    if ((total_ += bytes.size()) > 2 * max_log_bytes) {
      throw InputError(fmt::format("its files pass the limit of {} GiB", max_log_bytes >> 29));
    }
    return bytes;
  }

 private:
  fs::path folder_;
  std::size_t total_ = 0;
};

Run load_log(const std::string& name, PackFiles& files) {
  std::string bytes = files.read(name, max_log_bytes);
  try {
    return read_log(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable_line(name), error.what()));
  }
}

Run load_run(const Json& entry, PackFiles& files) {
  Run run;
  if (const auto log = field<std::string>(entry, "log")) {
    run = load_log(*log, files);
  } else {
    // A run that was stopped may have left no log. Where there is one, it tells the back end.
    run.backend = field_or<Backend>(entry, "backend");
    run.complete = field_or<bool>(entry, "complete");
  }
  run.tool = field<Tool>(entry, "tool").value_or(run.tool);
  if (const auto output = field<std::string>(entry, "output")) {
    run.program_output = files.read(*output, max_log_bytes);
    explain_assertions(run);
  }
  if (const auto name = field<std::string>(entry, "recording")) {
    run.recording = {files.read(*name, recording::max_recording_bytes),
                     "cannot read " + printable_line(*name)};
  }
  if (const auto name = field<std::string>(entry, "trace"))
    run.retrace = std::make_shared<const Run>(load_log(*name, files));
  run.exit_status = field<int>(entry, "exit_status");
  for (const std::string& sentence : field_or<std::vector<std::string>>(entry, "partial")) {
    mark_partial(run, sentence);
  }
  if (run.backend == Backend::cpu && run.tool != Tool::simulator) note_failed_program(run);
  run.provenance = {
      .device = field_or<std::string>(entry, "device"),
      .driver = field_or<std::string>(entry, "driver"),
      .toolkit = field_or<std::string>(entry, "toolkit"),
      .target = field<std::string>(entry, "target").value_or(run.provenance.target),
      .command = field_or<std::vector<std::string>>(entry, "command"),
      .date = field_or<std::string>(entry, "date"),
      .source_hashes = field_or<std::map<std::string, std::string>>(entry, "source_hashes")};
  return run;
}

SourceFile load_source(const Json& entry, const fs::path& folder, PackFiles& files) {
  const auto name = entry.at("name").get<std::string>();
  return {.name = name,
          .text = files.read(folder / name),
          .logged_as = field_or<std::vector<std::string>>(entry, "logged_as")};
}

Recipe load_recipe(const Json& entry) {
  const auto words = [&](const char* key) {
    return field_or<std::vector<std::string>>(entry, key);
  };
  const auto paths = [&](const char* key) {
    return list_field(entry, key,
                      [](const Json& item) { return fs::path(item.get<std::string>()); });
  };
  Recipe recipe{.sources = paths("sources"),
                .include_folders = paths("include_folders"),
                .forced_includes = paths("forced_includes"),
                .definitions = words("definitions"),
                .architectures = words("architectures"),
                .is_relocatable = field_or<bool>(entry, "rdc"),
                .flags = words("flags"),
                .host_flags = words("host_flags")};
  if (recipe.sources.empty() || !std::ranges::all_of(recipe.sources, stays_inside)) {
    throw InputError("its recipe must name sources, and only those in the pack");
  }
  return recipe;
}

void warn_of_changed_sources(Pack& pack) {
  for (const SourceFile& source : pack.sources) {
    const std::string hash = sha256_hex(source.text);
    const bool changed = std::any_of(pack.runs.begin(), pack.runs.end(), [&](const Run& run) {
      const auto recorded = run.provenance.source_hashes.find(source.name);
      return recorded != run.provenance.source_hashes.end() && recorded->second != hash;
    });
    if (changed) {
      pack.warnings.push_back(fmt::format(
          "{} no longer matches its hash, so the evidence may point at the wrong lines.",
          source.name));
    }
  }
}

/// The pack's own, or one of the fixed code.
Pack load_capture(const Json& entry, const fs::path& sources, PackFiles& files) {
  Pack pack{
      .runs = list_field(entry, "runs", [&](const Json& run) { return load_run(run, files); }),
      .sources = list_field(entry, "sources",
                            [&](const Json& one) { return load_source(one, sources, files); }),
      .own_files = field_or<std::vector<std::string>>(entry, "own_files"),
      .harness = field_or<std::string>(entry, "harness")};
  if (const Json* const recipe = find_field(entry, "recipe")) pack.recipe = load_recipe(*recipe);
  if (pack.runs.empty()) throw InputError("it holds no run");
  return pack;
}

Pack load_manifest(PackFiles& files) {
  const Json manifest = parse_json(files.read(manifest_file));
  check_format(manifest, pack_format, "pack");
  Pack pack = load_capture(manifest, sources_folder, files);
  pack.after = list_field(manifest, "after", [&](const Json& entry) {
    return load_capture(entry, entry.at("source_folder").get<std::string>(), files);
  });
  return pack;
}

std::string load_patch(const std::string& name, const fs::path& notes, PackFiles& files) {
  try {
    const fs::path top = *fs::path(name).lexically_normal().begin();
    if (top == runs_folder || top == sources_folder) {
      throw InputError(
          fmt::format("a capture replaces {}/, so put it beside the notes", top.string()));
    }
    std::string patch = decode_text(files.read(name));
    if (!read_file_patches(patch).empty()) return patch;
    throw InputError(fmt::format("\"{}\" holds no unified diff, as `diff -u` or `git diff` writes",
                                 printable_line(name)));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}: 'fix' must name a patch in the pack: {}", notes.string(), error.what()));
  }
}

}  // namespace

Pack load_pack(const fs::path& folder) {
  PackFiles files(folder);
  if (!files.has(manifest_file)) {
    throw InputError(fmt::format("{} is not a pack: it has no {}", folder.string(), manifest_file));
  }
  Pack pack;
  std::string notes;
  try {
    pack = load_manifest(files);
    if (files.has(notes_file)) notes = decode_text(files.read(notes_file));
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("{} is damaged: {}", (folder / manifest_file).string(), json_problem(error)));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot open the pack {}: {}", folder.string(), error.what()));
  }
  pack.notes = parse_notes(notes, (folder / notes_file).string());
  if (!pack.notes.fix.empty()) pack.patch = load_patch(pack.notes.fix, folder / notes_file, files);
  pack.name = fs::canonical(folder).filename().string();
  warn_of_changed_sources(pack);
  for (Pack& fixed : pack.after) {
    warn_of_changed_sources(fixed);
    for (const std::string& warning : fixed.warnings) {
      pack.warnings.push_back("In the fixed code, " + warning);
    }
  }
  return pack;
}

}  // namespace casebook::evidence
