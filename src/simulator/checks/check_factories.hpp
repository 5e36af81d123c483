#pragma once

#include <memory>

#include "simulator/checks/findings.hpp"
#include "simulator/machine/observer.hpp"

// Each check is an observer in the file of its name.
namespace casebook::simulator {

/// The base of the checks that need no word of valid accesses.
class RareEventCheck : public Observer {
 public:
  bool allows_fast_path() const override { return true; }
  bool sees_accesses() const override { return false; }
};

std::unique_ptr<Observer> make_bad_access_check(Findings findings);
std::unique_ptr<Observer> make_initialisation_check(Findings findings);
std::unique_ptr<Observer> make_undefined_value_check(Findings findings);
std::unique_ptr<Observer> make_race_check(Findings findings);
std::unique_ptr<Observer> make_barrier_check(Findings findings);
std::unique_ptr<Observer> make_abort_check(Findings findings);
std::unique_ptr<Observer> make_stall_check(Findings findings);
std::unique_ptr<Observer> make_leak_check(Findings findings);

}  // namespace casebook::simulator
