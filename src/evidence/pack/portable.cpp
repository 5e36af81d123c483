#include "evidence/pack/portable.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "evidence/file_name.hpp"
#include "evidence/frame_judge.hpp"
#include "evidence/logs/read_log.hpp"
#include "evidence/recording/recording.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// What may stand next to a path in a log, a message or a command.
constexpr std::string_view path_delimiters = " \t\r\n\"'`()[]<>,;:=|";

/// As given and with links resolved, since compilers record either. The longest comes first.
std::vector<std::string> root_prefixes(std::span<const std::filesystem::path> roots) {
  std::vector<std::string> prefixes;
  for (const std::filesystem::path& root : roots) {
    std::error_code error;
    const std::filesystem::path given = std::filesystem::absolute(root, error);
    for (const auto& path :
         {given, given.lexically_normal(), std::filesystem::weakly_canonical(given, error)}) {
      if (path.has_relative_path()) prefixes.push_back((path / "").string());
    }
  }
  std::sort(prefixes.begin(), prefixes.end(),
            [](const std::string& a, const std::string& b) { return a.size() > b.size(); });
  return prefixes;
}

bool starts_path(std::string_view before, std::string_view text) {
  if (text.starts_with("//")) return false;  // A URL or a comment.
  return before.empty() || path_delimiters.find(before.back()) != std::string_view::npos ||
         before.ends_with("-I") || before.ends_with("-L");
}

std::string portable_name(std::string_view path) {
  constexpr std::string_view include = "/include/";
  const std::size_t at = path.rfind(include);
  const bool installed = path.starts_with("/usr/") || contains(path, "/targets/") ||
                         contains(path, "/bin/../") || contains(path, "/include/c++/");
  if (at != std::string_view::npos && installed) {
    return "$include/" + std::string(path.substr(at + include.size()));
  }
  return std::string(base_name(path.ends_with('/') ? path.substr(0, path.size() - 1) : path));
}

}  // namespace

std::string strip_paths(std::string_view text, std::span<const std::filesystem::path> roots) {
  const std::vector<std::string> prefixes = root_prefixes(roots);
  std::string result;
  for (std::size_t at = 0; (at = text.find('/')) != std::string_view::npos;) {
    result += text.substr(0, at);
    text.remove_prefix(at);
    const std::string_view path = text.substr(0, text.find_first_of(path_delimiters));
    const auto root = std::find_if(prefixes.begin(), prefixes.end(),
                                   [&](const std::string& p) { return text.starts_with(p); });
    if (!starts_path(result, text)) {
      result += path;
      text.remove_prefix(path.size());
    } else if (root != prefixes.end()) {
      text.remove_prefix(root->size());
      while (text.starts_with('/')) text.remove_prefix(1);
    } else {
      // One slash alone is more likely a division or an XML end tag.
      result += path.rfind('/') > 0 ? portable_name(path) : std::string(path);
      text.remove_prefix(path.size());
    }
  }
  return result += text;
}

void make_portable(Run& run, std::span<const std::filesystem::path> roots) {
  if (!trim(run.log).empty()) {
    Run stripped = read_log(strip_paths(run.log, roots));
    run.log = std::move(stripped.log);
    run.findings = std::move(stripped.findings);
    run.unsupported = std::move(stripped.unsupported);
  }
  run.program_output = strip_paths(run.program_output, roots);
  for (auto* const texts : {&run.provenance.command, &run.notices, &run.remarks, &run.partial}) {
    for (std::string& text : *texts) text = strip_paths(text, roots);
  }
}

void make_portable(recording::Recording& recording, std::span<const std::filesystem::path> roots,
                   const std::string& harness) {
  std::map<std::string, std::string> stripped;
  const auto strip = [&](std::string& path) {
    const auto [known, is_new] = stripped.try_emplace(path);
    if (is_new) known->second = strip_paths(path, roots);
    path = known->second;
  };
  const FrameJudge judge{.harness = harness};
  for (recording::File& file : recording.files) {
    strip(file.name);
    file.is_own = file.is_own && judge.role({.file = file.name}) == FrameRole::user;
  }
  for (recording::Object& object : recording.objects) {
    for (Frame& frame : object.memory.allocated) strip(frame.file);
    for (Frame& frame : object.memory.released) strip(frame.file);
  }
}

}  // namespace casebook::evidence
