#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "evidence/frame_judge.hpp"
#include "evidence/pack/notes.hpp"
#include "evidence/pack/recipe.hpp"
#include "evidence/run.hpp"

namespace casebook::evidence {

inline constexpr int pack_format = 1;

struct SourceFile {
  std::string name;  ///< a relative path, such as "src/blur.cu"
  std::string text;
  /// What the logs call it. If empty, any path that ends as `name` does.
  std::vector<std::string> logged_as;
};

/// Evidence that stands alone, on disk or only in memory.
struct Pack {
  std::string name;  ///< of its folder or its log: the title, where the notes give none
  std::vector<Run> runs;
  std::vector<SourceFile> sources;
  /// The files that `user_frame` should lead to, such as a learner's. May be empty.
  std::vector<std::string> own_files;
  std::string harness;           ///< as FrameJudge takes it
  std::optional<Recipe> recipe;  ///< of a user's program that Casebook built
  Notes notes;
  /// For the reader, and not saved: a source that changed, an ambiguous name.
  std::vector<std::string> warnings;
  /// Likewise not saved: the one of `runs` that the reader asked for.
  std::optional<std::size_t> shown;
  /// Captures of the fixed code, the newest last. Each has its own runs, sources and recipe.
  std::vector<Pack> after;
  std::string patch;  ///< the text of the file that `notes.fix` names
};

/// The judge of this pack's frames. It reads the pack's sources, so it must not outlive the pack.
FrameJudge frame_judge(const Pack& pack);

/// The run that the pages are about: the GPU's where there is one, and of several the first with a
/// finding. Throws InputError if the pack has no run.
const Run& primary_run(const Pack& pack);

/// The run that the reader asked for, or else the primary one.
const Run& shown_run(const Pack& pack);

/// The first run that has a story, and the finding or the answer that holds it; else null.
const Run* traced_run(const Pack& pack);
const Finding* traced_finding(const Pack& pack);

/// The step at which that trace shows that the address went wrong; else null.
const TraceStep* origin_step(const Pack& pack);

/// Reads nothing outside the folder. Throws InputError for a damaged pack or a newer format.
Pack load_pack(const std::filesystem::path& folder);

/// A pack's folder, its `pack.json`, a log, or `-` for a log on standard input. Sources that are
/// missing are looked for under `source_root`.
Pack open_pack_or_log(const std::filesystem::path& target,
                      const std::optional<std::filesystem::path>& source_root = std::nullopt);

enum class Replace : bool { no, yes };

/// Throws the InputError that `save_pack` would, so that a capture can refuse before it runs.
/// Only an empty folder, one with just `notes.toml`, or (with Replace::yes) a pack may be there.
void check_pack_destination(const std::filesystem::path& folder, Replace replace);

/// Builds the pack beside the folder and swaps it in whole. Keeps `notes.toml` and any other file
/// that people put there; `pack.notes` is not written.
void save_pack(const Pack& pack, const std::filesystem::path& folder, Replace replace);

}  // namespace casebook::evidence
