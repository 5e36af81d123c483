#include "simulator/checks/all_checks.hpp"

namespace casebook::simulator {

AllChecks::AllChecks(Machine&, Reporter&, CheckOptions) {}

}  // namespace casebook::simulator
