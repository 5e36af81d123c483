#include <algorithm>
#include <utility>

#include "evidence/logs/line_splitter.hpp"
#include "evidence/logs/readers.hpp"
#include "evidence/logs/record.hpp"
#include "evidence/logs/run_lines.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// Ranks print at once, so each prefix has a record of its own open.
struct OpenRecord {
  Record record;
  std::string_view prefix;
  std::size_t index = 0;  ///< of its finding
  bool marked = true;
  /// A lone `Error: ...` or `Warning: ...` is a notice, unless a place follows it.
  bool maybe_notice = false;
  bool paused = false;     ///< by a blank line, after which only a known line continues it
  bool collapsed = false;  ///< its lines lost their indentation
};

class TextReader {
 public:
  explicit TextReader(std::string_view text) : text_(text), splitter_(text) {}

  Run read() && {
    // Reserved pages cost nothing until they are used, and growing would hold two copies.
    run_.findings.reserve(text_.size() / 200);
    std::size_t number = 0;
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view line = take_line(rest);
      check_line_length(line, ++number);
      cut_short_ = rest.empty() && !text_.ends_with('\n');
      add(splitter_.split(line));
    }
    close_if([](const OpenRecord&) { return true; });
    std::erase_if(run_.findings, [](const Finding& finding) { return !finding.site; });
    if (!recognised_) {
      throw InputError(
          contains(text_.substr(0, 4096), std::string_view("\0", 1))
              ? "no sanitizer output in it: it is a binary file (unpack a compressed log first)"
              : "no sanitizer output in it: no line is from Compute Sanitizer or cuda-memcheck. To "
                "get evidence, run the program under the tools: `casebook capture -o PACK -- "
                "PROGRAM ARGS`, or `compute-sanitizer PROGRAM ARGS`");
    }
    return std::move(run_);
  }

 private:
  void add(const LogLine& line) {
    if (!line.marked) {
      if (!add_unmarked(line)) add_output(line);
      return;
    }
    if (!line.output.empty()) run_.program_output.append(line.output) += '\n';
    OpenRecord* const open = find_open(line.prefix);
    if (line.body.empty()) {
      if (open != nullptr) open->paused = true;
    } else if (!continue_record(open, line) && !add_known(line)) {
      add_unknown(open, line);
    }
  }

  bool continue_record(OpenRecord* open, const LogLine& line) {
    if (open == nullptr || !open->record.add_line(line.body)) return false;
    open->paused = false;
    open->collapsed = !line.indented;
    recognised_ = true;
    return true;
  }

  bool add_known(const LogLine& line) {
    if (const auto header = parse_header(line.body)) {
      if (!line.marked && !header->distinctive) return false;
      open_record(*header, line);
    } else if ((line.marked || !splitter_.has_markers()) &&
               run_lines_.add(line.body, line.marked)) {
      close_if([&](const OpenRecord& open) { return open.prefix == line.prefix; });
    } else {
      return false;
    }
    recognised_ = true;
    return true;
  }

  void add_unknown(OpenRecord* open, const LogLine& line) {
    const std::string_view body = line.body;
    if (body.starts_with("...") || body == "[...]" || body == "\u2026") return;
    if (cut_short_ && begins_run_line(body)) return;
    if (open != nullptr && (line.indented || (open->collapsed && !open->paused))) {
      if (!cut_short_) open->record.add_detail(body);
    } else if (is_inner_line(body) || body.starts_with("in ")) {
      recognised_ = true;  // The log starts inside a record.
    } else if (line.indented || contains(body, ":  ")) {
      run_.remarks.emplace_back(body);
    } else {
      open_record({.title = body}, line);
      open_.back().maybe_notice = body.starts_with("Error:") || body.starts_with("Warning:");
    }
  }

  /// Without a marker, only a line's own form can show that it is the tool's.
  bool add_unmarked(const LogLine& line) {
    OpenRecord* open = find_open(line.prefix);
    if (open != nullptr && open->marked) open = nullptr;
    if (line.body.empty()) return open != nullptr && !std::exchange(open->paused, true);
    if (!splitter_.has_markers() && last_output_ && line.body.starts_with("at ") &&
        is_inner_line(line.body)) {
      // So the line before was a header, of a form that is unknown or that anything might print.
      const LogLine header = *std::exchange(last_output_, std::nullopt);
      run_.program_output.resize(run_.program_output.size() - header.output.size() - 1);
      open_record(parse_header(header.body).value_or(Header{.title = header.body}), header);
      open = &open_.back();
    }
    const bool is_prose = line.body.starts_with("at ") && last_output_;
    if ((is_prose || !continue_record(open, line)) && !add_known(line)) return false;
    last_output_.reset();
    return true;
  }

  void add_output(const LogLine& line) {
    last_output_.reset();
    if (line.body.starts_with("```")) return;
    run_.program_output.append(line.output) += '\n';
    if (!line.body.empty()) last_output_ = line;
  }

  OpenRecord* find_open(std::string_view prefix) {
    const auto same = std::find_if(open_.rbegin(), open_.rend(),
                                   [&](const OpenRecord& open) { return open.prefix == prefix; });
    if (same != open_.rend()) return &*same;
    return open_.empty() ? nullptr : &open_.back();  // A timestamp differs from line to line.
  }

  void open_record(const Header& header, const LogLine& line) {
    constexpr std::size_t most_open = 64;
    const std::size_t count = run_.findings.size();
    close_if([&](const OpenRecord& open) {
      return open.prefix == line.prefix || open.paused || open.index + most_open < count;
    });
    open_.push_back(
        {.record = Record(header), .prefix = line.prefix, .index = count, .marked = line.marked});
    run_.findings.emplace_back();
    if (run_.tool == Tool::unknown) run_.tool = header.tool;
    if (header.finding.kind != Kind::other) run_lines_.add_record();
  }

  template <typename Predicate>
  void close_if(Predicate closes) {
    std::erase_if(open_, [&](const OpenRecord& open) {
      if (!closes(open)) return false;
      Finding finding = open.record.finish(sites_);
      if (open.maybe_notice && !open.record.has_place()) {
        run_.notices.push_back(finding.site->title);
      } else {
        run_.findings[open.index] = std::move(finding);
      }
      return true;
    });
  }

  std::string_view text_;
  LineSplitter splitter_;
  Run run_;
  RunLines run_lines_{run_};
  SiteCache sites_;
  std::vector<OpenRecord> open_;
  std::optional<LogLine> last_output_;  ///< if the line before was the program's
  bool recognised_ = false;
  bool cut_short_ = false;  ///< this line is the last, and lacks its end
};

}  // namespace

Run read_text_log(std::string_view text) { return TextReader(text).read(); }

}  // namespace casebook::evidence
