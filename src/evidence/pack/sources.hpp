#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "evidence/pack/pack.hpp"

namespace casebook::evidence {

/// The snapshot of the file that a log names; else null.
const SourceFile* find_source(const Pack& pack, std::string_view logged_name);

/// The snapshot that someone means by that name: the one whose path ends most like it; else null.
const SourceFile* noted_source(const Pack& pack, std::string_view noted_name);

/// The sources that are worth a reader's while. A pack with a recipe holds every header that was
/// read; of many, only those that the evidence or the notes name are kept.
std::vector<const SourceFile*> sources_to_show(const Pack& pack);

/// Snapshots the files that the findings name and the pack lacks, found under `root` by the longest
/// match of their paths' ends. Reads nothing outside it. Adds a warning for an ambiguous name.
void gather_sources(Pack& pack, const std::filesystem::path& root);

/// Records the hashes of the pack's sources in each run that has none. Call it after a capture.
void record_source_hashes(Pack& pack);

/// The hashed sources whose file in `folder` is missing or has changed since the capture.
std::vector<std::string> stale_sources(const Pack& pack, const std::filesystem::path& folder);

}  // namespace casebook::evidence
