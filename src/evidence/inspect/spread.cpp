#include "evidence/inspect/spread.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"

namespace casebook::evidence::inspect {
namespace {

struct Arrival {
  Id visit = none;
  bool is_at_the_step = false;
};

/// For each thread, the visit in which it is at the step, or at the last one before that it shares.
std::vector<Arrival> arrivals_at(const Path& path, std::size_t step, bool only_there) {
  constexpr std::size_t most_steps_back = 2000;
  const Playback& playback = path.playback();
  std::vector<Arrival> arrivals(playback.thread_count());
  std::vector<LaneMask> found(arrivals.size() / lanes_in_a_warp + 1);
  std::size_t missing = arrivals.size();
  const std::size_t steps = only_there ? 1 : std::min(step + 1, most_steps_back);
  for (std::size_t back = 0; back < steps && missing > 0; ++back) {
    for (const auto& [key, id] : playback.landmarks.visits_at(path.landmark(step - back))) {
      const recording::Visit& visit = playback.recording.visits[id];
      for_each_lane(visit.entering & ~found[visit.warp], [&, at = id](unsigned lane) {
        arrivals.at(Thread::of(visit.warp, lane).number) = {at, back == 0};
        --missing;
      });
      found[visit.warp] |= visit.entering;
    }
  }
  return arrivals;
}

std::optional<double> number_for_heat(const Moment& moment, const Value& value) {
  if (moment.types().is_aggregate(value.type)) return std::nullopt;
  const Reading reading = moment.read(value);
  const double number = moment.types().number_of(value.type, reading.bits);
  return reading.is_known() && !std::isnan(number) ? std::optional(number) : std::nullopt;
}

void rank(Spread& spread, std::vector<std::pair<double, std::size_t>> numbers) {
  if (numbers.empty()) return;
  std::sort(numbers.begin(), numbers.end());
  std::vector<float> ranks{0};
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    ranks.push_back(ranks.back() + (numbers[i].first > numbers[i - 1].first ? 1.0F : 0.0F));
  }
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    spread.threads[numbers[i].second].heat = ranks[i] / std::max(1.0F, ranks.back());
  }
  spread.least = spread.threads[numbers.front().second].value.text;
  spread.most = spread.threads[numbers.back().second].value.text;
}

}  // namespace

Spread spread_of(const Path& path, std::size_t step, const CallFrame& frame,
                 const Expression* expression, bool in_hex) {
  const Playback& playback = path.playback();
  const auto& calls = playback.recording.calls;
  Spread spread;
  std::vector<std::pair<double, std::size_t>> numbers;
  for (const Arrival& arrival : arrivals_at(path, step, expression == nullptr)) {
    const Thread thread{static_cast<std::uint32_t>(spread.threads.size())};
    Spread::Cell& cell = spread.threads.emplace_back(Spread::Cell{arrival.is_at_the_step});
    if (cell.is_active) ++spread.active;
    if (expression == nullptr || arrival.visit == none) continue;

    const Moment moment(playback, thread, arrival.visit);
    const std::vector<CallFrame> stack = moment.stack();
    const auto same = std::find_if(stack.begin(), stack.end(), [&](const CallFrame& one) {
      return calls[one.call].function == calls[frame.call].function &&
             calls[one.call].called_from == calls[frame.call].called_from;
    });
    if (same == stack.end()) continue;
    try {
      const Value value = expression->evaluate(moment, *same);
      cell.value = text_of(moment, value, {.hex = in_hex, .most_scalars = 4});
      cell.rounded = in_hex ? cell.value.text : text_of(moment, value, cell_text).text;
      if (const auto number = number_for_heat(moment, value)) {
        numbers.emplace_back(*number, thread.number);
      }
    } catch (const InputError&) {
      // It has no such value, as when it left before the variable was declared.
    }
  }
  rank(spread, std::move(numbers));
  return spread;
}

}  // namespace casebook::evidence::inspect
