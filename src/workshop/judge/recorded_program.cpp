#include "workshop/judge/recorded_program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/pack/layout.hpp"
#include "evidence/pack/portable.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/recording/file.hpp"
#include "support/architecture.hpp"
#include "support/error.hpp"
#include "workshop/judge/test_report.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr std::chrono::seconds recording_timeout{300};
constexpr int recording_print_limit = 32;
constexpr std::uint64_t most_recorded_output = 64 << 20;
constexpr std::string_view test_filter_flag = "--gtest_filter=";

EnvironmentChanges recording_environment(const evidence::recording::Request& request) {
  namespace names = evidence::recording;
  const auto [x, y, z] = request.block.value_or(evidence::Index3{});
  return {{names::file_variable, request.file},
          {names::kernel_variable, request.kernel},
          {names::launch_variable, request.launch ? std::to_string(*request.launch) : ""},
          {names::block_variable, request.block ? fmt::format("{},{},{}", x, y, z) : ""},
          {names::window_variable, std::to_string(request.window)},
          {names::skip_variable, request.may_skip ? "1" : "0"},
          {names::then_variable, names::then_names.at(static_cast<std::size_t>(request.then))}};
}

/// The program and its arguments, without the sanitizer in front.
Arguments own_command(const evidence::Pack& pack) {
  const auto simulated =
      std::ranges::find(pack.runs, evidence::Backend::cpu, &evidence::Run::backend);
  const evidence::Run& run = simulated != pack.runs.end() ? *simulated : primary_run(pack);
  const Arguments& words = run.provenance.command;
  return {std::ranges::find_if(words,
                               [](const std::string& word) {
                                 return word == "./repro" || word == "./test" ||
                                        word.ends_with(".out");
                               }),
          words.end()};
}

}  // namespace

RecordedProgram::RecordedProgram(const Bench& bench, const Recorder::Program& program) {
  request_.print_limit = recording_print_limit;
  request_.output_limit = most_recorded_output;
  std::visit([&](const auto& kind) { prepare(bench, kind); }, program);
  request_.roots = build_->roots();
  request_.left_out = build_->left_out();
}

void RecordedProgram::prepare(const Bench& bench, const Recorder::CaseProgram& program) {
  const auto& [exercise, kernel, arguments, test] = program;
  if (test.empty()) {
    build_ = bench.build_repro(exercise, kernel);
    request_.arguments = {"./repro"};
    append(request_.arguments, arguments.empty() ? exercise.repro.cpu_args : arguments);
    if (arguments.empty()) request_.only_block = exercise.repro.only_block;
  } else {
    build_ = bench.build_test(exercise, kernel);
    request_.arguments = {"./test", fmt::format("{0}{1}:*.{1}", test_filter_flag, test)};
    request_.environment = {{test_part_variable, std::nullopt}};
  }
  request_.folder = build_->folder();
  request_.harness = pack_.harness = harness_name;
  source_root_ = kernel.folder;

  pack_.name = exercise.name;
  pack_.own_files = kernel.file_names();
  pack_.sources = kernel.files();
  Arguments names = {test.empty() ? "repro.cpp" : "test.cpp"};
  append(names, exercise.build.sources);
  for (const auto& header : headers_in(exercise.folder)) names.push_back(header.filename());
  for (const std::string& name : names) {
    if (std::ranges::count(pack_.own_files, name) != 0) continue;
    pack_.sources.push_back({name, read_file(exercise.folder / name)});
  }
}

void RecordedProgram::prepare(const Bench& bench, const Recorder::FileProgram& program) {
  BuiltProgram built = bench.build_program(program.recipe);
  // It runs in the user's folder, where the files that its arguments name are.
  request_.arguments = {built.executable};
  append(request_.arguments, program.arguments);
  source_root_ = built.source_folder;
  pack_.name = program.recipe.sources[0].filename();
  built.put_sources_in(pack_);
  build_ = std::move(built.build);
}

