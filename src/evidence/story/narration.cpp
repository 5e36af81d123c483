// Which deeds are told, and how they join into steps.
#include "evidence/story/narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "evidence/names.hpp"
#include "evidence/story/deed_sentences.hpp"
#include "evidence/story/phrases.hpp"

namespace casebook::evidence::story {
namespace {

using facts::Deed;

constexpr std::size_t most_sentences = 3;
constexpr std::size_t most_cards = 6;
/// They come with no values, so a few are enough.
constexpr std::size_t most_definitions = 4;
/// With a known origin, more would only bury it.
constexpr std::size_t most_lines_around_origin = 8;

bool is_same_line(const Frame& one, const Frame& other) {
  return one.line == other.line && one.file == other.file;
}

/// Positions of deeds on one line, by one thread, in rising order.
using Group = std::vector<std::size_t>;

std::vector<Group> choose_groups(const std::vector<Deed>& deeds, std::size_t room) {
  std::vector<std::size_t> nearest(deeds.size());
  std::iota(nearest.begin(), nearest.end(), 0);
  const auto rank = [&](std::size_t index) {
    return std::pair(!deeds[index].turn, deeds[index].distance);
  };
  std::ranges::stable_sort(nearest, {}, rank);

  if (!deeds.empty() && deeds[nearest[0]].turn) room = std::min(room, most_lines_around_origin);
  std::vector<Group> groups;
  std::size_t definitions = 0;
  for (const std::size_t index : nearest) {
    const Deed& deed = deeds[index];
    const auto group = std::ranges::find_if(groups, [&](const Group& other) {
      return is_same_line(deeds[other[0]].where, deed.where) && deeds[other[0]].actor == deed.actor;
    });
    if (group != groups.end()) {
      // One nameless value of a line stands for the others.
      const bool is_more_of_the_same =
          deed.kind == Deed::Kind::computed && !deed.turn && deeds[group->back()].kind == deed.kind;
      if (group->size() < most_sentences && !is_more_of_the_same) group->push_back(index);
    } else if (groups.size() < room &&
               (deed.kind != Deed::Kind::definition || ++definitions <= most_definitions)) {
      groups.push_back({index});
    }
  }
  // A step stands where its chief deed happened.
  std::ranges::sort(groups, {}, [](const Group& group) { return group[0]; });
  for (Group& group : groups) std::ranges::sort(group);
  return groups;
}

void add_card(std::vector<TraceValue>& cards, const TraceValue& card) {
  const bool is_new =
      std::ranges::none_of(cards, [&](const TraceValue& other) { return other.name == card.name; });
  if (is_new && !card.name.empty() && cards.size() < most_cards) cards.push_back(card);
}

/// The later result is the one to see first.
void append_to(TraceStep& step, TraceStep sequel) {
  if (step.text.ends_with("`.") && sequel.text.starts_with(quotation_lead)) {
    step.text.pop_back();
    sequel.text.replace(0, quotation_lead.size(), "and ");
  }
  step.text += (step.text.empty() || sequel.text.empty() ? "" : " ") + sequel.text;
  if (!step.mark) step.mark = sequel.mark;
  std::swap(step.values, sequel.values);
  for (const TraceValue& card : sequel.values) add_card(step.values, card);
}

TraceStep step_of(const Deed& deed) {
  TraceStep step{.where = deed.where, .text = sentence_of(deed)};
  if (deed.turn) step.mark = deed.turn->kind;
  if (deed.value && deed.kind != Deed::Kind::test) add_card(step.values, *deed.value);
  for (const TraceValue& operand : deed.operands) add_card(step.values, operand);
  return step;
}

/// Says whose step it is, with no more than has changed.
std::string introduction(const facts::Actor& actor, const facts::Actor* previous) {
  if (previous != nullptr && *previous == actor) return "";
  std::string text = "In thread " + format_index(actor.thread);
  const bool is_same_launch = previous != nullptr && previous->launch == actor.launch;
  if (!is_same_launch || previous->block != actor.block) {
    text += " of block " + format_index(actor.block);
  }
  if (previous != nullptr && !is_same_launch) text += " of " + actor.kernel;
  return text + ": ";
}

/// Else its own steps begin with other threads.
bool ends_at_value(const Scene& scene) {
  return scene.finding.kind != Kind::race && scene.finding.kind != Kind::barrier &&
         scene.finding.kind != Kind::deadlock;
}

/// The line that the reader can change is the one that called the library.
void anchor_library_steps(const Scene& scene, Trace& trace) {
  const Frame caller = scene.shown(scene.finding.site->host_frames);
  if (caller.line == 0 || scene.judge.role(caller) != FrameRole::user) return;
  for (TraceStep& step : trace) {
    if (step.where.line == 0 || scene.judge.role(step.where) != FrameRole::library) continue;
    step.text =
        fmt::format("Inside this call, at {}: {}", phrases::file_and_line(step.where), step.text);
    step.where = caller;
  }
}

Trace narrate_within(std::size_t room, const std::vector<Deed>& deeds, const Scene& scene,
                     Trace ending) {
  Trace trace;
  const facts::Actor* actor = nullptr;
  bool ends_in_its_thread = false;
  for (const Group& group : choose_groups(deeds, room)) {
    TraceStep& step = trace.emplace_back(TraceStep{.where = deeds[group[0]].where});
    for (const std::size_t index : group) append_to(step, step_of(deeds[index]));
    if (const std::optional<facts::Actor>& own = deeds[group[0]].actor) {
      step.text.insert(0, introduction(*own, actor));
      actor = &*own;
    }
    ends_in_its_thread = deeds[group[0]].actor && actor->thread == scene.finding.thread &&
                         actor->block == scene.finding.block;
  }
  auto rest = ending.begin();
  if (ends_in_its_thread && !ending.empty() && ends_at_value(scene) &&
      is_same_line(trace.back().where, rest->where)) {
    append_to(trace.back(), std::move(*rest++));
  }
  trace.insert(trace.end(), std::make_move_iterator(rest), std::make_move_iterator(ending.end()));
  // With no name to give, an address has nothing to say.
  std::erase_if(
      trace, [](const TraceStep& step) { return step.text.empty() || step.text.ends_with(": "); });
  anchor_library_steps(scene, trace);
  return trace;
}

}  // namespace

Trace narrate(const facts::History& history, const Scene& scene, Trace ending) {
  const std::size_t room = most_steps - std::min(ending.size(), most_steps);
  // The ending mostly shares its first step with the last deed.
  Trace trace = narrate_within(room + 1, history.deeds, scene, ending);
  return trace.size() <= most_steps ? trace
                                    : narrate_within(room, history.deeds, scene, std::move(ending));
}

}  // namespace casebook::evidence::story
