#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "evidence/pages/blocks.hpp"

namespace casebook::evidence {

/// A page with a title and one more block, and the texts of that block. Each text is different, is
/// in capitals as a medium may set it so, and holds "<Q", which a medium must not take for markup.
struct BlockSample {
  ComposedPage page;
  std::vector<SourceView> sources;
  std::vector<std::string> texts;

  const Block& block() const { return page.blocks.back(); }
};

/// For each type of block. One that is missing here fails `Blocks.EachTypeHasASample`.
inline std::vector<BlockSample> every_block() {
  std::vector<BlockSample> samples;
  BlockSample next;
  const auto text = [&] {
    return next.texts.emplace_back("T" + std::to_string(next.texts.size()) + "<Q");
  };
  const auto code = [&] { return CodeLine{{TokenKind::plain, text()}}; };
  const auto add = [&](Block sample) {
    if (!std::holds_alternative<block::Title>(sample)) {
      next.page.blocks.emplace_back(block::Title{"Sample"});
    }
    next.page.blocks.push_back(std::move(sample));
    samples.push_back(std::exchange(next, {}));
  };

  add(block::Title{.name = text(), .headline = text(), .place_label = text()});
  add(block::Warning{text()});
  add(block::Heading{text()});
  add(block::Paragraph{text()});
  add(block::Bullets{{text(), text()}});
  add(block::Notices{{text(), text()}});
  add(block::Offers{{{text()}, {text()}}});
  add(block::Choices{{{text()}, {text()}}});
  add(block::Form{{{text(), text()}}, {{text()}}, {text()}, {{text()}}, text()});
  add(block::Cards{{{text(), text(), text()}}});
  add(block::Facts{{{text(), text(), text()}}});
  add(block::Listing{{text(), text()}});
  for (const auto look : {block::Listing::Look::whole_page, block::Listing::Look::picture,
                          block::Listing::Look::session}) {
    add(block::Listing{{text(), text()}, look});
  }
  add(block::RawLog{text(), {"its lines are a page of their own"}});
  add(block::Record{{text(), text()}, text()});
  add(block::Record{{}, text()});
  next.sources = {{text(), text(), {{"1", code(), {text()}}}}};
  add(block::Source{{{{0, 1}, MarkKind::fault, text()}}});
  add(Stack{text(), {{.function = text(), .place = {.text = text()}}, {text(), "", text()}}});
  add(AddressPicture{0.1, 0.4, 0.8, {{0.6, text()}}, text(), text(), text()});
  add(TimelinePicture{.title = text(),
                      .columns = 30,
                      .rows = 2,
                      .labels = {{{0, 0}, 8, text()}},
                      .boxes = {{{10, 0}, 9, {text(), text()}}},
                      .findings = {text()},
                      .caption = text()});
  add(block::CellMaps{{{text(), 2, 1, {1, 0}, {"a", "b"}, text()}}});
  add(block::ErrorList{{{0, true, 2, text(), text()}, {1, false, 1, text(), text()}}});
  add(block::Steps{text(),
                   {{{{.text = text()}, MarkKind::origin, "1"},
                     text(),
                     {{text(), text(), text()}},
                     text(),
                     text()},
                    {{{.text = text()}, MarkKind::step, "2"}, text()}}});
  add(block::Explanation{text(),
                         {{.text = text()},
                          {markdown::Block::Kind::item, "1. ", text()},
                          {markdown::Block::Kind::item, " - ", text()},
                          {markdown::Block::Kind::code, "", text() + '\n'}}});
  const DiffLine removed{Change::removed, 1, {{TokenKind::plain, "old"}}};
  add(block::Comparison{
      {{"", "", {Diff{text(), text(), {{removed, {Change::added, 1, code()}, true}}}}}}});
  add(block::TemptingFixes{text(), {{{text(), text(), {{Change::added, 0, code()}}}, {false}}}});
  add(block::Ruling{Tone::bad, text(), {text(), text()}});
  add(block::Problems{{{text(), text()}}});
  return samples;
}

}  // namespace casebook::evidence
