#include "evidence/logs/read_log.hpp"

#include <fmt/format.h>

#include "evidence/logs/cleanup.hpp"
#include "evidence/logs/driver_messages.hpp"
#include "evidence/logs/line_splitter.hpp"
#include "evidence/logs/readers.hpp"
#include "evidence/simulator_log.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// An archive holds a log's lines as they are, among other files' lines.
void refuse_archive(std::string_view bytes) {
  constexpr std::size_t tar_magic_at = 257;
  const bool is_tar = bytes.substr(std::min(tar_magic_at, bytes.size())).starts_with("ustar");
  if (!is_tar && !bytes.starts_with("PK\3\4")) return;
  throw InputError(fmt::format("it is a {} archive: unpack it, and give the log or the pack in it",
                               is_tar ? "tar" : "zip"));
}

/// Such lines would be read with their quotes and escapes, and so give false findings.
void refuse_json_strings(std::string_view text) {
  const std::size_t marker = text.find(short_marker);
  if (marker == std::string_view::npos) return;
  text.remove_prefix(text.rfind('\n', marker) + 1);
  std::string_view line = trim(take_line(text));
  if (line.ends_with(',')) line.remove_suffix(1);
  if (!line.starts_with('"') && !line.starts_with("{\"")) return;
  if (!line.ends_with('"') && !line.ends_with('}') && !line.ends_with(']')) return;
  throw InputError(
      "its lines are inside JSON strings, as in a notebook or a container's log. Save them as "
      "plain "
      "text first: `jq -j '.cells[].outputs[]?.text[]?' NOTEBOOK`, or `jq -j .log FILE` for "
      "Docker");
}

}  // namespace

void check_line_length(std::string_view line, std::size_t number) {
  if (line.size() <= max_line_bytes) return;
  throw InputError(fmt::format("line {} is longer than the limit of {} MiB for a line of a log",
                               number, max_line_bytes >> 20));
}

std::shared_ptr<const Site> share_site(Site site, const std::vector<Finding>& earlier) {
  if (!earlier.empty() && *earlier.back().site == site) return earlier.back().site;
  return std::make_shared<const Site>(std::move(site));
}

Run read_log(std::string bytes) {
  refuse_archive(bytes);
  std::string text = decode_log(std::move(bytes));
  if (trim(text).empty()) throw InputError("no sanitizer output in it: it is empty");
  // A program under the sanitizer may print anything, so the format that shows first wins.
  const std::string_view start = std::string_view(text).substr(0, 1 << 16);
  const std::size_t sanitizer =
      std::min(start.find("COMPUTE-SANITIZER"), start.find("CUDA-MEMCHECK"));
  Run run;
  if (start.find(fmt::format("{{\"{}\"", simulator_log::record_key)) < sanitizer) {
    run = read_simulator_log(text);
  } else if (start.find("<ComputeSanitizerOutput") < sanitizer) {
    run = read_xml_log(text);
  } else {
    refuse_json_strings(text);
    const std::optional<std::string> cleaned = clean_log(text);
    run = read_text_log(cleaned ? *cleaned : text);
  }
  join_driver_messages(run.findings);
  run.log = std::move(text);
  return run;
}

Run read_log_file(const std::filesystem::path& path) {
  const bool piped = path == "-";
  std::string bytes = piped ? read_standard_input(max_log_bytes) : read_file(path, max_log_bytes);
  try {
    return read_log(std::move(bytes));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", piped ? "standard input" : path.string(), error.what()));
  }
}

}  // namespace casebook::evidence