void RecordedProgram::prepare(const Bench& bench, const Recorder::PackProgram& program) {
  const evidence::Pack& pack = program.pack;
  const Arguments command = own_command(pack);
  const bool is_test = !command.empty() && command[0] == "./test";
  const bool is_case = is_test || (!command.empty() && command[0] == "./repro");
  const auto has = [&](const std::string& name) { return find_source(pack, name) != nullptr; };
  if (command.empty() || pack.sources.empty() ||
      !(pack.recipe || pack.sources[0].name.ends_with(".cu")) ||
      (is_case && !has(is_test ? "test.cpp" : "repro.cpp"))) {
    throw InputError(
        "this pack does not hold a whole program, so it cannot be run again. Inspect the .cu file "
        "that it was made from");
  }

  unpacked_ = std::make_unique<TemporaryFolder>();
  const TemporaryFolder& folder = *unpacked_;
  Case exercise{.folder = folder.path()};
  exercise.build.architecture =
      target_named(primary_run(pack).provenance.target).value_or(BuildTarget{}).architecture;
  for (const evidence::SourceFile& source : pack.sources) {
    if (evidence::stays_inside(source.name)) write_file(folder.path() / source.name, source.text);
    if (&source != pack.sources.data() && source.name.ends_with(".cu"))
      exercise.build.sources.push_back(source.name);
  }
  const std::filesystem::path main_file = folder.path() / pack.sources[0].name;
  const Arguments arguments(command.begin() + 1, command.end());
  if (is_case) {
    // A pack's names must not reach nvcc's shell.
    std::erase_if(exercise.build.sources, [&](const std::string& name) {
      return Source::of_user(folder.path() / name).name != name;
    });
    Source kernel = Source::of_user(main_file);
    kernel.folder.clear();
    prepare(bench, {exercise, kernel, arguments, is_test ? "*" : ""});
    request_.arguments = command;
  } else {
    // A pack with no recipe is of one file, which was built as a case is.
    Recipe recipe = pack.recipe.value_or(Recipe{.sources = {pack.sources[0].name},
                                                .architectures = {ptx_target(case_architecture)}});
    recipe.folder = folder.path();
    prepare(bench, Recorder::FileProgram{recipe, arguments});
  }
  source_root_.clear();
  pack_ = pack;
  pack_.runs.clear();
}

RunRequest RecordedProgram::request(const Bench& bench, evidence::Schedule schedule,
                                    const evidence::recording::Request* recorded) const {
  RunRequest made = request_;
  made.schedule = schedule;
  made.timeout = bench.job.timeout.value_or(recording_timeout);
  made.memory_mib = bench.job.memory_mib;
  made.headway = bench.job.headway;
  if (recorded != nullptr) made.environment.merge(recording_environment(*recorded));
  return made;
}

Execution RecordedProgram::run(const Bench& bench, evidence::Schedule schedule,
                               std::chrono::seconds timeout) const {
  RunRequest made = request(bench, schedule);
  made.timeout = timeout;
  return execute(bench.device, made, bench.job.stop);
}

RecordedProgram::Recorded RecordedProgram::record(const Bench& bench, evidence::Schedule schedule,
                                                  evidence::recording::Request wanted) const {
  const TemporaryFolder scratch;
  const std::filesystem::path file = wanted.file =
      std::filesystem::absolute(scratch.path() / "recording");

  bench.job.report("recording");
  Execution execution = execute(bench.device, request(bench, schedule, &wanted), bench.job.stop);
  if (!is_present(file)) {
    throw EnvironmentError(fmt::format("nothing was recorded: {}",
                                       execution.obstacle.empty()
                                           ? "the program " + execution.process.describe_ending()
                                           : execution.obstacle));
  }
  Recorded recorded{std::move(execution.run), evidence::recording::from_file(read_file(file))};
  recorded.run.provenance.toolkit = bench.toolchain.version;
  recorded.run.provenance.target = build_->target().name();
  if (!recorded.run.exit_status) recorded.recording.has_all_launches = false;
  evidence::make_portable(recorded.recording, request_.roots, request_.harness);
  return recorded;
}

evidence::Pack RecordedProgram::pack_of(evidence::Run run) const {
  evidence::Pack pack = pack_;
  pack.runs.push_back(std::move(run));
  if (!source_root_.empty()) evidence::gather_sources(pack, source_root_);
  evidence::record_source_hashes(pack);
  return pack;
}

}  // namespace casebook::workshop
