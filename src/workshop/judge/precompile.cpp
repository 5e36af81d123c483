#include "workshop/judge/precompile.hpp"

#include <fmt/format.h>

#include "workshop/compile/cache.hpp"
#include "workshop/course/kernels.hpp"

namespace casebook::workshop {
namespace {

void precompile_case(const Bench& bench, const Case& exercise) {
  const Source kernel = shipped_kernel(exercise);
  const auto build_both = [&](const Bench& with) {
    with.build_test(exercise, kernel);
    with.build_repro(exercise, kernel);
  };
  const Bench chosen = bench.for_case(exercise);
  if (chosen.device.backend == evidence::Backend::gpu) build_both(chosen);
  // A check on a GPU begins on the simulator, and Inspect has only that.
  Bench simulator = bench.on_simulator();
  build_both(simulator);
  simulator.is_debug = true;
  simulator.build_repro(exercise, kernel);
}

}  // namespace

Precompiled precompile(Bench bench, const std::vector<const Case*>& cases,
                       const ParallelOptions& options) {
  Precompiled result{shared_cache_of(bench.installation.shared_cache, bench.toolchain.identity)};
  prepare_shared_cache(result.folder);
  bench.fills_shared_cache = true;
  result.problems.resize(cases.size());
  for_each_in_parallel(cases.size(), options, [&](std::size_t index) {
    try {
      precompile_case(bench, *cases[index]);
    } catch (const CompileError& error) {
      result.problems[index] =
          fmt::format("{} does not build: {}", cases[index]->name, error.what());
    }
  });
  std::erase(result.problems, "");
  return result;
}

}  // namespace casebook::workshop
