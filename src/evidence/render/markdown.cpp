#include <fmt/format.h>

#include <algorithm>

#include "evidence/render/exports.hpp"
#include "evidence/render/pages.hpp"
#include "evidence/render/text_art.hpp"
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

  void title(const Walkthrough& walkthrough) {
    text_ = fmt::format("# {}\n", markdown_text(walkthrough.title));
    paragraph("Evidence from: " + walkthrough.produced_by, Tone::normal);
    for (const std::string& warning : walkthrough.warnings) paragraph(warning, Tone::warning);
  }

  void begin_page(int number, std::string_view aside) override {
    block(fmt::format("## {}{}", page_titles[number - 1],
                      aside.empty() ? "" : fmt::format(" ({})", aside)));
  }

  void headline(std::string_view text) override { block("**" + markdown_text(text) + "**"); }
  void heading(std::string_view text) override { block("### " + markdown_text(text)); }

  void paragraph(std::string_view text, Tone tone) override {
    block((tone == Tone::warning ? "> **Warning:** " : "") + markdown_text(text));
  }

  void bullets(std::span<const std::string> items) override {
    text_ += '\n';
    for (const std::string& item : items) text_ += "- " + markdown_text(item) + '\n';
  }

  void cards(std::span<const Card> cards) override {
    if (cards.empty()) return;
    block("| | |\n|---|---|");
    for (const Card& card : cards) {
      text_ += fmt::format("| {} | {}{} |\n", markdown_text(card.label), markdown_text(card.value),
                           card.detail.empty() ? "" : " (" + markdown_text(card.detail) + ")");
    }
  }

  void listing(std::span<const std::string> lines) override { fenced("text", lines); }

  // A review comment has a size limit, and a log would use it up.
  void collapsed_listing(std::string_view, std::span<const std::string>) override {}

  void source(const SourceView& view, std::span<const SourceRow> rows) override {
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
      for (const std::string& note : shown.notes) {
        for (const std::string& part : wrap_text(note, 84)) lines.push_back("        // " + part);
      }
    }
    fenced("cuda", lines);
  }

  void stack(const Stack& stack) override {
    heading(stack.title);
    std::vector<std::string> lines;
    for (const FrameView& frame : stack.frames) {
      lines.push_back((frame.is_user_frame ? "> " : "  ") + frame_line(frame));
    }
    listing(lines);
  }

  void step(const StepView& step) override {
    const std::string lead = step.mark.label + ". ";
    const std::string& place = step.mark.place.text;
    block(fmt::format("{}{}{}{}", lead, place.empty() ? "" : markdown_text(place) + ": ",
                      markdown_text(step.text),
                      step.badge.empty() ? "" : " **(" + step.badge + ")**"));
    for (const ValueView& value : step.values) {
      text_ += std::string(lead.size(), ' ') + "- " + markdown_text(value_line(value)) + '\n';
    }
  }

  void address_picture(const AddressPicture& picture) override {
    paragraph(picture.caption, Tone::quiet);
    listing(address_art(picture));
  }

  void cell_map(const CellMap& map) override {
    paragraph(fmt::format("{}: {}", map.title, map.caption), Tone::quiet);
    listing(cell_art(map));
  }

  void diff(const Diff& diff) override {
    paragraph(fmt::format("From {} to {}:", diff.left_title, diff.right_title), Tone::normal);
    patch(unified(diff));
  }

  void patch(std::span<const DiffLine> shown) override {
    std::vector<std::string> lines;
    for (const DiffLine& line : shown) {
      lines.push_back(
          line.change == Change::absent ? "@@" : change_sign(line.change) + plain_text(line.code));
    }
    fenced("diff", lines);
  }

 private:
  void block(std::string_view text) { text_ += fmt::format("\n{}\n", text); }

  /// The fence is longer than any run of backticks inside it.
  void fenced(std::string_view language, std::span<const std::string> lines) {
    std::string body;
    for (const std::string& line : lines) body += line + '\n';
    std::size_t longest = 2;
    std::size_t run = 0;
    for (const char c : body) longest = std::max(longest, run = c == '`' ? run + 1 : 0);
    block(fmt::format("{0}{1}\n{2}{0}", std::string(longest + 1, '`'), language, body));
  }

  std::string text_;
};

}  // namespace

std::string render_markdown(const Walkthrough& walkthrough) {
  MarkdownWriter writer;
  writer.title(walkthrough);
  write_pages(walkthrough, writer);
  return std::move(writer).text();
}

}  // namespace casebook::evidence
