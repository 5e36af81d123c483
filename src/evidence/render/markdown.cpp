#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "evidence/render/exports.hpp"
#include "evidence/render/page_writer.hpp"
#include "evidence/render/text_art.hpp"
#include "evidence/render/timeline_art.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::string markdown_escaped(std::string_view text, bool starts_line) {
  // At the start of a line these would open a list or underline a heading.
  const std::size_t lead = starts_line ? text.find_first_not_of("0123456789") : text.npos;
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view c = text.substr(at, 1);
    if (c == "<" || c == ">" || c == "&") {
      escaped += c == "<" ? "&lt;" : c == ">" ? "&gt;" : "&amp;";
      continue;
    }
    const bool opens_list = at == lead && contains(at == 0 ? "-+=" : ".)", c);
    if (contains("\\`*_[]|~#$", c) || opens_list) escaped += '\\';
    escaped += c == "\n" ? "<br>" : c;
  }
  return escaped;
}

std::string markdown_text(std::string_view text) { return markdown_escaped(trim(text), true); }

/// With its `code` and *emphasis*. All else stays text, as in the viewer.
std::string markdown_prose(std::string_view text) {
  std::string written;
  for (const markdown::Span& span : markdown::read_spans(trim(text))) {
    if (span.kind == markdown::Span::Kind::code) {
      // Two backticks in a row would not close the one and open the next.
      if (written.ends_with('`')) written += "<!---->";
      std::string code(span.written);
      std::ranges::replace(code, '\n', ' ');
      written += code;
    } else if (span.kind == markdown::Span::Kind::emphasis) {
      written += span.written;
    } else {
      written += markdown_escaped(span.written, written.empty());
    }
  }
  return written;
}

class MarkdownWriter final : public PageWriter {
 public:
  std::string text() && { return std::move(text_); }

  void cover(const Booklet& booklet) {
    text_ = fmt::format("# {}\n", markdown_text(booklet.title));
    paragraph(booklet.byline, Tone::normal);
    for (const std::string& text : booklet.warnings) warning(text);
    if (!booklet.conclusion.empty()) chunk("## Conclusion");
    for (const ConclusionPart& part : booklet.conclusion) {
      chunk(trim(fmt::format("**{}:** {}", part.label, markdown_text(part.statement))));
      prose(part.prose);
      if (!part.change.empty()) patch(part.change);
    }
  }

  void title(int, std::string_view name, std::string_view aside) override {
    chunk(fmt::format("## {}{}", markdown_text(name),
                      aside.empty() ? "" : fmt::format(" ({})", markdown_text(aside))));
  }

  void headline(std::string_view text) override { chunk("**" + markdown_text(text) + "**"); }
  void heading(std::string_view text) override { chunk("### " + markdown_text(text)); }

  void paragraph(std::string_view text, Tone) override { chunk(markdown_prose(text)); }

  void prose(std::span<const markdown::Block> parts) override {
    using Part = markdown::Block::Kind;
    for (const markdown::Block& part : parts) {
      if (part.kind == Part::code) {
        const std::vector<std::string_view> lines = split_lines(part.text);
        const bool is_word =
            part.marker.find_first_not_of("abcdefghijklmnopqrstuvwxyz+") == std::string::npos;
        fenced(is_word ? part.marker : "", std::vector<std::string>(lines.begin(), lines.end()));
      } else if (part.kind == Part::paragraph) {
        paragraph(part.text, Tone::normal);
      } else {
        if (&part == parts.data() || (&part - 1)->kind != Part::item) add_lines("\n");
        add_lines(item_lead(part) + markdown_prose(part.text));
      }
    }
  }

  void warning(std::string_view text) override { chunk("> **Warning:** " + markdown_text(text)); }

  void bullets(std::span<const std::string> items) override {
    text_ += '\n';
    for (const std::string& item : items) text_ += "- " + markdown_prose(item) + '\n';
  }

  void cards(std::span<const Card> cards) override {
    if (cards.empty()) return;
    chunk("| | |\n|---|---|");
    for (const Card& card : cards) {
      text_ += fmt::format("| {} | {}{} |\n", markdown_text(card.label), markdown_text(card.value),
                           card.detail.empty() ? "" : " (" + markdown_text(card.detail) + ")");
    }
  }

  void listing(std::span<const std::string> lines) override { fenced("text", lines); }

