#include "workshop/judge/bench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/architecture.hpp"
#include "support/error.hpp"
#include "workshop/compile/cache.hpp"
#include "workshop/course/kernels.hpp"

namespace casebook::workshop {
namespace {

BuildOptions build_options(const Bench& bench, const BuildTarget& target) {
  return {
      .target = target,
      .for_simulator = bench.device.backend == evidence::Backend::cpu,
      .is_debug = bench.is_debug,
      .simulator = bench.is_debug && bench.device.backend == evidence::Backend::cpu
                       ? bench.device.checker
                       : "",
      .stop = bench.job.stop,
      .progress = bench.job.progress,
      .shared_cache = {shared_cache_of(bench.installation.shared_cache, bench.toolchain.identity),
                       bench.fills_shared_cache}};
}

/// Returns its folder.
std::filesystem::path add_harness(Build& build, const Installation& installation) {
  std::filesystem::path folder = installation.shipped_cases / harness_name;
  build.add_headers(folder, harness_name);
  return folder;
}

/// The kernel comes first, so that its errors show before the slower files are compiled.
void compile_case(Build& build, const Case& exercise, const Source& kernel, const char* driver) {
  build.add_headers(exercise.folder, {}, exercise.build.editable);
  Arguments flags = exercise.build.nvcc_flags;
  take_architectures(flags);
  build.compile(kernel, flags);
  build.compile(Source::shipped(exercise.folder / driver));
  for (const std::string& name : exercise.build.sources) {
    build.compile(Source::shipped(exercise.folder / name));
  }
}

}  // namespace

Bench::Bench(Installation where, JobOptions options)
    : installation(std::move(where)),
      job(std::move(options)),
      toolchain(Toolchain::find()),
      device(choose_device(installation, job.backend, &toolchain, job.stop, job.wait_listener())) {}

Bench Bench::on_simulator() const {
  Bench simulator = *this;
  simulator.device = find_simulator(installation, &toolchain);
  return simulator;
}

Bench Bench::for_case(const Case& exercise) const {
  const int needed = oldest_architecture_of(exercise);
  if (device.backend == evidence::Backend::cpu || needed <= device.architecture) return *this;
  const std::string reason =
      fmt::format("{} needs sm_{}, and the {} is sm_{}", exercise.short_name(), needed, device.name,
                  device.architecture);
  if (job.backend) throw EnvironmentError(reason + ". `--on cpu` runs it on the simulator");
  Bench simulator = on_simulator();
  simulator.why_simulated = reason + ", so it ran on the simulator.";
  return simulator;
}

BuildTarget Bench::target_of(const Case& exercise) const {
  Arguments flags = exercise.build.nvcc_flags;
  const std::vector<std::string> asked = take_architectures(flags);
  if (!asked.empty()) return choose_target(asked, device.processor(), toolchain);
  return portable_target(std::max(case_architecture, exercise.build.architecture),
                         device.processor());
}

BuiltProgram Bench::build_program(const Recipe& recipe) const {
  const BuildTarget target = choose_target(recipe.architectures, device.processor(), toolchain);
  return workshop::build_program(recipe, toolchain, build_options(*this, target));
}

std::unique_ptr<Build> Bench::build_test(const Case& exercise, const Source& kernel) const {
  auto build = std::make_unique<Build>(toolchain, build_options(*this, target_of(exercise)));
  const std::filesystem::path runner = add_harness(*build, installation) / "runner";
  // Before the case's headers are added, so that all cases share these cached objects.
  for (const char* name : test_runner_sources) {
    build->compile(Source::shipped(runner / name));
  }
  compile_case(*build, exercise, kernel, "test.cpp");
  build->link_test("test", read_file(runner / "wrapped.txt"));
  return build;
}

std::unique_ptr<Build> Bench::build_repro(const Case& exercise) const {
  return build_repro(exercise, shipped_kernel(exercise));
}

std::unique_ptr<Build> Bench::build_repro(const Case& exercise, const Source& kernel) const {
  auto build = std::make_unique<Build>(toolchain, build_options(*this, target_of(exercise)));
  add_harness(*build, installation);
  compile_case(*build, exercise, kernel, "repro.cpp");
  build->link("repro");
  return build;
}

}  // namespace casebook::workshop
