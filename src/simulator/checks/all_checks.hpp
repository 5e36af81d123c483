#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "simulator/checks/reporter.hpp"
#include "simulator/machine/machine.hpp"
#include "simulator/machine/observer.hpp"

namespace casebook::simulator {

struct CheckOptions {
  /// Give findings their facts, which costs nothing until there is a finding.
  bool trace = false;
  /// For a tool of the GPU's, the checks that it lacks are left out.
  evidence::Tool tool = evidence::Tool::simulator;
};

/// Owns every check and attaches them to the machine. It must outlive the machine's last use.
class AllChecks {
 public:
  AllChecks(Machine& machine, Reporter& reporter, CheckOptions options = {});

 private:
  std::set<std::string> raced_places_;
  std::vector<std::unique_ptr<Observer>> observers_;
};

}  // namespace casebook::simulator
