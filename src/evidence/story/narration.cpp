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

/// Positions of deeds on one line, by one thread, in rising order.
using Group = std::vector<std::size_t>;

/// The weightiest comes first, and each begins with its chief deed.
std::vector<Group> nearest_groups(const std::vector<Deed>& deeds, std::size_t room) {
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
  return groups;
}

/// Whether the ending goes on where the last group stops, so that the two share a step.
bool runs_into(const Deed& last, const Scene& scene, const Trace& ending) {
  const Finding& finding = scene.finding;
  // The steps of these begin with other threads.
  if (finding.kind == Kind::race || finding.kind == Kind::barrier ||
      finding.kind == Kind::deadlock) {
    return false;
  }
  return !ending.empty() && last.actor && last.actor->thread == finding.thread &&
         last.actor->block == finding.block && is_same_line(last.where, ending.front().where);
}

/// As many as fit before the ending, in the order in which they are told.
std::vector<Group> choose_groups(const std::vector<Deed>& deeds, const Scene& scene,
                                 const Trace& ending) {
  const auto chief = [](const Group& group) { return group[0]; };
  const auto is_silent = [&](const Group& group) {
    return std::ranges::all_of(group,
                               [&](std::size_t index) { return says_nothing(deeds[index]); });
  };
  const std::size_t room = most_steps - std::min(ending.size(), most_steps);
  // One more fits if some group takes no step of its own.
  std::vector<Group> groups = nearest_groups(deeds, room + 1);
  if (groups.size() > room) {
    const Deed& last = deeds[chief(*std::ranges::max_element(groups, {}, chief))];
    const bool saves_a_step =
        runs_into(last, scene, ending) || std::ranges::any_of(groups, is_silent);
    if (!saves_a_step || ending.size() > most_steps) groups.pop_back();
  }
  // A step stands where its chief deed happened.
  std::ranges::sort(groups, {}, chief);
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

}  // namespace

Trace narrate(const facts::History& history, const Scene& scene, Trace ending) {
  const std::vector<Deed>& deeds = history.deeds;
  const std::vector<Group> groups = choose_groups(deeds, scene, ending);
  Trace trace;
  const facts::Actor* actor = nullptr;
  for (const Group& group : groups) {
    TraceStep& step = trace.emplace_back(TraceStep{.where = deeds[group[0]].where});
    for (const std::size_t index : group) append_to(step, step_of(deeds[index]));
    if (const std::optional<facts::Actor>& own = deeds[group[0]].actor) {
      step.text.insert(0, introduction(*own, actor));
      actor = &*own;
    }
  }
  auto rest = ending.begin();
  if (!groups.empty() && runs_into(deeds[groups.back()[0]], scene, ending)) {
    append_to(trace.back(), std::move(*rest++));
  }
  trace.insert(trace.end(), std::make_move_iterator(rest), std::make_move_iterator(ending.end()));
  // With no name to give, an address has nothing to say.
  std::erase_if(
      trace, [](const TraceStep& step) { return step.text.empty() || step.text.ends_with(": "); });
  anchor_library_steps(scene, trace);
  return trace;
}

}  // namespace casebook::evidence::story
