#include "evidence/pack/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "evidence/file_name.hpp"
#include "evidence/pack/layout.hpp"
#include "evidence/pack/source_paths.hpp"
#include "evidence/python_frames.hpp"
#include "evidence/recording/recording.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace casebook::evidence {

namespace fs = std::filesystem;

namespace {

struct NamedFile {
  bool is_library = true;  ///< only library code is said to be in it
  Frame frame;             ///< one that is in it
};

std::map<std::string, NamedFile> named_files(const Pack& pack) {
  const FrameJudge judge = frame_judge(pack);
  std::map<std::string, NamedFile> files;
  const auto add_as = [&](const Frame& frame, FrameRole role) {
    // The interpreter's call.c is not the user's file of that name.
    if (frame.file.empty() || is_python_runtime(frame)) return;
    NamedFile& file = files.try_emplace(frame.file, NamedFile{.frame = frame}).first->second;
    file.is_library = file.is_library && role != FrameRole::user;
  };
  const auto add = [&](const Frame& frame) { add_as(frame, judge.role(frame)); };
  const auto add_all = [&](const Frames& frames) {
    const std::vector<FrameRole> roles = judge.roles(frames);
    for (std::size_t index = 0; index < frames.size(); ++index) add_as(frames[index], roles[index]);
  };
  std::set<const Site*> seen;
  for (const Run& run : pack.runs) {
    if (run.unsupported) add(run.unsupported->where);
    if (run.recording) {
      for (const recording::File& file : run.recording->files) {
        if (file.is_own) add({.file = file.name});
      }
    }
    for (const Finding& finding : run.findings) {
      const Site& site = *finding.site;
      if (!seen.insert(&site).second) continue;
      const bool from_python = is_python_backtrace(site.host_frames);
      for (const Frame& frame : site.device_frames) {
        add_as(frame,
               from_python && is_a_packages_kernel(frame) ? FrameRole::library : judge.role(frame));
      }
      add_all(site.host_frames);
      for (const RelatedPlace& place : site.related) add_all(place.frames);
    }
  }
  if (const Finding* const traced = traced_finding(pack)) {
    for (const TraceStep& step : traced->site->trace) add(step.where);
  }
  return files;
}

/// The plain files under the root that have a wanted base name, by that name in lower case,
/// which is how Windows compilers record paths.
using FileIndex = std::map<std::string, std::vector<std::string>>;

/// Follows no link, so it never leaves the root.
void index_folder(const fs::path& root, const fs::path& relative, FileIndex& index) {
  std::error_code error;
  for (fs::directory_iterator entry(root / relative, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    std::error_code unreadable;
    if (entry->is_symlink(unreadable)) continue;
    if (entry->is_directory(unreadable)) {
      // An earlier pack's snapshot would make every name ambiguous.
      const bool snapshot = (name == sources_folder || name == runs_folder) &&
                            fs::exists(root / relative / manifest_file, unreadable);
      const bool installed = name == "site-packages" || name == "dist-packages";
      if (!name.starts_with('.') && !snapshot && !installed) {
        index_folder(root, relative / name, index);
      }
    } else if (const auto wanted = index.find(lower_case(name));
               wanted != index.end() && entry->is_regular_file(unreadable)) {
      wanted->second.push_back((relative / name).string());
    }
  }
}

/// Those that share the most of their ends with the logged path, and then its exact spelling.
std::vector<std::string> best_matches(const std::string& logged, const fs::path& root,
                                      const std::vector<std::string>& candidates) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<std::string>> by_score;
  for (const std::string& candidate : candidates) {
    const std::string whole = (root / candidate).string();
    by_score[{shared_path_end(lower_case(logged), lower_case(whole)),
              shared_path_end(logged, whole)}]
        .push_back(candidate);
  }
  if (by_score.empty()) return {};
  std::vector<std::string> best = std::move(by_score.rbegin()->second);
  std::sort(best.begin(), best.end());
  return best;
}

/// Many packages have a `module.py` or an `__init__.py`, so the name alone finds none of them.
bool is_a_namesake(const NamedFile& named, const fs::path& candidate) {
  if (!named.is_library || !is_python_file(named.frame.file)) return false;
  try {
    return !fits_python_source(named.frame, decode_text(read_file(candidate, max_text_bytes)));
  } catch (const InputError&) {
    return true;
  }
}

fs::path source_folder_at(const fs::path& root) {
  std::error_code error;
  fs::path folder = fs::canonical(root, error);
  if (error || !fs::is_directory(folder, error)) {
    throw InputError(fmt::format("the source root {} is not a folder", root.string()));
  }
  return folder;
}

void snapshot_source(Pack& pack, const fs::path& root, const std::string& name,
                     const std::string& logged) {
  const auto known = std::find_if(pack.sources.begin(), pack.sources.end(),
                                  [&](const SourceFile& source) { return source.name == name; });
  if (known != pack.sources.end()) {
    known->logged_as.push_back(logged);
    return;
  }
  try {
    pack.sources.push_back({name, decode_text(read_file(root / name, max_text_bytes)), {logged}});
  } catch (const InputError& error) {
    pack.warnings.emplace_back(error.what());
  }
}

/// 0 if their base names differ. A build names its sources by their whole paths, so of util.cu and
/// old/util.cu, its log's util.cu is the first.
std::size_t match_score(const Pack& pack, std::string_view name, std::string_view logged_name) {
  return 2 * shared_path_end(name, logged_name) + (pack.recipe && name == logged_name ? 1 : 0);
}

bool differs_from_hash(const fs::path& file, const std::string& hash) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return true;
  const std::string bytes = read_file(file);
  return sha256_hex(bytes) != hash && sha256_hex(decode_text(bytes)) != hash;
}

}  // namespace

