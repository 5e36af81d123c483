#include "evidence/inspect/tripwire.hpp"

#include "evidence/inspect/arithmetic.hpp"
#include "evidence/inspect/value_text.hpp"
#include "support/error.hpp"

namespace casebook::evidence::inspect {

Tripwire::Tripwire(const Path& path, std::size_t from, const CallFrame& frame,
                   std::vector<Breakpoint>& breakpoints)
    : path_(path), call_(frame.call) {
  const Types& types = path.playback().types;
  for (Breakpoint& breakpoint : breakpoints) {
    Armed& armed = armed_.emplace_back(Armed{&breakpoint});
    if (!breakpoint.condition.empty()) armed.condition.emplace(breakpoint.condition, types);
    if (breakpoint.watched.empty()) continue;
    armed.value = value_at(armed.watched.emplace(breakpoint.watched, types), from);
  }
}

bool Tripwire::holds(const Expression& condition, std::size_t step) const {
  const Moment moment = Moment::before(path_, step);
  try {
    return Arithmetic(moment).is_true(condition.evaluate(moment, moment.stack().front()));
  } catch (const InputError&) {
    return false;  // Its variables are not set yet, as on the first visit of a loop's heading.
  }
}

std::optional<std::string> Tripwire::value_at(const Expression& watched, std::size_t step) const {
  const Moment moment = Moment::before(path_, step);
  for (const CallFrame& frame : moment.stack()) {
    if (frame.call != call_) continue;
    try {
      return text_of(moment, watched.evaluate(moment, frame)).text;
    } catch (const InputError&) {
      break;
    }
  }
  return std::nullopt;
}

Stop Tripwire::pass(std::size_t step) {
  const Line line = path_.line(step);
  for (Armed& armed : armed_) {
    Breakpoint& breakpoint = *armed.breakpoint;
    Stop stop;
    if (armed.watched) {
      const auto value = value_at(*armed.watched, step);
      if (!value || value == armed.value) continue;
      stop.old_value = std::exchange(armed.value, value).value_or("<not set>");
      stop.new_value = *value;
    } else if (line.number != breakpoint.line || line.file == none || !path_.begins_line(step) ||
               path_.playback().files[line.file].name != breakpoint.file) {
      continue;
    }
    if (armed.condition && !holds(*armed.condition, step)) continue;
    if (breakpoint.ignore_count > 0) {
      --breakpoint.ignore_count;
      continue;
    }
    stop.breakpoint = breakpoint;
    return stop;
  }
  return {};
}

}  // namespace casebook::evidence::inspect
