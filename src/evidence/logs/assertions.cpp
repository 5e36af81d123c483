#include "evidence/logs/assertions.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <utility>

#include "evidence/logs/readers.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::string_view assertion_word = "Assertion";

/// `:30:` in a line.
struct LineNumberAt {
  std::size_t begin = 0;
  std::size_t end = 0;
  int line = 0;
};

/// The last, since a timestamp before it looks the same.
std::optional<LineNumberAt> find_line_number(std::string_view text) {
  std::optional<LineNumberAt> found;
  const char* const last = text.data() + text.size();
  for (std::size_t at = 0; (at = text.find(':', at)) != std::string_view::npos; ++at) {
    int line = 0;
    const auto [end, error] = std::from_chars(text.data() + at + 1, last, line);
    if (error != std::errc{} || line < 0 || end == last || *end != ':') continue;
    if (end + 1 == last || end[1] == ' ') found = {at, std::size_t(end + 1 - text.data()), line};
  }
  return found;
}

bool starts_with_drive(std::string_view text) {
  return text.size() > 2 && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
         text[1] == ':' && (text[2] == '\\' || text[2] == '/');
}

/// The path that ends the text, after whatever a launcher or a progress bar put before it.
std::string_view path_at_end(std::string_view text) {
  constexpr std::string_view separators = " \t]>:|`\"";
  const std::string_view last_word = text.substr(text.find_last_of(separators) + 1);
  // Only a path that shows where it starts can be known to hold spaces.
  if (last_word.find_first_of("/\\") == std::string_view::npos) return last_word;
  for (std::size_t at = text.size() - last_word.size() + 1; at-- > 0;) {
    const std::string_view rest = text.substr(at);
    if (at > 0 && separators.find(text[at - 1]) == std::string_view::npos) continue;
    if (at >= 2 && starts_with_drive(text.substr(at - 2))) return text.substr(at - 2);
    if ((rest.starts_with('/') && !rest.starts_with("/ ")) || rest.starts_with("./") ||
        rest.starts_with("../") || rest.starts_with("..\\") || rest.starts_with("~/")) {
      return rest;
    }
    if (at == 0 || text[at - 1] != ' ' || rest.starts_with("- ")) break;
  }
  return last_word;
}

/// From `FILE:LINE: FUNC: `, where Windows leaves out the function.
Frame assertion_frame(std::string_view text) {
  Frame frame;
  if (const auto number = find_line_number(text)) {
    if (number->line > 0) {
      frame = {.file = std::string(path_at_end(text.substr(0, number->begin))),
               .line = number->line};
    }
    text = trim(text.substr(number->end));
    if (text.ends_with(':')) text.remove_suffix(1);
    if (text != "(null)" && text != "unknown") frame.function = text;
  }
  return frame;
}

bool take_labelled_triple(Scanner& scanner, std::string_view label, std::optional<Index3>& index) {
  scanner.take(" ");
  if (!scanner.take(label)) return false;
  scanner.take(" ");
  index = scanner.triple();
  return index.has_value();
}

std::optional<Finding> parse_assertion(std::string_view line, const std::vector<Finding>& earlier) {
  // A function's name may hold `block::`.
  const std::size_t at = std::min(line.find("block: ["), line.find("block:["));
  if (at == std::string_view::npos) return std::nullopt;
  Finding finding{.kind = Kind::assertion};
  Scanner scanner(line.substr(at));
  if (!take_labelled_triple(scanner, "block:", finding.block) || !scanner.take(",") ||
      !take_labelled_triple(scanner, "thread:", finding.thread)) {
    return std::nullopt;
  }
  std::string_view title = trim(scanner.rest());
  if (!title.starts_with(assertion_word)) return std::nullopt;
  constexpr std::string_view ending = " failed";
  if (const std::size_t end = title.rfind(ending); end != std::string_view::npos) {
    title = title.substr(0, end + ending.size());
  }
  finding.site = share_site(
      {.title = std::string(title), .device_frames = {assertion_frame(line.substr(0, at))}},
      earlier);
  return finding;
}

/// A line that a console or a mail broke, with the lines of `rest` that end it; else empty.
std::string rejoined(std::string_view line, std::string_view& rest) {
  constexpr int most_breaks = 8;
  std::string whole(line);
  std::string_view ahead = rest;
  for (int count = 0; count < most_breaks && !ahead.empty(); ++count) {
    const std::string_view next = take_line(ahead);
    if (find_line_number(next)) break;
    whole += next;
    if (trim(whole).ends_with("failed.")) {
      rest = ahead;
      return whole;
    }
  }
  return "";
}

Site with_assertion(Site site, const Site& printed) {
  site.details.insert(site.details.begin(), printed.title);
  const auto has_line = [](const Frame& frame) { return frame.line > 0; };
  if (std::ranges::none_of(site.device_frames, has_line) && has_line(printed.device_frames[0])) {
    // The first frame is the tool's own `at`, also where that is missing.
    if (site.device_frames.empty()) site.device_frames.emplace_back();
    const auto caller = std::find_if(site.device_frames.begin() + 1, site.device_frames.end(),
                                     [](const Frame& f) { return !f.function.starts_with("__"); });
    site.device_frames.insert(caller, printed.device_frames[0]);
  }
  return site;
}

}  // namespace

std::vector<Finding> read_assertions(std::string_view output) {
  std::vector<Finding> findings;
  if (!contains(output, "thread:")) return findings;
  while (!output.empty()) {
    const std::string_view line = take_line(output);
    std::optional<Finding> finding;
    if (!contains(line, " failed") && find_line_number(line)) {
      std::string_view rest = output;
      finding = parse_assertion(rejoined(line, rest), findings);
      if (finding) output = rest;
    }
    if (!finding) finding = parse_assertion(line, findings);
    if (finding) findings.push_back(std::move(*finding));
  }
  return findings;
}

void explain_assertions(Run& run) {
  const auto is_unexplained = [](const Finding& finding) {
    const Site& site = *finding.site;
    return finding.kind == Kind::assertion && !site.title.starts_with(assertion_word) &&
           (site.details.empty() || !site.details[0].starts_with(assertion_word));
  };
  if (run.backend != Backend::gpu || std::ranges::none_of(run.findings, is_unexplained)) return;
  using SharedSite = std::shared_ptr<const Site>;
  std::map<std::pair<std::optional<Index3>, std::optional<Index3>>, SharedSite> by_thread;
  for (const Finding& printed : read_assertions(run.program_output)) {
    by_thread.try_emplace({printed.block, printed.thread}, printed.site);
  }
  std::map<std::pair<SharedSite, SharedSite>, SharedSite> explained;  // A flood repeats its sites.
  for (Finding& finding : run.findings) {
    const auto printed = by_thread.find({finding.block, finding.thread});
    if (printed == by_thread.end() || !is_unexplained(finding)) continue;
    SharedSite& site = explained[{finding.site, printed->second}];
    if (!site) site = std::make_shared<const Site>(with_assertion(*finding.site, *printed->second));
    finding.site = site;
  }
}

}  // namespace casebook::evidence
