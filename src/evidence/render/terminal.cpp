#include "evidence/render/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "evidence/render/page_writer.hpp"
#include "evidence/render/text_art.hpp"
#include "evidence/render/timeline_art.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

Style token_style(TokenKind kind) {
  switch (kind) {
    case TokenKind::keyword:
    case TokenKind::preprocessor:
      return Style::magenta;
    case TokenKind::type:
      return Style::blue;
    case TokenKind::cuda:
      return Style::cyan;
    case TokenKind::number:
      return Style::yellow;
    case TokenKind::string:
      return Style::green;
    case TokenKind::comment:
      return Style::dim;
    case TokenKind::plain:
    case TokenKind::function:
      break;
  }
  return Style::plain;
}

class TerminalWriter : public PageWriter {
 public:
  explicit TerminalWriter(const TerminalOptions& options)
      : paint_(options.palette), width_(std::clamp<std::size_t>(options.width, 40, 100)) {}

  std::string text() && { return std::move(text_); }

  void cover(const Booklet& booklet) {
    line(paint_(Style::bold, booklet.title));
    line(paint_(Style::dim, booklet.byline));
    for (const std::string& text : booklet.warnings) warning(text);
  }

  void title(int number, std::string_view name, std::string_view aside) override {
    const std::string start = fmt::format("{}. {} ", number, name);
    const std::string end = aside.empty() ? "" : fmt::format(" {}", aside);
    gap();
    line(paint_(Style::bold, paint_(Style::cyan, start)) +
         paint_(Style::dim, std::string(width_ - start.size() - end.size(), '-')) + end);
  }

  void headline(std::string_view text) override {
    gap();
    wrapped(text, "", Style::bold);
  }

  void heading(std::string_view text) override {
    headline(text);
    under_heading_ = true;
  }

  void paragraph(std::string_view text, Tone tone) override {
    gap();
    wrapped(text, "", tone == Tone::quiet ? Style::dim : Style::plain);
  }

  void prose(std::span<const markdown::Block> parts) override {
    gap();
    indented_prose(parts, "", Style::plain);
  }

  void warning(std::string_view text) override {
    gap();
    wrapped(text, "warning: ", Style::yellow);
  }

  void bullets(std::span<const std::string> items) override {
    gap();
    for (const std::string& item : items) wrapped(item, "  - ", Style::plain);
  }

  void cards(std::span<const Card> cards) override {
    std::size_t width = 0;
    for (const Card& card : cards) width = std::max(width, text_width(card.label));
    gap();
    for (const Card& card : cards) {
      const std::string padding(width - text_width(card.label), ' ');
      line(fmt::format("  {}{}  {}{}", paint_(Style::dim, card.label), padding,
                       paint_(Style::bold, card.value),
                       card.detail.empty() ? "" : paint_(Style::dim, "  (" + card.detail + ")")));
    }
  }

  void listing(std::span<const std::string> lines) override {
    gap();
    for (const std::string& text : lines) line(text.empty() ? "" : "  " + text);
  }

  void raw_log(const block::RawLog&) override {
    paragraph("--log prints the raw log.", Tone::quiet);
  }

  void source(const block::Source& marked, const SourceView& view,
              std::span<const SourceRow> rows) override {
    gap();
    line("  " + paint_(Style::bold, view.name) +
         (view.caption.empty() ? "" : paint_(Style::dim, "  (" + view.caption + ")")));
    for (const SourceRow& row : rows) {
      if (row.fold != nullptr) {
        line(paint_(Style::dim, "        | " + row.fold->label));
        continue;
      }
      const SourceLine& shown = row.lines.front();
      const bool grave = row.mark == MarkKind::fault || row.mark == MarkKind::origin;
      const Style style = !row.mark ? Style::dim : grave ? Style::red : Style::yellow;
      line(paint_(style, fmt::format("{}{:>6} |", row.mark ? '>' : ' ', shown.label)) +
           (shown.code.empty() ? "" : " " + code(shown.code)) +
           (row.mark ? paint_(style, "  <- " + row.mark_labels) : ""));
      for (const std::string& note : marked.notes_of(shown))
        indented_prose(short_prose(note), "          note: ", Style::cyan);
    }
  }

  void stack(const Stack& stack) override {
    heading(stack.title);
    gap();
    for (const FrameView& frame : stack.frames) {
      const Style style = frame.is_user_frame ? Style::bold
                          : frame.library     ? Style::dim
                                              : Style::plain;
      line((frame.is_user_frame ? "> " : "  ") + paint_(style, frame_line(frame)));
    }
  }

  void step(const StepView& step) override {
    gap();
    const Style style = step.mark.kind == MarkKind::origin ? Style::red : Style::yellow;
    line(fmt::format("{:>3}. {}{}", step.mark.label, paint_(Style::bold, step.mark.place.text),
                     step.badge.empty() ? "" : paint_(style, "  [" + step.badge + "]")));
    indented_prose(short_prose(step.text), "     ", Style::plain);
    for (const ValueView& value : step.values) {
      line("       " + paint_(value.true_value ? style : Style::dim, value_line(value)));
    }
    wrapped(step.aside, "     ", Style::dim);
  }

