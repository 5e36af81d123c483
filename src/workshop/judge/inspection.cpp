#include "workshop/judge/inspection.hpp"

#include <algorithm>

#include "evidence/pack/sources.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/course/kernels.hpp"
#include "workshop/course/repro_parameters.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

using evidence::inspect::BlockRequest;
using evidence::inspect::Playback;

bool is_usual(const BlockRequest& request) {
  return request.kernel.empty() && !request.launch && !request.block && !request.window;
}

std::shared_ptr<const Playback> stored_playback(const Recorder::Program& program) {
  const auto* stored = std::get_if<Recorder::PackProgram>(&program);
  return stored != nullptr ? evidence::inspect::playback_of(stored->pack) : nullptr;
}

}  // namespace

bool is_cuda_source(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".cu";
}

std::unique_ptr<Inspection> Inspection::of_case(const Case& exercise,
                                                const std::filesystem::path& kernel,
                                                Arguments arguments, std::string test) {
  if (!arguments.empty()) {
    check_repro_arguments(exercise, arguments);
    arguments = repro_arguments(exercise, evidence::Backend::cpu, arguments);
  }
  const Source shipped = shipped_kernel(exercise);
  Source source = users_kernel(exercise, kernel);
  const bool is_shipped =
      std::ranges::equal(source.files(), shipped.files(), {}, &evidence::SourceFile::text,
                         &evidence::SourceFile::text);
  if (is_shipped) source = shipped;
  const bool is_as_reported = is_shipped && arguments.empty() && test.empty();
  auto inspection = std::make_unique<Inspection>(
      Recorder::CaseProgram{exercise, std::move(source), std::move(arguments), std::move(test)});
  if (is_as_reported && is_present(exercise.pack_folder() / "pack.json")) {
    const evidence::Pack pack = evidence::load_pack(exercise.pack_folder());
    if (evidence::stale_sources(pack, exercise.folder).empty()) {
      inspection->usual_ = evidence::inspect::playback_of(pack);
    }
  }
  return inspection;
}

std::unique_ptr<Inspection> Inspection::of_path(const std::filesystem::path& path,
                                                Arguments arguments, const Arguments& nvcc_flags) {
  if (is_cuda_source(path)) {
    Recipe recipe{.sources = {path}};
    add_nvcc_flags(recipe, nvcc_flags);
    return std::make_unique<Inspection>(
        Recorder::FileProgram{std::move(recipe), std::move(arguments)});
  }
  if (!std::filesystem::is_directory(path) && path.filename() != "pack.json") {
    throw InputError("only a case, a pack or a .cu file can be inspected; a log holds no program");
  }
  return std::make_unique<Inspection>(Recorder::PackProgram{evidence::open_pack_or_log(path)});
}

Inspection::Inspection(Recorder::Program program)
    : usual_(stored_playback(program)), recorder_(std::move(program)) {}

bool Inspection::must_run(const BlockRequest& request) const {
  if (request.question) return true;
  if (!usual_ || is_usual(request)) return !usual_;
  const evidence::recording::Recording& has = usual_->recording;
  if (has.launch == evidence::recording::none) return true;
  const bool is_its_launch =
      request.kernel.empty() ? request.launch.value_or(has.launch) == has.launch
                             : !request.launch && contains(usual_->launch().kernel, request.kernel);
  return !is_its_launch || request.block.value_or(has.block) != has.block ||
         request.window.value_or(has.window.index) != has.window.index;
}

std::shared_ptr<const Playback> Inspection::play(const Installation& installation, JobOptions job,
                                                 const BlockRequest& request) {
  if (!must_run(request)) return usual_;
  job.backend = evidence::Backend::cpu;
  const evidence::Pack pack =
      recorder_.record(Bench(installation, std::move(job)),
                       {request.kernel, request.launch, request.block, request.window});
  auto playback = evidence::inspect::playback_of(pack);
  // A long run's windows are too large to keep two of.
  if (is_usual(request) && playback->recording.window.count == 1) usual_ = playback;
  return playback;
}

evidence::inspect::Story Inspection::explain(const Installation& installation, JobOptions job,
                                             const BlockRequest& request) {
  job.backend = evidence::Backend::cpu;
  const evidence::facts::Question question = request.question.value_or(evidence::facts::Question{});
  const auto answered =
      recorder_.answer(Bench(installation, std::move(job)),
                       {request.kernel, request.launch, request.block, request.window}, question,
                       request.visit_count);
  return evidence::inspect::story_of(answered.get(), question);
}

}  // namespace casebook::workshop
