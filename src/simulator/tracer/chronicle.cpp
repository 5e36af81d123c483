#include "simulator/tracer/chronicle.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <unordered_set>

#include "simulator/tracer/deeds.hpp"

namespace casebook::simulator::tracer {
namespace {

using Lead = Statement::Lead;

constexpr std::size_t most_visited = 20'000;
constexpr std::size_t most_told = 56;
constexpr std::size_t most_suspects = 32;
constexpr std::size_t most_losses = 3;

/// What it costs to go from a statement to one that bears on it. A line that only hands a value on
/// explains little, so it is told late, but what lies behind it is no further for that.
constexpr std::uint32_t cost_of(Lead::Kind kind) {
  return kind == Lead::Kind::data ? 10 : kind == Lead::Kind::index ? 16 : 14;
}
constexpr std::uint32_t cost_off_the_path = 12;
constexpr std::uint32_t cost_of_a_detour = 24;
constexpr std::uint32_t cost_of_telling_a_copy = 40;

bool comes_from_host(const Value& value) {
  return value.operation == Operation::parameter || value.operation == Operation::special;
}

/// Whether a large integer owes most of its size to this input, which is then the one to follow.
bool is_bulk_of(const Value& input, const Value& result) {
  constexpr double least_large = 1024;
  const auto size = [](const Value& value) {
    return value.type.is_integer() && !value.is_address
               ? std::abs(static_cast<double>(value.integer(true)))
               : 0;
  };
  return size(result) >= least_large && 2 * size(input) >= size(result);
}

/// Whether it only gives a value another name.
bool is_mere_copy(const ValueGraph& graph, const Statement& statement) {
  const Value& root = graph[statement.root];
  const auto copies = [&](ValueId id) {
    return graph[id].operation == Operation::copy || graph[id].operation == Operation::pieces ||
           graph[id].operation == Operation::extend;
  };
  const auto is_fetched = [&](ValueId id) {
    return graph[id].operation == Operation::loaded || graph[id].operation == Operation::shuffled;
  };
  const bool passes = root.role == Role::argument || root.role == Role::returned ||
                      root.name.find('.') != std::string::npos;
  if (root.role == Role::argument && root.name == "this") return true;
  return passes && std::ranges::none_of(statement.operands, is_fetched) &&
         std::ranges::all_of(statement.members, [&](ValueId id) {
           return copies(id) || graph[id].is_address ||
                  (graph[id].operation == Operation::literal && !statement.operands.empty());
         });
}

/// "x is called with n = n", or a conversion that the optimiser left on a line of its own.
bool says_nothing(const facts::Deed& deed, bool is_copy) {
  if (deed.kind == facts::Deed::Kind::argument && deed.target == "this") return true;
  if (deed.operands.size() != 1 || !deed.value) return false;
  if (deed.kind == facts::Deed::Kind::computed)
    return text_of(deed.operands[0]) == text_of(*deed.value);
  return is_copy && deed.operands[0].name.starts_with(deed.target) && !deed.target.empty();
}

/// The rounds of a loop share one, and so do the threads that run the same code.
auto key_of(const Value& value, const WriteLog& writes) {
  const rec::Line line = value.spot.where.line;
  const bool is_hosts =
      value.operation == Operation::written && writes[value.origin].call != nullptr;
  const Instruction* const call = value.role == Role::argument ? value.spot.call->call : nullptr;
  return std::tuple(value.spot.instruction, call, line.file, line.number, value.role, is_hosts);
}

}  // namespace

void Chronicle::start_at(ValueId value, std::uint32_t distance) {
  starts_.emplace_back(value, distance);
}

void Chronicle::start_at(ValueId value, facts::Deed::Bearing bearing, int line) {
  start_at(value);
  bearings_[value] = {bearing, line};
}

void Chronicle::blame(Blame blame) {
  if (!blame.has_loss()) return;
  std::vector<std::pair<Time, ValueId>> losses;
  for (const auto& [id, damage] : blame.damaged) {
    path_.insert(id);
    if (damage.loss) losses.emplace_back(flow_.graph[id].spot.time, id);
  }
  std::ranges::sort(losses);
  for (const auto& [time, id] : losses) {
    const rec::Line line = flow_.graph[id].spot.where.line;
    const auto is_same_line = [&](const auto& other) {
      return flow_.graph[other.first].spot.where.line == line;
    };
    if (turns_.size() < most_losses && std::ranges::none_of(turns_, is_same_line))
      turns_[id] = turn_of(flow_, id, blame.damaged[id]);
  }
  blame_ = std::move(blame);
}

void Chronicle::blame(const std::vector<ValueId>& path, facts::Turn turn) {
  path_.insert(path.begin(), path.end());
  turns_[path.back()] = std::move(turn);
}

const facts::Turn* Chronicle::turn_in(const Statement& statement) const {
  for (const auto& [id, turn] : turns_) {
    if (std::ranges::count(statement.members, id) != 0) return &turn;
  }
  return nullptr;
}

std::vector<Chronicle::Reached> Chronicle::walk() {
  const ValueGraph& graph = flow_.graph;
  // Of two at one distance, the later comes first.
  using Next = std::tuple<std::int64_t, Time, ValueId>;
  std::priority_queue<Next> pending;
  for (const auto& [value, distance] : starts_)
    pending.emplace(-std::int64_t{distance}, Time{UINT64_MAX}, value);
  std::vector<Reached> reached;
  std::map<decltype(key_of(Value(), flow_.tapes.writes())), std::size_t> told;
  std::unordered_set<ValueId> seen;
  while (!pending.empty() && seen.size() < most_visited &&
         (reached.size() < most_told || std::get<0>(pending.top()) == 0)) {
    const auto distance = static_cast<std::uint32_t>(-std::get<0>(pending.top()));
    const ValueId id = std::get<2>(pending.top());
    pending.pop();
    const Value& value = graph[id];
    const bool is_constant = value.operation == Operation::literal ||
                             value.operation == Operation::unknown ||
                             value.operation == Operation::frame;
    if (!seen.insert(id).second || is_constant || comes_from_host(value) || distance > furthest_)
      continue;
    Statement statement = statement_of(flow_, id);
    const bool turns = turn_in(statement) != nullptr;
    const auto [known, is_new] =
        told.try_emplace(key_of(value, flow_.tapes.writes()), reached.size());
    const bool is_free = !is_new || is_mere_copy(graph, statement);
    // What feeds another thread's turn at a line must not be told in place of the first thread's.
    const bool is_anothers =
        !is_new && graph[reached[known->second].statement.root].spot.thread != value.spot.thread;
    for (const Lead& lead : statement.leads) {
      const bool is_detour =
          is_anothers && !told.contains(key_of(graph[lead.value], flow_.tapes.writes()));
      const bool stays_on_path =
          path_.contains(lead.value) ||
          (distance == 0 && graph[lead.value].writer && path_.contains(*graph[lead.value].writer));
      // Another round costs little where it leads on to the loop's start.
      const bool is_free_lead = lead.kind == Lead::Kind::data && !turns && distance != 0 &&
                                (is_free || is_bulk_of(graph[lead.value], value));
      const bool leaves_path = distance == 0 && !turns && !path_.empty();
      const std::uint32_t cost = stays_on_path || is_free_lead
                                     ? 0
                                     : cost_of(lead.kind) + (leaves_path ? cost_off_the_path : 0);
      pending.emplace(
          -std::int64_t{distance} - cost - (is_detour && !stays_on_path ? cost_of_a_detour : 0),
          graph[lead.value].spot.time, lead.value);
    }
    if (is_new || (bearings_.contains(id))) {
      reached.push_back({std::move(statement), distance});
    } else if (turns) {
      reached[known->second] = {std::move(statement), distance};
    } else if (Reached& other = reached[known->second];
               graph[other.statement.root].spot.thread == value.spot.thread) {
      // Of a loop's rounds, the last that bears on the story is told; with a turn, the turn's own.
      other.repeats = turn_in(other.statement) == nullptr;
      const bool is_later = value.spot.time > graph[other.statement.root].spot.time;
      const bool precedes_turn =
          turns_.empty() ||
          (other.repeats && value.spot.time < graph[turns_.begin()->first].spot.time);
      if (is_later && precedes_turn && other.distance != 0) other.statement = std::move(statement);
    }
  }
  return reached;
}

/// In a value that the story is about, in what a test compares, or in an index.
void Chronicle::find_mistake(const std::vector<Reached>& reached) {
  const ValueGraph& graph = flow_.graph;
  std::size_t tried = 0;
  const auto is_wrong = [&](ValueId suspect, bool is_signed, const Reached& step) {
    if (!graph[suspect].type.is_integer() || ++tried > most_suspects) return false;
    flow_.link_all(suspect);
    blame(find_losses(graph, flow_.program, suspect, is_signed, Suspicion::plain_mistakes));
    if (!turns_.empty()) start_at(step.statement.root);
    return !turns_.empty();
  };
  for (const Reached& step : reached) {
    const Value& root = graph[step.statement.root];
    const bool is_unsigned =
        deed_of(flow_, step.statement, {}).value.value_or(evidence::TraceValue{}).type ==
        evidence::ValueType::unsigned_integer;
    const bool has_sign = root.declared_type != none || root.operation == Operation::stored;
    if (step.distance == 0 && has_sign && is_wrong(step.statement.root, !is_unsigned, step)) return;
    for (const ValueId id : step.statement.members) {
      const Value& member = graph[id];
      const bool divides =
          member.operation == Operation::divide || member.operation == Operation::remainder;
      if (divides && member.type.is_integer() && graph[member.inputs[1]].bits == 0) {
        start_at(step.statement.root);
        return blame({id}, turn_of(flow_, id, evidence::OriginKind::division_by_zero));
      }
      if (member.role == Role::address && is_wrong(id, true, step)) return;
      const Instruction* const compare =
          member.operation == Operation::compare ? member.spot.instruction : nullptr;
      // Equality has no sign.
      if (compare == nullptr || compare->comparison == Comparison::equal ||
          compare->comparison == Comparison::not_equal)
        continue;
      if (std::ranges::any_of(member.inputs, [&](ValueId side) {
            return is_wrong(side, compare->type.is_signed(), step);
          }))
        return;
    }
  }
}

/// What came after a NaN was made, and does not carry it, is of later rounds or other data.
bool Chronicle::is_beside_the_turn(const Reached& step) const {
  if (turns_.empty() || turns_.begin()->second.kind != evidence::OriginKind::not_finite)
    return false;
  return !path_.contains(step.statement.root) &&
         flow_.graph[step.statement.root].spot.time > flow_.graph[turns_.begin()->first].spot.time;
}

facts::History Chronicle::finish() {
  std::vector<Reached> reached = walk();
  if (turns_.empty() && !blames_nothing) {
    find_mistake(reached);
    if (!turns_.empty()) reached = walk();
  }
  facts::History history;
  std::vector<TimedDeed> deeds;
  for (const Reached& step : reached) {
    const Value& root = flow_.graph[step.statement.root];
    facts::Deed deed = deed_of(flow_, step.statement, blame_);
    const facts::Turn* const turn = turn_in(step.statement);
    if (turn != nullptr) deed.turn = *turn;
    const bool is_start = std::ranges::count(starts_, step.statement.root,
                                             &std::pair<ValueId, std::uint32_t>::first) != 0;
    const bool is_dull = turn == nullptr && !is_start && is_mere_copy(flow_.graph, step.statement);
    deed.distance = step.distance + (is_dull ? cost_of_telling_a_copy : 0) +
                    (is_start || turn != nullptr ? 0 : 1);
    deed.repeats = step.repeats;
    // A library's nameless values mean nothing to its caller.
    if (deed.kind == facts::Deed::Kind::address &&
        !flow_.program.lines().is_own(root.spot.where.line))
      deed.operands.clear();
    if (const auto known = bearings_.find(step.statement.root); known != bearings_.end())
      std::tie(deed.bearing, deed.skipped_line) = known->second;
    for (const Lead& lead : step.statement.leads) {
      if (tells_of_launches && comes_from_host(flow_.graph[lead.value]))
        host.use(flow_.graph[lead.value], step.distance + cost_of(Lead::Kind::data));
    }
    if (deed.kind == facts::Deed::Kind::host_write && !deed.actor)
      host.add_call({deed.where}, root.spot.time, step.distance + 5 * cost_of(Lead::Kind::data));
    if (root.spot.call != nullptr)
      history.is_of_debug_build |=
          flow_.program.plan(*root.spot.thread.launch().kernel).has_debug_info;
    const bool is_noise = turn == nullptr && !is_start &&
                          (says_nothing(deed, is_mere_copy(flow_.graph, step.statement)) ||
                           (deed.actor && !flow_.program.lines().is_own(root.spot.where.line)) ||
                           is_beside_the_turn(step));
    // Such as a variable's address, which is only being fetched for the next line.
    const bool is_bare = turn == nullptr && deed.kind == facts::Deed::Kind::computed &&
                         deed.operands.empty() && step.distance != 0;
    if (deed.where.line != 0 && !is_noise && !is_bare)
      deeds.push_back({std::move(deed), root.spot.time});
  }
  std::vector<TimedDeed> all = host.finish();
  all.insert(all.end(), std::make_move_iterator(deeds.rbegin()),
             std::make_move_iterator(deeds.rend()));
  std::ranges::stable_sort(all, {}, &TimedDeed::time);
  while (all.size() > facts::History::most_deeds) {
    all.erase(std::ranges::max_element(all, {},
                                       [](const TimedDeed& timed) { return timed.deed.distance; }));
  }
  history.deeds.reserve(all.size());
  for (TimedDeed& timed : all) history.deeds.push_back(std::move(timed.deed));
  history.untraced = flow_.untraced;
  return history;
}

}  // namespace casebook::simulator::tracer
