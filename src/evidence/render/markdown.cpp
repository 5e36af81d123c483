#include <fmt/format.h>

#include <algorithm>

#include "evidence/render/exports.hpp"
#include "evidence/render/page_writer.hpp"
#include "evidence/render/text_art.hpp"
#include "evidence/render/timeline_art.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::string markdown_text(std::string_view text) {
  text = trim(text);
  // At the start of a line these would open a list or underline a heading.
  const std::size_t lead = text.find_first_not_of("0123456789");
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view c = text.substr(at, 1);
    if (c == "<" || c == ">" || c == "&") {
      escaped += c == "<" ? "&lt;" : c == ">" ? "&gt;" : "&amp;";
      continue;
    }
    const bool opens_list = at == lead && contains(at == 0 ? "-+=" : ".)", c);
    if (contains("\\`*_[]|~#$", c) || opens_list) escaped += '\\';
    escaped += c == "\n" ? " " : c;
  }
  return escaped;
}

class MarkdownWriter final : public PageWriter {
 public:
  std::string text() && { return std::move(text_); }

  void cover(const Booklet& booklet) {
    text_ = fmt::format("# {}\n", markdown_text(booklet.title));
    paragraph(booklet.byline, Tone::normal);
    for (const std::string& text : booklet.warnings) warning(text);
  }

  void title(int, std::string_view name, std::string_view aside) override {
    chunk(fmt::format("## {}{}", markdown_text(name),
                      aside.empty() ? "" : fmt::format(" ({})", markdown_text(aside))));
  }

  void headline(std::string_view text) override { chunk("**" + markdown_text(text) + "**"); }
  void heading(std::string_view text) override { chunk("### " + markdown_text(text)); }

  void paragraph(std::string_view text, Tone) override { chunk(markdown_text(text)); }
  void warning(std::string_view text) override { chunk("> **Warning:** " + markdown_text(text)); }

  void bullets(std::span<const std::string> items) override {
    text_ += '\n';
    for (const std::string& item : items) text_ += "- " + markdown_text(item) + '\n';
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
    paragraph(view.name + (view.caption.empty() ? "" : " (" + view.caption + ")"), Tone::normal);
    std::vector<std::string> lines;
    for (const SourceRow& row : rows) {
      if (row.fold != nullptr) {
        lines.push_back("        // " + row.fold->label);
        continue;
      }
      const SourceLine& shown = row.lines.front();
      lines.push_back(fmt::format("{}{:>5}  {}{}", row.mark ? '>' : ' ', shown.label,
                                  plain_text(shown.code),
                                  row.mark ? "  // <- " + row.mark_labels : ""));
      for (const std::string& note : marked.notes_of(shown)) {
        for (const std::string& part : wrap_text(note, 84)) lines.push_back("        // " + part);
      }
    }
    fenced("cuda", lines);
  }

  void stack(const Stack& stack) override {
    heading(stack.title);
    listing(stack_lines(stack));
  }

  void step(const StepView& step) override {
    const std::string lead = step.mark.label + ". ";
    const std::string& place = step.mark.place.text;
    chunk(fmt::format("{}{}{}{}", lead, place.empty() ? "" : markdown_text(place) + ": ",
                      markdown_text(step.text),
                      step.badge.empty() ? "" : " **(" + markdown_text(step.badge) + ")**"));
    for (const ValueView& value : step.values) {
      text_ += std::string(lead.size(), ' ') + "- " + markdown_text(value_line(value)) + '\n';
    }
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
    paragraph(diff_caption(diff), Tone::normal);
    patch(unified(diff));
  }

  void patch(std::span<const DiffLine> lines) override { fenced("diff", patch_art(lines)); }

 private:
  void chunk(std::string_view text) { text_ += fmt::format("\n{}\n", text); }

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
};

}  // namespace

std::string render_markdown(const Booklet& booklet) {
  MarkdownWriter writer;
  writer.cover(booklet);
  for (const ComposedPage& page : booklet.pages) write_page(page, booklet.sources, writer);
  return std::move(writer).text();
}

}  // namespace casebook::evidence
