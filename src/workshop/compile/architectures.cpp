#include "workshop/compile/architectures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "evidence/file_name.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

/// The preprocessed text of the user's files, by file and line.
using OwnLines = std::map<std::pair<std::string, int>, std::string>;

constexpr const char* probe_output = "probe.out";

std::vector<int> newer_architectures(const ArchitectureProbe& probe) {
  std::vector<int> newer = probe.toolchain.architectures();
  std::erase_if(newer, [&](int number) { return number <= probe.target.architecture; });
  return newer;
}

ProcessResult run_for(const ArchitectureProbe& probe, const char* phase, int architecture) {
  const std::string variant = architecture == probe.target.architecture ? probe.target.variant : "";
  Arguments arguments = {phase, fmt::format("-arch=sm_{}{}", architecture, variant), "-o",
                         probe_output};
  append(arguments, probe.arguments);
  return probe.run_nvcc(arguments);
}

/// A build reaches the user's files by relative paths, or through a folder that they gave.
bool is_own_file(const ArchitectureProbe& probe, std::string_view file) {
  if (!file.starts_with('/')) return !file.starts_with('<') && !file.starts_with("gtest_headers");
  return std::any_of(probe.arguments.begin(), probe.arguments.end(), [&](std::string_view flag) {
    return flag.starts_with("-I/") && file.starts_with(flag.substr(2));
  });
}

/// Those lines of the user's files that may choose code by the architecture.
std::string architecture_tests(const ArchitectureProbe& probe,
                               const std::vector<std::string>& files_read) {
  std::string tests;
  for (const std::string& file : files_read) {
    if (!is_own_file(probe, file) || !is_present(probe.folder / file)) continue;
    const std::string text = read_file(probe.folder / file);
    for (const std::string_view line : split_lines(text)) {
      if (contains(line, "ifdef") || contains(line, "ifndef")) continue;
      for (const char* name :
           {"__CUDA_ARCH_", "_PTX_ARCH", "NV_PROVIDES_SM_", "NV_IS_EXACTLY_SM_"}) {
        if (contains(line, name)) tests += line;
      }
    }
  }
  return tests;
}

/// Empty if the source cannot be preprocessed for it.
OwnLines own_lines_for(const ArchitectureProbe& probe, int architecture) {
  OwnLines lines;
  if (!run_for(probe, "-E", architecture).succeeded()) return lines;
  const std::string text = read_file(probe.folder / probe_output);
  std::string file;  // Empty within a library.
  int number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (const std::size_t quote = line.find('"'); line.starts_with("# ") && quote != line.npos) {
      std::from_chars(line.begin() + 2, line.end(), number);
      file = line.substr(quote + 1, line.rfind('"') - quote - 1);
      if (!is_own_file(probe, file)) file.clear();
      continue;
    }
    if (!file.empty() && !trim(line).empty()) lines[{file, number}] += trim(line);
    ++number;
  }
  return lines;
}

/// The first line of `later` that `earlier` lacks, or has with another text.
std::optional<OwnLines::key_type> first_difference(const OwnLines& earlier, const OwnLines& later) {
  for (const auto& [place, text] : later) {
    const auto same = earlier.find(place);
    if (same == earlier.end() || same->second != text) return place;
  }
  return std::nullopt;
}

/// A build for the simulator stops before ptxas, which alone checks inline PTX.
std::string newer_inline_ptx(const ArchitectureProbe& probe,
                             const std::vector<std::string>& files_read) {
  const auto has_inline_ptx = [&](const std::string& file) {
    return is_own_file(probe, file) && is_present(probe.folder / file) &&
           contains(read_file(probe.folder / file), "asm");
  };
  if (probe.target.machine_code == probe.target.architecture ||
      std::ranges::none_of(files_read, has_inline_ptx)) {
    return "";
  }
  const std::string output = run_for(probe, "-cubin", probe.target.architecture).output;
  constexpr std::string_view mark = "requires .target ";
  const std::size_t at = output.find(mark);
  if (at == output.npos) return "";
  const std::size_t start = at + mark.size();
  return fmt::format(
      "{} has inline PTX that needs {}, and the build is for sm_{}.", probe.source_name,
      output.substr(start, output.find_first_of(" \n", start) - start), probe.target.architecture);
}

}  // namespace

void ArchitectureProbe::explain(std::vector<Diagnostic>& errors) const {
  const auto errors_gone_for = [&](int architecture) {
    const ProcessResult result = run_for(*this, "-c", architecture);
    const std::vector<Diagnostic> remaining = read_diagnostics(result.output, own_files);
    std::vector<Diagnostic*> gone;
    if (!result.succeeded() && remaining.empty()) return gone;
    for (Diagnostic& error : errors) {
      // One that only changes its words stays an error.
      const auto stays = [&](const Diagnostic& other) {
        return other.file == error.file && other.line == error.line;
      };
      if (error.needed_architecture == 0 && std::none_of(remaining.begin(), remaining.end(), stays))
        gone.push_back(&error);
    }
    return gone;
  };
  // Most errors are plain mistakes, which cost only this one try.
  const std::vector<int> newer = newer_architectures(*this);
  std::size_t unexplained = newer.empty() ? 0 : errors_gone_for(newer.back()).size();
  for (auto next = newer.begin(); next != newer.end() && unexplained > 0; ++next) {
    for (Diagnostic* error : errors_gone_for(*next)) {
      error->needed_architecture = *next;
      error->message += fmt::format(" (this needs sm_{}, and the build is for sm_{})", *next,
                                    target.architecture);
      unexplained -= std::min<std::size_t>(unexplained, 1);
    }
  }
}

std::vector<ArchitectureGap> ArchitectureProbe::gaps(
    const std::vector<std::string>& files_read) const {
  if (std::string gap = newer_inline_ptx(*this, files_read); !gap.empty())
    return {{std::move(gap)}};
  if (!target.stands_for_newer) return {};
  const std::string tests = architecture_tests(*this, files_read);
  if (tests.empty()) return {};
  std::vector<ArchitectureGap> found;
  OwnLines before = own_lines_for(*this, target.architecture);
  const std::vector<int> newer = newer_architectures(*this);
  for (const int architecture : newer) {
    const bool is_named = contains(tests, std::to_string(architecture));
    if (!is_named && architecture % 10 != 0 && architecture != newer.back()) continue;
    OwnLines lines = own_lines_for(*this, architecture);
    if (lines.empty()) continue;
    if (const auto place = first_difference(before, lines)) {
      found.push_back({fmt::format("{}:{} has code for sm_{}, which a build for sm_{} leaves out.",
                                   evidence::base_name(place->first), place->second, architecture,
                                   target.architecture),
                       architecture});
    }
    before = std::move(lines);
  }
  return found;
}

}  // namespace casebook::workshop
