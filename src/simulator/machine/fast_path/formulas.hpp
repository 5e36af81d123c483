#pragma once

#include <cstdint>
#include <optional>

#include "simulator/machine/fast_path/plan.hpp"
#include "simulator/machine/fast_path/spread.hpp"

namespace casebook::simulator::fast_path {

/// A register's value in every thread of a block: `first`, plus the thread's offset, cut to the
/// register's width. So `blockIdx.x * blockDim.x + threadIdx.x` takes one multiplication a block.
struct Formula {
  std::uint64_t first = 0;
  const Spread* spread = nullptr;  ///< null if all threads have the same value
};

/// Gives the formulas of instructions' results in one launch.
class Formulas {
 public:
  Formulas(const Plan& plan, ActiveThreads whole_block)
      : plan_(plan), spreads_(whole_block), last_sums_(plan.steps.size()) {}

  /// By the step's rule, from the formulas of its sources. None if the result has no formula.
  std::optional<Formula> result_of(const Step& step, const Formula* sources);
  Spreads& spreads() { return spreads_; }

 private:
  struct Sum {
    Term left;
    Term right;
    std::optional<const Spread*> spread;
  };

  std::optional<Formula> combine(const Step& step, std::uint64_t first, Term left, Term right = {});
  std::optional<Formula> multiply(const Step& step, const Formula* sources);

  const Plan& plan_;
  Spreads spreads_;
  std::vector<Sum> last_sums_;  ///< by step
};

}  // namespace casebook::simulator::fast_path