const SourceFile* find_source(const Pack& pack, std::string_view logged_name) {
  const SourceFile* best = nullptr;
  std::size_t best_score = 0;
  for (const SourceFile& source : pack.sources) {
    const auto& names = source.logged_as;
    if (std::find(names.begin(), names.end(), logged_name) != names.end()) return &source;
    // A header of the toolkit's is not the user's of the same name.
    const bool may_match = names.empty() && !logged_name.starts_with("$include/");
    const std::size_t score = may_match ? match_score(pack, source.name, logged_name) : 0;
    if (score >= best_score && score > 0) best = score > best_score ? &source : nullptr;
    best_score = std::max(best_score, score);
  }
  return best;
}

const SourceFile* noted_source(const Pack& pack, std::string_view noted_name) {
  const SourceFile* best = nullptr;
  std::size_t best_score = 0;
  for (const SourceFile& source : pack.sources) {
    if (source.name == noted_name) return &source;
    const std::size_t score = shared_path_end(source.name, noted_name);
    if (score > best_score) best = &source;
    best_score = std::max(best_score, score);
  }
  return best;
}

std::vector<const SourceFile*> sources_to_show(const Pack& pack) {
  constexpr std::size_t few_headers = 4;
  std::vector<const SourceFile*> shown;
  shown.reserve(pack.sources.size());
  for (const SourceFile& source : pack.sources) shown.push_back(&source);
  if (!pack.recipe || shown.size() <= pack.recipe->sources.size() + few_headers) return shown;

  std::set<const SourceFile*> named;
  const auto add = [&](const std::string& file) { named.insert(find_source(pack, file)); };
  for (const fs::path& source : pack.recipe->sources) add(source);
  for (const auto& file : named_files(pack)) add(file.first);
  for (const Notes::LineNote& note : pack.notes.line_notes) add(note.file);
  for (const Notes::Fold& fold : pack.notes.folds) add(fold.file);
  for (const Notes::Step& step : pack.notes.steps) named.insert(noted_source(pack, step.file));
  std::erase_if(shown, [&](const SourceFile* source) { return !named.contains(source); });
  return shown;
}

void gather_sources(Pack& pack, const fs::path& root) {
  const fs::path folder = source_folder_at(root);
  std::map<std::string, NamedFile> wanted = named_files(pack);
  for (const Notes::Step& step : pack.notes.steps) {
    if (!step.file.empty() && noted_source(pack, step.file) == nullptr)
      wanted[step.file].is_library = false;
  }
  std::erase_if(wanted, [&](const auto& file) { return find_source(pack, file.first) != nullptr; });
  FileIndex index;
  for (const auto& file : wanted) index[lower_case(base_name(file.first))];
  if (!index.empty()) index_folder(folder, {}, index);

  for (const auto& file : wanted) {
    const std::string& logged = file.first;
    std::vector<std::string> candidates = index[lower_case(base_name(logged))];
    std::erase_if(candidates, [&](const std::string& name) {
      return is_a_namesake(file.second, folder / name);
    });
    const auto matches = best_matches(logged, folder, candidates);
    if (matches.size() == 1) {
      snapshot_source(pack, folder, matches.front(), logged);
    } else if (matches.size() > 1) {
      pack.warnings.push_back(
          fmt::format("{} is ambiguous: it could be {} or {}{}. Give a narrower --source-root.",
                      logged, matches[0], matches[1],
                      matches.size() > 2 ? fmt::format(", or {} more", matches.size() - 2) : ""));
    } else if (!file.second.is_library) {
      pack.warnings.push_back(fmt::format("{} was not found under the source root.", logged));
    }
  }
}

std::map<std::string, std::string> paths_under(const Pack& pack, const fs::path& root) {
  const fs::path folder = source_folder_at(root);
  FileIndex index;
  for (const SourceFile& source : pack.sources) index[lower_case(base_name(source.name))];
  if (!index.empty()) index_folder(folder, {}, index);
  std::map<std::string, std::string> paths;
  for (const SourceFile& source : pack.sources) {
    std::vector<std::string> matches =
        best_matches(source.name, folder, index[lower_case(base_name(source.name))]);
    if (matches.size() > 1) {
      const std::string hash = sha256_hex(source.text);
      std::erase_if(matches,
                    [&](const auto& name) { return differs_from_hash(folder / name, hash); });
    }
    if (matches.size() == 1) paths[source.name] = matches[0];
  }
  return paths;
}

void record_source_hashes(Pack& pack) {
  for (Run& run : pack.runs) {
    if (!run.provenance.source_hashes.empty()) continue;
    for (const SourceFile& source : pack.sources) {
      run.provenance.source_hashes[source.name] = sha256_hex(source.text);
    }
  }
}

std::vector<std::string> stale_sources(const Pack& pack, const fs::path& folder) {
  std::set<std::string> stale;
  for (const Run& run : pack.runs) {
    for (const auto& [name, hash] : run.provenance.source_hashes) {
      if (!stays_inside(name) || differs_from_hash(folder / name, hash)) stale.insert(name);
    }
  }
  return {stale.begin(), stale.end()};
}

}  // namespace casebook::evidence
