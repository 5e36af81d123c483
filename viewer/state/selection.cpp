#include "viewer/state/selection.hpp"

#include <algorithm>

namespace casebook::viewer {
namespace {

using evidence::Mark;
using evidence::MarkKind;

std::size_t origin_index(const std::vector<evidence::StepView>& steps) {
  const auto origin = std::find_if(steps.begin(), steps.end(), [](const evidence::StepView& step) {
    return step.mark.kind == MarkKind::origin;
  });
  return origin != steps.end() ? origin - steps.begin() : 0;
}

struct PageMarks {
  std::vector<Mark> marks;
  std::size_t chief = 0;
};

PageMarks marks_of_page(const Navigation& navigation, const Content& content,
                        const evidence::Walkthrough& walkthrough) {
  const auto [item, count] = selected_item(navigation, content);
  PageMarks result;
  switch (navigation.page) {
    case Page::attempt:
      if (content.attempt) {
        for (const Problem& error : content.attempt->compiler_errors) {
          result.marks.push_back({error.place, MarkKind::fault, "error"});
        }
      }
      [[fallthrough]];
    case Page::first_error:
      if (count > 0) result.marks = walkthrough.first_error.errors[item].marks;
      break;
    case Page::context:
      result.marks = walkthrough.context.marks;
      break;
    case Page::root_cause:
      if (!walkthrough.cause) break;
      for (const auto& step : walkthrough.cause->steps) result.marks.push_back(step.mark);
      result.chief = item;
      if (count == 0 && walkthrough.cause->error) result.marks = walkthrough.cause->error->marks;
      return result;
    case Page::guide:
    case Page::fix:
      break;
  }
  // An error leads to the user's own line, which need not be its first mark.
  if (count > 0) {
    const evidence::Place& own = walkthrough.first_error.errors[item].place;
    const auto found = std::find_if(result.marks.begin(), result.marks.end(),
                                    [&](const Mark& mark) { return mark.place == own; });
    if (found != result.marks.end()) result.chief = found - result.marks.begin();
  }
  return result;
}

void append_lines(std::string& text, const std::vector<std::string>& lines) {
  for (const std::string& line : lines) text += line + '\n';
}

void append_cards(std::string& text, const std::vector<evidence::Card>& cards) {
  for (const evidence::Card& card : cards) text += card.label + " = " + card.value + '\n';
}

}  // namespace

const evidence::Walkthrough* shown_walkthrough(const Navigation& navigation,
                                               const Content& content) {
  if (navigation.page == Page::attempt && content.attempt) return &content.attempt->walkthrough;
  if (navigation.page == Page::attempt && content.started()) return &content.exercise()->unchecked;
  return content.document ? &content.document->walkthrough : nullptr;
}

ItemSelection selected_item(const Navigation& navigation, const Content& content) {
  const evidence::Walkthrough* walkthrough = shown_walkthrough(navigation, content);
  if (walkthrough == nullptr) return {};
  ItemSelection item;
  if (navigation.page == Page::first_error) {
    item = {navigation.error, walkthrough->first_error.errors.size()};
  } else if (navigation.page == Page::attempt && content.attempt) {
    item = {navigation.attempt_error, walkthrough->first_error.errors.size()};
  } else if (navigation.page == Page::root_cause && walkthrough->cause) {
    const auto& steps = walkthrough->cause->steps;
    item = {navigation.step.value_or(origin_index(steps)), steps.size()};
  }
  item.index = item.count > 0 ? std::min(item.index, item.count - 1) : 0;
  return item;
}

SourceSelection selected_source(const Navigation& navigation, const Content& content) {
  const evidence::Walkthrough* walkthrough = shown_walkthrough(navigation, content);
  if (walkthrough == nullptr || walkthrough->sources.empty()) return {};
  auto [marks, chief] = marks_of_page(navigation, content, *walkthrough);

  evidence::Place place;
  if (chief < marks.size()) place = marks[chief].place;
  if (navigation.place) place = *navigation.place;
  const auto is_here = [&](const Mark& mark) { return mark.place == place; };
  if (navigation.place && std::none_of(marks.begin(), marks.end(), is_here)) {
    marks.push_back({place, MarkKind::related, "frame"});
  }

  SourceSelection shown{walkthrough->sources};
  shown.file =
      std::min(navigation.source.value_or(place.source.value_or(0)), shown.files.size() - 1);
  std::erase_if(marks, [&](const Mark& mark) { return mark.place.source != shown.file; });
  shown.marks = std::move(marks);
  if (place.source == shown.file) {
    shown.line = place.line;
  } else if (!shown.marks.empty() && navigation.page != Page::root_cause) {
    shown.line = shown.marks.front().place.line;
  }
  return shown;
}

std::string page_text(const Navigation& navigation, const Content& content) {
  const evidence::Walkthrough* walkthrough = shown_walkthrough(navigation, content);
  if (walkthrough == nullptr) return {};
  const evidence::ErrorPage& errors = walkthrough->first_error;
  const auto [item, count] = selected_item(navigation, content);
  std::string text;
  if (navigation.raw_log) {
    append_lines(text, errors.raw_log);
    return text;
  }
  switch (navigation.page) {
    case Page::guide:
      append_cards(text, walkthrough->guide.facts);
      break;
    case Page::attempt:
      if (!content.attempt) break;
      text = content.attempt->reason + '\n';
      for (const auto* list : {&content.attempt->compiler_errors, &content.attempt->failed_tests}) {
        for (const Problem& problem : *list) append_lines(text, {problem.title, problem.detail});
      }
      if (count > 0) append_lines(text, errors.errors[item].lines);
      break;
    case Page::first_error:
      append_lines(text, count > 0 ? errors.errors[item].lines : errors.program_output);
      text += errors.summary + '\n';
      break;
    case Page::context:
      append_cards(text, walkthrough->context.parameters);
      append_cards(text, walkthrough->context.launch);
      break;
    case Page::root_cause:
      if (!walkthrough->cause) break;
      for (const auto& step : walkthrough->cause->steps) {
        text += step.mark.label + ". " + step.mark.place.text + ": " + step.text + '\n';
      }
      append_lines(text, walkthrough->cause->explanation);
      break;
    case Page::fix:
      if (!walkthrough->fix) break;
      for (const evidence::DiffRow& row : walkthrough->fix->fixed.rows) {
        if (row.right.change != evidence::Change::absent) text += plain_text(row.right.code) + '\n';
      }
      break;
  }
  return text;
}

}  // namespace casebook::viewer
