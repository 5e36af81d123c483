#include "workshop/judge/bench.hpp"

namespace casebook::workshop {
namespace {

/// The kernel comes first, so that its errors show before the slower files are compiled.
void compile_case(Build& build, const Installation& installation, const Case& exercise,
                  const Source& kernel, const char* driver) {
  build.add_headers(installation.shipped_cases / harness_name, harness_name);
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
                              .stop = job.stop,
                              .progress = job.progress});
}

std::unique_ptr<Build> Bench::build_test(const Case& exercise, const Source& kernel) const {
  std::unique_ptr<Build> build = new_build();
  // Before any header is added, so that all cases share one cached object.
  build->compile(Source::shipped(installation.shipped_cases / "harness/runner/test_main.cpp"));
  compile_case(*build, installation, exercise, kernel, "test.cpp");
  build->link_test("test");
  return build;
}

std::unique_ptr<Build> Bench::build_repro(const Case& exercise) const {
  std::unique_ptr<Build> build = new_build();
  compile_case(*build, installation, exercise, Source::shipped(exercise.broken_file()),
               "repro.cpp");
  build->link("repro");
  return build;
}

}  // namespace casebook::workshop
