#include <fmt/format.h>

#include "evidence/render/exports.hpp"
#include "evidence/render/html_parts.hpp"
#include "evidence/render/page_writer.hpp"
#include "evidence/render/text_art.hpp"
#include "evidence/render/timeline_art.hpp"
#include "support/markdown.hpp"

namespace casebook::evidence {
namespace {

// The style sheet's classes, in the order of each enum.
constexpr std::string_view token_classes[] = {"",       "keyword", "type",    "cuda",        "",
                                              "number", "string",  "comment", "preprocessor"};
constexpr std::string_view mark_classes[] = {"fault", "related", "step", "origin"};
constexpr std::string_view tone_classes[] = {"", "dull", "lively", "caution", "good", "bad"};
constexpr std::string_view change_classes[] = {"", "removed", "added", "absent"};

template <typename Enum, std::size_t Count>
std::string_view class_of(const std::string_view (&classes)[Count], Enum value) {
  return classes[static_cast<std::size_t>(value)];
}

std::string code_html(std::string_view style, std::string_view number, const CodeLine& code,
                      std::string_view marks = "") {
  std::string tokens;
  for (const Token& token : code) {
    const std::string_view colour = class_of(token_classes, token.kind);
    tokens +=
        colour.empty() ? html_text(token.text) : element("span", colour, html_text(token.text));
  }
  return element("div", fmt::format("line {}", style),
                 element("i", "", number) + element("code", "", tokens) +
                     (marks.empty() ? "" : element("b", "", html_text(marks)))) +
         '\n';
}

std::string source_line_html(const SourceLine& line, const SourceRow& row,
                             std::span<const std::string> notes) {
  std::string html = code_html(row.mark ? class_of(mark_classes, *row.mark) : "", line.label,
                               line.code, row.mark_labels);
  for (const std::string& note : notes)
    html += element("div", "note", html_blocks(short_prose(note)));
  return html;
}

std::string diff_line_html(const DiffLine& line) {
  std::string number = line.number > 0 ? std::to_string(line.number) : "";
  // Colour alone would be lost in print.
  if (change_sign(line.change) != ' ') number.insert(number.begin(), change_sign(line.change));
  return code_html(class_of(change_classes, line.change), number, line.code);
}

std::string patch_html(std::span<const DiffLine> lines) {
  std::string html;
  for (const DiffLine& line : lines) {
    html += line.change == Change::absent ? element("div", "gap", "...") : diff_line_html(line);
  }
  return html;
}

std::string warning_html(std::string_view text) { return element("p", "warning", html_text(text)); }

std::string listing_html(std::span<const std::string> lines) {
  std::string text = "\n";  // HTML drops the first newline.
  for (const std::string& line : lines) text += html_text(line) + '\n';
  return element("pre", "", text);
}

/// What a fold hides is left out, so that the page grows with what it shows. A small file that is
/// shown whole keeps it, a click away.
std::string source_html(const block::Source& marked, const SourceView& view,
                        std::span<const SourceRow> rows) {
  constexpr std::size_t small_file = 400;
  const bool folds_open = marked.whole && view.lines.size() <= small_file;
  std::string html;
  for (const SourceRow& row : rows) {
    if (row.fold != nullptr && !folds_open) {
      html += element("div", "gap", html_text(row.fold->label));
      continue;
    }
    std::string lines;
    for (const SourceLine& line : row.lines) {
      lines += source_line_html(line, row, marked.notes_of(line));
    }
    html += row.fold == nullptr
                ? lines
                : element("details", "", element("summary", "", row.fold->label) + lines);
  }
  return html;
}

std::string step_html(const StepView& step) {
  std::string values;
  for (const ValueView& value : step.values) {
    std::string forms;
    for (const Card& form : value.forms) forms += fmt::format("{} {}\n", form.label, form.value);
    values += fmt::format(R"(<span class="{}" title="{}">{}</span>)",
                          value.true_value ? "wrong" : "", forms, html_text(value_line(value)));
  }
  return element("strong", "", step.mark.label + ". " + html_text(step.mark.place.text)) +
         (step.badge.empty() ? "" : element("span", "badge", html_text(step.badge))) +
         html_blocks(short_prose(step.text)) + element("div", "values", values) +
         (step.aside.empty() ? "" : element("p", "quiet", html_text(step.aside)));
}

std::string conclusion_html(std::span<const ConclusionPart> parts) {
  std::string html;
  for (const ConclusionPart& part : parts) {
    const std::string answer =
        (part.statement.empty() ? "" : element("p", "statement", html_text(part.statement))) +
        html_blocks(part.prose) +
        (part.change.empty() ? "" : element("div", "code", patch_html(part.change)));
    html += element("div", class_of(tone_classes, part.tone),
                    element("dt", "", html_text(part.label)) + element("dd", "", answer));
  }
  if (html.empty()) return html;
  return fmt::format("<section id=\"conclusion\"><h2>Conclusion</h2>{}</section>\n",
                     element("dl", "", html));
}

/// Writes one page. On a wide screen the source stands left of the rest; elsewhere it comes after
/// the page's lead.
class HtmlWriter final : public PageWriter {
 public:
  explicit HtmlWriter(bool is_numbered) : is_numbered_(is_numbered) {}

  std::string section(int number) const {
    return fmt::format("<section id=\"page{}\"{}>{}\n{}{}{}</section>\n", number,
                       source_.empty() ? "" : " class=\"panes\"", title_,
                       element("div", "lead", lead_), element("div", "source", source_),
                       element("div", "rest", rest_));
  }

