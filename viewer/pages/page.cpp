#include "viewer/pages/page.hpp"

#include <variant>

#include "viewer/pages/looks.hpp"
#include "viewer/widgets/cards.hpp"
#include "viewer/widgets/error_parts.hpp"
#include "viewer/widgets/listings.hpp"
#include "viewer/widgets/panels.hpp"
#include "viewer/widgets/pictures.hpp"
#include "viewer/widgets/timeline.hpp"

namespace casebook::viewer {
namespace {

namespace block = evidence::block;

/// Has a call for each type of block.
class BlockDrawer {
 public:
  BlockDrawer(Column& column, const evidence::ComposedPage& page, const Navigation& navigation,
              const evidence::Manuscript* editable)
      : column_(column),
        colors_(column.ui.colors),
        page_(page),
        navigation_(navigation),
        editable_(editable),
        middle_(std::round((column.left + column.right) / 2)),
        margin_(spans_both_panes(page) ? column.px(wide_page_margin) : 0) {
    column_.left += margin_;
    column_.right -= margin_;
  }

  void draw(const evidence::Block& next) {
    std::visit(*this, next);
    if (!std::holds_alternative<block::Source>(next)) previous_ = &next;
  }

  void operator()(const block::Title& title) {
    // There the two files' names are the heading, and the tab names the page.
    if (spans_both_panes(page_) && title.headline.empty()) return;
    if (spans_both_panes(page_)) column_.gap(16);
    if (title.locked) gate_lock(column_);
    // Selecting another error changes all of the page, but another step only that step.
    if (navigation_.page_scroll.to_selection && page_.find<block::Steps>() == nullptr) {
      bring_into_view(column_, column_.take(0));
    }
    std::vector<Button> more;
    if (const auto* log = page_.find<block::RawLog>()) {
      more.push_back({log->title, {Action::toggle_raw_log}, Button::Look::quiet});
    }
    page_title(column_, title, more);
  }

  void operator()(const block::RawLog&) {}  // a button beside the title
  void operator()(const block::Source&) {}  // the other pane
  void operator()(const block::Warning& text) { warning(column_, text.text); }
  void operator()(const block::Heading& text) { heading(text.text); }
  void operator()(const block::ErrorList& list) {
    error_list(spaced(8), list.rows, color_of(list.tone, colors_));
  }

  void operator()(const block::Paragraph& text) {
    const bool quiet = text.tone == evidence::Tone::quiet;
    paragraph(spaced(follows<block::Paragraph>() ? 8 : 16), text.text,
              {Font::body, quiet ? colors_.muted : color_of(text.tone, colors_), Markup::prose});
  }

  void operator()(const block::Bullets& list) {
    bullets(spaced(8), list.items, color_of(list.tone, colors_));
  }

  void operator()(const block::Notices& notices) {
    spaced(8);
    for (const std::string& notice : notices.items) warning(column_, notice);
  }

  void operator()(const block::Offers& row) { button_row(spaced(16), buttons_for(row.offers)); }
  void operator()(const block::Choices& choices) { choice_strips(spaced(8), choices.offers); }
  void operator()(const block::Form& form) { trial_form(spaced(8), form, navigation_); }
  void operator()(const block::Cards& values) { cards(spaced(8), values.cards); }
  void operator()(const block::Facts& table) { fact_table(spaced(16), table.facts); }
  void operator()(const block::Record& record) { error_record(spaced(8), record); }
  void operator()(const evidence::AddressPicture& picture) { address_panel(spaced(8), picture); }
  void operator()(const evidence::TimelinePicture& picture) {
    heading(picture.title);
    timeline_panel(column_, picture);
  }
  void operator()(const block::CellMaps& cells) { cell_panel(spaced(8), cells.maps); }

  void operator()(const block::Listing& listing) {
    using Look = block::Listing::Look;
    if (listing.look == Look::output) return text_block(spaced(14), listing.lines);
    if (listing.look == Look::picture) {
      ascii_picture(spaced(14), listing.lines);
      return column_.gap(8);
    }
    if (listing.look == Look::session) return session_block(spaced(10), listing.lines);
    column_.gap(4);
    for (const std::string& line : listing.lines) {
      paragraph(column_, line, {Font::code_small, colors_.muted, Markup::numbers});
    }
  }

  void operator()(const evidence::Stack& stack) {
    heading(stack.title);
    frame_list(column_, stack.frames);
  }

  /// With room, the explanation stands beside the steps.
  void operator()(const block::Steps& steps) {
    column_.gap(-8);
    const Contents list = [&](Column& part) {
      step_list(part, steps, navigation_.page_scroll.to_selection, editable_);
    };
    if (!steps.steps.empty() && column_.width() >= column_.px(760)) {
      beside_steps_ = page_.find<block::Explanation>();
    }
    if (beside_steps_ == nullptr) return list(column_);
    side_by_side(column_, column_.width() * 0.58F, list,
                 [&](Column& part) { explanation(part, *beside_steps_); });
  }

  void operator()(const block::Explanation& text) {
    if (&text != beside_steps_) explanation(spaced(8), text);
  }

  void operator()(const block::Comparison& versions) {
    Column whole = spaced(12).within({column_.left - margin_, 0, column_.right + margin_});
    whole.y = column_.y;
    comparison(whole, versions, navigation_, middle_);
    column_.y = whole.y;
  }

  void operator()(const block::TemptingFixes& tempting) {
    tempting_fixes(spaced(22), tempting, middle_);
  }

  void operator()(const block::Ruling& ruling) {
    panel(spaced(8), tinted_style(color_of(ruling.tone, colors_)), [&](Column& inner) {
      paragraph(inner, ruling.reason, {Font::strong, 0, Markup::prose});
      for (const std::string& remark : ruling.remarks) {
        inner.gap(4);
        paragraph(inner, remark, {Font::small, colors_.muted, Markup::prose});
      }
    });
  }

  void operator()(const block::Problems& list) { problem_list(spaced(8), list.problems); }

 private:
  template <typename Type>
  bool follows() const {
    return previous_ != nullptr && std::holds_alternative<Type>(*previous_);
  }

  /// Leaves a gap, unless what came before has left its own.
  Column& spaced(float units) {
    if (!follows<block::Title>() && !follows<block::Heading>()) column_.gap(units);
    return column_;
  }

  void heading(std::string_view text) {
    if (follows<block::Title>()) column_.gap(-16);
    section(column_, text);
  }

  Column& column_;
  const Palette& colors_;
  const evidence::ComposedPage& page_;
  const Navigation& navigation_;
  const evidence::Manuscript* editable_;
  float middle_;
  float margin_;  ///< of all but the files, on a page that spans both panes
  const evidence::Block* previous_ = nullptr;
  const block::Explanation* beside_steps_ = nullptr;
};

}  // namespace

bool spans_both_panes(const evidence::ComposedPage& page) {
  return page.find<block::Comparison>() != nullptr;
}

void draw_page(Column& column, const evidence::ComposedPage& page, const Navigation& navigation,
               const evidence::Manuscript* editable) {
  BlockDrawer drawer(column, page, navigation, editable);
  for (const evidence::Block& next : page.blocks) drawer.draw(next);
  column.gap(20);
}

}  // namespace casebook::viewer
