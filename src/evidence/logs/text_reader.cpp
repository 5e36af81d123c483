#include <algorithm>
#include <utility>

#include "evidence/logs/line_splitter.hpp"
#include "evidence/logs/readers.hpp"
#include "evidence/logs/record.hpp"
#include "evidence/logs/run_lines.hpp"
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

/// `...`, `[ ... frames cut ... ]`, `<snip>`
bool marks_a_cut(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("[(< "), line.size()));
  return line.starts_with("...") || line.starts_with("\u2026") || line.starts_with("snip");
}

/// Unlike a sentence that introduces a paste, or a value that the program printed.
bool could_be_a_title(std::string_view line) {
  return line.size() <= 80 && line.front() >= 'A' && line.front() <= 'Z' &&
         line.find_first_of(":=.,?!") == std::string_view::npos;
}

class TextReader {
 public:
  explicit TextReader(std::string_view text) : text_(text), splitter_(text) {}

  TextLog read() && {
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
    return {std::move(run_), recognised_};
  }

 private:
  void add(const LogLine& line) {
    if (!line.marked) {
      if (!add_unmarked(line)) add_output(line);
      return;
    }
    if (last_output_ && last_output_heads(line)) open_at_last_output();
    last_output_.reset();
    if (!line.output.empty()) run_.program_output.append(line.output) += '\n';
    OpenRecord* const open = find_open(line.prefix);
    if (line.body.empty()) {
      if (open != nullptr) open->paused = true;
    } else if (!continue_record(open, line) && !add_known(line)) {
      add_unknown(open, line);
    }
  }

  /// Whether the unmarked line before this marked one is its header, which lost its marker.
  bool last_output_heads(const LogLine& line) {
    const bool is_place = line.indented && line.body.starts_with("at ");
    if (!last_output_ || (!is_place && !is_inner_line(line.body))) return false;
    const std::string_view title = last_output_->body;
    if (parse_header(title)) return true;
    const OpenRecord* const open = find_open(line.prefix);
    return is_place && (open == nullptr || open->paused) && could_be_a_title(title);
  }

  void open_at_last_output() {
    if (!last_output_) return;
    const LogLine header = *last_output_;
    last_output_.reset();
    run_.program_output.resize(run_.program_output.size() - header.output.size() - 1);
    open_record(parse_header(header.body).value_or(Header{.title = header.body}), header);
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
    if (marks_a_cut(body)) return;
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
      open_at_last_output();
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

TextLog read_text_log(std::string_view text) { return TextReader(text).read(); }

}  // namespace casebook::evidence