  void address_picture(const AddressPicture& picture) override {
    listing(address_art(picture));
    wrapped(picture.caption, "  ", Style::dim);
  }

  void timeline(const TimelinePicture& picture) override { listing(timeline_art(picture, paint_)); }

  void cell_map(const CellMap& map) override {
    gap();
    wrapped(cell_caption(map), "  ", Style::dim);
    for (const std::string& row : cell_art(map)) line("  " + row);
  }

  void diff(const Diff& diff) override {
    gap();
    line(fmt::format("  {}  {}", paint_(Style::red, "- " + diff.left_title),
                     paint_(Style::green, "+ " + diff.right_title)));
    patch(unified(diff));
  }

  void patch(std::span<const DiffLine> lines) override {
    gap();
    for (const DiffLine& shown : lines) {
      const Style style = shown.change == Change::added     ? Style::green
                          : shown.change == Change::removed ? Style::red
                                                            : Style::dim;
      const std::string number = shown.change == Change::absent ? "..."
                                 : shown.number > 0             ? std::to_string(shown.number)
                                                                : "";
      line(paint_(style, fmt::format("{:>7} {} {}", number, change_sign(shown.change),
                                     plain_text(shown.code))));
    }
  }

 protected:
  void line(std::string_view text) { text_.append(text) += '\n'; }

  void gap() {
    if (!std::exchange(under_heading_, false) && !text_.ends_with("\n\n")) text_ += '\n';
  }

  void wrapped(std::string_view text, std::string lead, Style style) {
    for (const std::string& part : wrap_text(text, width_ - lead.size())) {
      line(paint_(style, lead + part));
      lead.assign(lead.size(), ' ');
    }
  }

  void indented_prose(std::span<const markdown::Block> parts, std::string lead, Style style) {
    using Part = markdown::Block::Kind;
    for (const markdown::Block& part : parts) {
      const markdown::Block* const before = &part == parts.data() ? nullptr : &part - 1;
      if (before != nullptr && (before->kind != Part::item || part.kind != Part::item)) line("");
      if (part.kind == Part::code) {
        for (const std::string_view text : split_lines(part.text)) {
          line(paint_(Style::cyan, lead + "    " + std::string(text)));
          lead.assign(lead.size(), ' ');
        }
      } else {
        wrapped(part.text, part.kind == Part::item ? lead + "  " + item_lead(part) : lead, style);
      }
      lead.assign(lead.size(), ' ');
    }
  }

  std::string code(const CodeLine& tokens) const {
    std::string text;
    for (const Token& token : tokens) text += paint_(token_style(token.kind), token.text);
    return text;
  }

  Palette paint_;
  std::size_t width_;
  std::string text_;
  bool under_heading_ = false;
};

/// Tighter, and with places in the form that editors and terminals make links of.
class VerdictWriter final : public TerminalWriter {
 public:
  using TerminalWriter::TerminalWriter;

  void ruling(std::string_view reason, Tone tone) override {
    const auto [word, style] = tone == Tone::good  ? std::pair{"PASS  ", Style::green}
                               : tone == Tone::bad ? std::pair{"FAIL  ", Style::red}
                                                   : std::pair{"NOT JUDGED  ", Style::yellow};
    std::string lead = paint_(style, word);
    const std::size_t indent = text_width(word);
    for (const std::string& part : wrap_text(reason, width_ - indent)) {
      line(std::exchange(lead, std::string(indent, ' ')) + paint_(Style::bold, part));
    }
  }

  void problem(const Problem& problem) override {
    under_heading_ = false;
    if (problem.place.shown_line > 0) return line("  " + problem.title + ": " + problem.detail);
    line("  " + paint_(Style::red, problem.title));
    for (const std::string_view part : split_lines(problem.detail)) {
      wrapped(trim(part), part.starts_with(' ') ? "      " : "    ", Style::plain);
    }
  }

  void source(const block::Source& marked, const SourceView& view,
              std::span<const SourceRow> rows) override {
    if (rows.front().fold != nullptr) rows = rows.subspan(1);
    if (!rows.empty() && rows.back().fold != nullptr) rows = rows.first(rows.size() - 1);
    const auto first = std::find_if(rows.begin(), rows.end(),
                                    [](const SourceRow& row) { return row.mark.has_value(); });
    if (first == rows.end()) return;
    TerminalWriter::source(marked, {view.name + ":" + first->lines.front().label}, rows);
  }

  int context_lines() const override { return 2; }
  bool shows_definitions() const override { return false; }
};

}  // namespace

std::string render_verdict(ComposedPage page, std::span<const SourceView> sources,
                           const TerminalOptions& options) {
  std::erase_if(page.blocks,
                [](const Block& part) { return std::holds_alternative<block::Title>(part); });
  VerdictWriter writer(options);
  write_page(page, sources, writer);
  return std::move(writer).text();
}

std::string render_terminal(const Booklet& booklet, const TerminalOptions& options) {
  TerminalWriter writer(options);
  writer.cover(booklet);
  for (const ComposedPage& page : booklet.pages) write_page(page, booklet.sources, writer);
  return std::move(writer).text();
}

}  // namespace casebook::evidence
