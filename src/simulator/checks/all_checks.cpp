#include "simulator/checks/all_checks.hpp"

#include "simulator/checks/check_factories.hpp"

namespace casebook::simulator {

AllChecks::AllChecks(Machine& machine, Reporter& reporter, CheckOptions options) {
  const Findings findings(reporter, options.trace, raced_places_);
  using enum evidence::Tool;
  const auto wanted_by = [&](evidence::Tool tool) {
    return options.tool == tool || options.tool == simulator;
  };
  if (wanted_by(simulator)) observers_.push_back(make_undefined_value_check(findings));
  observers_.push_back(make_bad_access_check(findings));
  if (wanted_by(initcheck)) observers_.push_back(make_initialisation_check(findings));
  if (wanted_by(racecheck)) observers_.push_back(make_race_check(findings));
  if (wanted_by(synccheck)) observers_.push_back(make_barrier_check(findings));
  observers_.push_back(make_abort_check(findings));
  observers_.push_back(make_stall_check(findings));
  if (wanted_by(memcheck)) observers_.push_back(make_leak_check(findings));
  for (const std::unique_ptr<Observer>& observer : observers_) machine.add_observer(*observer);
}

}  // namespace casebook::simulator
