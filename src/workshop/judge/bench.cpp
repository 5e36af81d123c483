#include "workshop/judge/bench.hpp"

namespace casebook::workshop {
namespace {

/// Returns its folder.
std::filesystem::path add_harness(Build& build, const Installation& installation) {
  std::filesystem::path folder = installation.shipped_cases / harness_name;
  build.add_headers(folder, harness_name);
  return folder;
}

/// The kernel comes first, so that its errors show before the slower files are compiled.
void compile_case(Build& build, const Case& exercise, const Source& kernel, const char* driver) {
  build.add_headers(exercise.folder);
  build.compile(kernel, exercise.build.nvcc_flags);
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
      device(choose_device(installation, job.backend, &toolchain, job.stop)) {}

std::unique_ptr<Build> Bench::new_build() const {
  return std::make_unique<Build>(
      toolchain, BuildOptions{.architecture_flags = device.architecture_flags,
                              .for_simulator = device.backend == evidence::Backend::cpu,
                              .is_debug = is_debug,
                              .stop = job.stop,
                              .progress = job.progress});
}

std::unique_ptr<Build> Bench::build_test(const Case& exercise, const Source& kernel) const {
  std::unique_ptr<Build> build = new_build();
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
  return build_repro(exercise, Source::shipped(exercise.broken_file()));
}

std::unique_ptr<Build> Bench::build_repro(const Case& exercise, const Source& kernel) const {
  std::unique_ptr<Build> build = new_build();
  add_harness(*build, installation);
  compile_case(*build, exercise, kernel, "repro.cpp");
  build->link("repro");
  return build;
}

}  // namespace casebook::workshop