  // A review comment has a size limit, and a log would use it up.
  void raw_log(const block::RawLog&) override {}

  void source(const block::Source& marked, const SourceView& view,
              std::span<const SourceRow> rows) override {
    chunk(markdown_text(view.name + (view.caption.empty() ? "" : " (" + view.caption + ")")));
    source_lines(marked, rows);
  }

  void step_beside(const StepView& told, const block::Source& marked, const SourceView&,
                   std::span<const SourceRow> rows) override {
    step(told);
    indent_.assign(told.mark.label.size() + 2, ' ');
    source_lines(marked, rows);
    indent_.clear();
  }

  void stack(const Stack& stack) override {
    heading(stack.title);
    listing(stack_lines(stack));
  }

  void step(const StepView& step) override {
    const std::string lead = step.mark.label + ". ";
    const std::string& place = step.mark.place.text;
    const std::vector<markdown::Block> parts = short_prose(step.text);
    const bool opens_in_words = !parts.empty() && parts[0].kind == markdown::Block::Kind::paragraph;
    chunk(fmt::format("{}{}{}{}{}", lead, place.empty() ? "" : markdown_text(place) + ": ",
                      opens_in_words ? markdown_prose(parts[0].text) : "",
                      step.badge.empty() ? "" : " **(" + markdown_text(step.badge) + ")**",
                      step.aside.empty() ? "" : " *(" + markdown_text(step.aside) + ")*"));
    indent_.assign(lead.size(), ' ');
    prose(std::span(parts).subspan(opens_in_words ? 1 : 0));
    for (const ValueView& value : step.values) add_lines("- " + markdown_text(value_line(value)));
    indent_.clear();
  }

  void address_picture(const AddressPicture& picture) override {
    paragraph(picture.caption, Tone::quiet);
    listing(address_art(picture));
  }

  void timeline(const TimelinePicture& picture) override { listing(timeline_art(picture)); }

  void cell_map(const CellMap& map) override {
    paragraph(cell_caption(map), Tone::quiet);
    listing(cell_art(map));
  }

  void diff(const Diff& diff) override {
    chunk(markdown_text(diff_caption(diff)));
    patch(unified(diff));
  }

  void patch(std::span<const DiffLine> lines) override { fenced("diff", patch_art(lines)); }

  bool cuts_long_diffs() const override { return true; }

 private:
  void chunk(std::string_view text) { add_lines(fmt::format("\n{}\n", text)); }

  void add_lines(std::string_view text) {
    for (const std::string_view line : split_lines(text)) {
      text_.append(line.empty() ? "" : indent_).append(line) += '\n';
    }
  }

  /// Within a fence a note would lose its code and its lists, so the fence ends above it.
  void source_lines(const block::Source& marked, std::span<const SourceRow> rows) {
    std::vector<std::string> lines;
    for (const SourceRow& row : rows) {
      if (row.fold != nullptr) {
        if (!lines.empty() || !marked.reach) lines.push_back("        // " + row.fold->label);
        continue;
      }
      const SourceLine& shown = row.lines.front();
      lines.push_back(fmt::format("{}{:>5}  {}{}", row.mark ? '>' : ' ', shown.label,
                                  plain_text(shown.code),
                                  row.mark_labels.empty() ? "" : "  // <- " + row.mark_labels));
      if (marked.notes_of(shown).empty()) continue;
      fenced("cuda", std::exchange(lines, {}));
      for (const std::string& note : marked.notes_of(shown)) prose(short_prose(note));
    }
    if (!lines.empty()) fenced("cuda", lines);
  }

  /// The fence is longer than any run of backticks inside it.
  void fenced(std::string_view language, std::span<const std::string> lines) {
    std::string body;
    for (const std::string& line : lines) body += line + '\n';
    std::size_t longest = 2;
    std::size_t run = 0;
    for (const char c : body) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
    chunk(fmt::format("{0}{1}\n{2}{0}", std::string(longest + 1, '`'), language, body));
  }

  std::string text_;
  std::string indent_;  ///< within a step
};

}  // namespace

std::string render_markdown(const Booklet& booklet) {
  MarkdownWriter writer;
  writer.cover(booklet);
  for (const ComposedPage& page : booklet.pages) write_page(page, booklet.sources, writer);
  return std::move(writer).text();
}

}  // namespace casebook::evidence
