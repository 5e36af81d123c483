#include "evidence/render/plain_text.hpp"

#include <fmt/format.h>

#include <utility>

#include "evidence/render/page_writer.hpp"
#include "evidence/render/text_art.hpp"
#include "evidence/render/timeline_art.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

class PlainTextWriter final : public PageWriter {
 public:
  std::string text() && { return std::move(text_); }

  void title(int, std::string_view, std::string_view) override {}
  void raw_log(const block::RawLog&) override {}
  void source(const block::Source&, const SourceView&, std::span<const SourceRow>) override {}
  void missing_source(std::string_view) override {}

  void headline(std::string_view text) override { paragraph(text, Tone::normal); }
  void warning(std::string_view text) override { headline(fmt::format("warning: {}", text)); }

  void heading(std::string_view text) override {
    headline(text);
    under_heading_ = true;
  }

  void paragraph(std::string_view text, Tone) override {
    gap();
    line(text);
  }

  void prose(std::span<const markdown::Block> parts) override {
    bool in_list = false;
    for (const markdown::Block& part : parts) {
      const bool is_item = part.kind == markdown::Block::Kind::item;
      if (!std::exchange(in_list, is_item) || !is_item) gap();
      if (is_item) text_ += item_lead(part);
      for (const std::string_view text : split_lines(part.text)) line(text);
    }
  }

  void bullets(std::span<const std::string> items) override {
    gap();
    for (const std::string& item : items) line("- " + item);
  }

  void cards(std::span<const Card> cards) override {
    gap();
    for (const Card& card : cards) {
      line(card.label + " = " + card.value + (card.detail.empty() ? "" : " (" + card.detail + ")"));
    }
  }

  void listing(std::span<const std::string> lines) override {
    gap();
    for (const std::string& text : lines) line(text);
  }

  void stack(const Stack& stack) override {
    heading(stack.title);
    listing(stack_lines(stack));
  }

  void step(const StepView& step) override {
    headline(fmt::format("{}. {}: {}{}", step.mark.label, step.mark.place.text, step.text,
                         step.badge.empty() ? "" : " [" + step.badge + "]"));
    for (const ValueView& value : step.values) line("   " + value_line(value));
    if (!step.aside.empty()) line("   " + step.aside);
  }

  void address_picture(const AddressPicture& picture) override {
    listing(address_art(picture));
    line(picture.caption);
  }

  void timeline(const TimelinePicture& picture) override { listing(timeline_art(picture)); }

  void cell_map(const CellMap& map) override {
    heading(cell_caption(map));
    listing(cell_art(map));
  }

  void diff(const Diff& diff) override {
    headline(diff_caption(diff));
    text_ += newer_text(diff);
  }

  void patch(std::span<const DiffLine> lines) override { listing(patch_art(lines)); }

 private:
  void line(std::string_view text) { text_.append(text) += '\n'; }

  void gap() {
    if (!std::exchange(under_heading_, false) && !text_.empty()) text_ += '\n';
  }

  std::string text_;
  bool under_heading_ = false;
};

}  // namespace

std::string render_plain_text(const ComposedPage& page) {
  PlainTextWriter writer;
  write_page(page, {}, writer);
  return std::move(writer).text();
}

}  // namespace casebook::evidence
