#include "cli/inspect.hpp"

#include <fmt/format.h>

#include <iostream>

#include "cli/shared/exit_code.hpp"
#include "cli/shared/line_reader.hpp"
#include "cli/shared/story.hpp"
#include "evidence/inspect/notices.hpp"
#include "evidence/prompt/prompt.hpp"
#include "evidence/render/steps_json.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/compile/cache.hpp"
#include "workshop/judge/inspection.hpp"
#include "workshop/learner/subject.hpp"
#include "workshop/system/process.hpp"

namespace casebook::cli {
namespace {

using evidence::inspect::BlockRequest;
using evidence::inspect::Debugger;
using workshop::Inspection;

/// What is stepped through, and how its blocks are had.
class Inspected {
 public:
  Inspected(const Context& context, const InspectOptions& options)
      : context_(context), options_(options) {
    workshop::Arguments parameters = options.words;
    std::string target;
    const bool names_target = !parameters.empty() && (!contains(parameters[0], "=") ||
                                                      std::filesystem::exists(parameters[0]));
    if (names_target)
      target = std::exchange(parameters, {parameters.begin() + 1, parameters.end()})[0];
    if (target.empty()) {
      choose_case(context.case_for("", options.file), std::move(parameters));
    } else if (const auto found = resolve_target(target, context.catalogue); found.exercise) {
      choose_case(*found.exercise, std::move(parameters));
    } else if (!parameters.empty() || !options.file.empty() || !options.test.empty()) {
      throw InputError(
          "name=value, --file and --test are for a case. A program's arguments go after `--`");
    } else {
      name_ = shown_path(found.path);
      is_foreign_ = !workshop::is_cuda_source(found.path);
      inspection_ = Inspection::of_path(found.path, options.program_arguments, options.nvcc_flags);
    }
  }

  const std::string& name() const { return name_; }
  bool may_tell_answers() const { return may_tell_answers_; }

  std::shared_ptr<const evidence::inspect::Playback> play(const BlockRequest& request) {
    ask_to_run(request);
    StatusLine status;
    return inspection_->play(context_.installation, job_for(options_.run, &status), request);
  }

  evidence::inspect::Story explain(const BlockRequest& request) {
    ask_to_run(request);
    StatusLine status;
    return inspection_->explain(context_.installation, job_for(options_.run, &status), request);
  }

 private:
  void ask_to_run(const BlockRequest& request) {
    if (is_foreign_ && inspection_->must_run(request) && can_ask()) {
      if (!user_agrees("To record this, Casebook builds and runs the pack's code. Go on?")) {
        throw InputError("nothing was run");
      }
      is_foreign_ = false;
    }
  }

  void choose_case(const workshop::Case& exercise, workshop::Arguments parameters) {
    if (!options_.nvcc_flags.empty()) throw InputError("--nvcc-flag is for a .cu file, not a case");
    may_tell_answers_ = context_.workspace.progress().of(exercise.name).spoilers_open();
    std::filesystem::path kernel = options_.file;
    if (kernel.empty() && !options_.shipped && context_.workspace.has_started(exercise)) {
      kernel = context_.workspace.file_of(exercise);
    }
    name_ = fmt::format("{} with {}", exercise.short_name(),
                        kernel.empty() ? "the shipped kernel" : shown_path(kernel));
    parameters.insert(parameters.end(), options_.program_arguments.begin(),
                      options_.program_arguments.end());
    inspection_ = Inspection::of_case(exercise, kernel.empty() ? exercise.broken_file() : kernel,
                                      std::move(parameters), options_.test);
  }

  const Context& context_;
  const InspectOptions& options_;
  std::string name_;
  bool may_tell_answers_ = true;
  bool is_foreign_ = false;  ///< its code may be a stranger's
  std::unique_ptr<Inspection> inspection_;
};

BlockRequest first_request(const InspectOptions& options) {
  BlockRequest request{options.kernel};
  if (options.launch) request.launch = *options.launch - 1;
  if (options.window) request.window = *options.window - 1;
  if (!options.block.empty()) request.block = evidence::prompt::parse_index(options.block);
  if (!options.thread.empty()) request.thread = evidence::prompt::parse_index(options.thread);
  return request;
}

void print_notices(const Debugger& debugger) {
  for (const std::string& notice : evidence::inspect::notices_of(debugger.playback().recording)) {
    print_paragraph(notice, 0, Style::yellow);
  }
}

int tell_wrong_output(const Context& context, Inspected& inspected) {
  const evidence::inspect::Story story =
      inspected.explain({.question = evidence::facts::Question{.wrong_output = true}});
  if (context.json) {
    evidence::write_story_json(std::cout, story);
  } else {
    print_story(story);
  }
  return exit_code::done;
}

void converse(Inspected& inspected, Debugger& debugger) {
  LineReader reader("(casebook) ", workshop::cache_folder() / "inspect_history");
  print_paragraph(fmt::format("Inspecting {}.{}", inspected.name(),
                              reader.is_interactive() ? " Type help for the commands." : ""));
  print_notices(debugger);
  fmt::print("{}", evidence::prompt::announce(debugger));

  evidence::prompt::Prompt prompt;
  std::string repeated;
  while (auto line = reader.read(interruption())) {
    if (line->empty() && reader.is_interactive()) line = repeated;
    repeated.clear();
    try {
      const evidence::prompt::Reply reply = prompt.run(debugger, *line);
      if (reply.quits) return;
      if (reply.repeats) repeated = *line;
      fmt::print("{}", reply.text);
      if (!reply.wanted) continue;
      std::fflush(stdout);
      if (reply.wanted->question) {
        print_story(inspected.explain(*reply.wanted));
        continue;
      }
      debugger.receive(inspected.play(*reply.wanted), *reply.wanted);
      if (reply.wanted->window) print_notices(debugger);
      fmt::print("{}", evidence::prompt::announce(debugger, *reply.wanted));
    } catch (const workshop::Cancelled&) {
      throw;
    } catch (const std::runtime_error& error) {
      std::fflush(stdout);
      fmt::print(stderr, "{}\n", printable(error.what()));
    }
  }
  if (reader.is_interactive()) fmt::print("\n");
}

}  // namespace

int run_inspect(const Context& context, const InspectOptions& options) {
  if (options.run.backend == evidence::Backend::gpu) {
    throw InputError("only the simulator can record a run; on a GPU, use cuda-gdb");
  }
  const BlockRequest request = first_request(options);
  Inspected inspected(context, options);
  std::shared_ptr<const evidence::inspect::Playback> playback;
  try {
    if (options.why) return tell_wrong_output(context, inspected);
    playback = inspected.play(request);
  } catch (const workshop::CompileError& failure) {
    warn(fmt::format("{} does not compile: {}", inspected.name(), failure.what()));
    return exit_code::code_failed;
  }
  if (playback->recording.visits.empty()) {
    if (context.json) {
      evidence::write_no_steps_json(std::cout);
    } else {
      print_paragraph(fmt::format("No kernel ran in {}, so there is no thread to step through.",
                                  inspected.name()));
    }
    return exit_code::done;
  }
  Debugger debugger(playback, request);
  if (context.json) {
    evidence::write_steps_json(std::cout, debugger);
  } else {
    debugger.tell_answers(inspected.may_tell_answers());
    converse(inspected, debugger);
  }
  return interruption().stop_requested() ? exit_code::interrupted : exit_code::done;
}

}  // namespace casebook::cli