  void title(int number, std::string_view name, std::string_view aside) override {
    title_ = element(
        "h2", "",
        fmt::format("{}{}{}", is_numbered_ ? fmt::format("{}. ", number) : "", html_text(name),
                    aside.empty() ? "" : element("span", "", html_text(aside))));
  }

  void headline(std::string_view text) override { add(element("p", "headline", html_text(text))); }
  void heading(std::string_view text) override { add(element("h3", "", html_text(text))); }

  void paragraph(std::string_view text, Tone tone) override {
    add(element("p", tone == Tone::quiet ? "quiet" : "", html_prose(text)));
  }

  void prose(std::span<const markdown::Block> parts) override { add(html_blocks(parts)); }
  void warning(std::string_view text) override { add(warning_html(text)); }

  void bullets(std::span<const std::string> items) override {
    std::string html;
    for (const std::string& item : items) html += element("li", "", html_prose(item));
    add(element("ul", "", html));
  }

  void cards(std::span<const Card> cards) override {
    std::string html;
    for (const Card& card : cards) {
      const std::string detail =
          card.detail.empty() ? "" : element("small", "", html_text(card.detail));
      html += element("div", "",
                      element("dt", "", html_text(card.label)) +
                          element("dd", "", html_text(card.value) + detail));
    }
    add(element("dl", "cards", html));
  }

  void listing(std::span<const std::string> lines) override { add(listing_html(lines)); }

  void raw_log(const block::RawLog& log) override {
    add(element("details", "raw",
                element("summary", "", html_text(log.title)) + listing_html(log.lines)));
  }

  void source(const block::Source& marked, const SourceView& view,
              std::span<const SourceRow> rows) override {
    const std::string file = element(
        "div", "file", html_text(view.name) + " " + element("small", "", html_text(view.caption)));
    const std::string html = element("div", "code", file + source_html(marked, view, rows));
    if (marked.reach) return add(html);
    source_ += html;
  }

  void stack(const Stack& stack) override {
    heading(stack.title);
    std::string html;
    for (const FrameView& frame : stack.frames) {
      html += fmt::format(R"(<li class="{}" title="{}">{}</li>)",
                          frame.is_user_frame ? "user"
                          : frame.library     ? "library"
                                              : "",
                          html_text(frame.full_function), html_text(frame_line(frame)));
    }
    add(element("ul", "frames", html));
  }

  void step(const StepView& step) override { add_step(step, ""); }

  void step_beside(const StepView& told, const block::Source& marked, const SourceView& view,
                   std::span<const SourceRow> rows) override {
    add_step(told, element("div", "code", source_html(marked, view, rows)));
  }

  void address_picture(const AddressPicture& picture) override {
    add(element("figure", "",
                address_svg(picture) + element("figcaption", "", html_text(picture.caption))));
  }

  void timeline(const TimelinePicture& picture) override {
    add(element("figure", "wide", timeline_svg(picture)));
  }

  void cell_map(const CellMap& map) override {
    add(element("figure", "",
                cell_svg(map) + element("figcaption", "", html_text(cell_caption(map)))));
  }

  // Side by side on a wide screen, and unified on a phone and in print.
  void diff(const Diff& diff) override {
    std::string sides =
        element("div", "file", html_text(diff.left_title) + " <small>before</small>") +
        element("div", "file", html_text(diff.right_title) + " <small>after</small>");
    bool in_gap = false;
    for (const DiffRow& row : diff.rows) {
      if (row.near_change) {
        sides += diff_line_html(row.left) + diff_line_html(row.right);
      } else if (!in_gap) {
        sides += element("div", "gap", "...") + element("div", "gap", "...");
      }
      in_gap = !row.near_change;
    }
    add(element("div", "code sides", sides));
    add(element(
        "div", "code",
        element("div", "file",
                html_text(diff.left_title == diff.right_title
                              ? diff.left_title
                              : fmt::format("- {}, + {}", diff.left_title, diff.right_title))) +
            patch_html(unified(diff))));
  }

  void patch(std::span<const DiffLine> lines) override {
    add(element("div", "code", patch_html(lines)));
  }

  int context_lines() const override { return 5; }
  bool cuts_long_diffs() const override { return true; }

 private:
  void add(const std::string& html) { (source_.empty() ? lead_ : rest_) += html + '\n'; }

  void add_step(const StepView& step, const std::string& code) {
    add(element("div", step.mark.kind == MarkKind::origin ? "trace origin" : "trace",
                element("div", "", step_html(step)) + code));
  }

  bool is_numbered_;
  std::string title_;
  std::string lead_;
  std::string source_;
  std::string rest_;
};

}  // namespace

std::string render_html(const Booklet& booklet) {
  std::string header = element("h1", "", html_text(booklet.title)) +
                       element("p", "quiet", html_text(booklet.byline));
  for (const std::string& warning : booklet.warnings) header += warning_html(warning);
  // A report's pages stand in another order than their numbers.
  const bool is_numbered = booklet.conclusion.empty();
  std::string links;
  std::string sections;
  for (const ComposedPage& page : booklet.pages) {
    const int number = number_of(page.page);
    links += fmt::format(R"(<a href="#page{0}">{1}{2}</a>)", number,
                         is_numbered ? fmt::format("{}. ", number) : "", title_of(page.page));
    HtmlWriter writer(is_numbered);
    write_page(page, booklet.sources, writer);
    sections += writer.section(number);
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
</head>
<body>
<header>{}</header>
<main>
{}<nav>{}</nav>
{}</main>
</body>
</html>
)",
                     html_text(booklet.title), html_style(), header,
                     conclusion_html(booklet.conclusion), links, sections);
}

}  // namespace casebook::evidence
