#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command_line/groups.hpp"
#include "cli/command_line/options.hpp"
#include "cli/commands.hpp"
#include "cli/exam.hpp"
#include "cli/precompile.hpp"

namespace casebook::cli {
namespace {

void add_verify_command(const CommandGroup& group) {
  const auto options = std::make_shared<VerifyOptions>();
  CLI::App* verify = group.add("verify", "Prove that cases fail, pass and carry current evidence",
                               [options](const Context& now) { return run_verify(now, *options); });
  verify->add_option("CASE", options->case_names, "By default, all");
  add_run_options(verify, options->run);
  add_number(verify, "-j,--jobs", options->run.jobs, "Variants at once");
  add_number(verify, "--repeat", options->repeats, "Runs of each variant");
  verify
      ->add_option("--only", options->only,
                   "Just those with this in their name, as in wrong/; may be repeated")
      ->allow_extra_args(false);
  verify->add_flag("--record", options->record,
                   "Note how each wrong fix fails, so that a check can recognise it");
  verify->add_flag("--mutants", options->mutants,
                   "Break fixed.cu in small ways, and list those that still pass");
}

void add_grade_command(const CommandGroup& group) {
  const auto options = std::make_shared<GradeOptions>();
  CLI::App* grade =
      group.add("grade", "Check a folder of handed-in work. It runs their code with your rights",
                [options](const Context& now) { return run_grade(now, *options); });
  add_path(grade, "DIR", options->folder, "Holds a zip or a folder for each learner")->required();
  grade->add_option("--case", options->case_names, "By default, those that anyone started")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("CASE");
  add_path(grade, "--csv", options->csv, "By default, DIR/grades.csv");
  add_path(grade, "--junit", options->junit, "By default, DIR/grades.xml");
  add_run_options(grade, options->run);
  add_number(grade, "-j,--jobs", options->run.jobs, "Submissions at once");
}

void add_exam_command(const CommandGroup& group) {
  const auto options = std::make_shared<ExamOptions>();
  CLI::App* exam = group.add("exam", "Export cases without their answers",
                             [options](const Context& now) { return run_exam(now, *options); });
  exam->add_option("CASE", options->case_names, "In the order to set them")->required();
  add_path(exam, "-o,--output", options->output, "The folder to write")->required();
  exam->add_option("--hints", options->hints, "Keep so many hints of each; by default, none")
      ->check(CLI::Range(0, 1000).description(""))
      ->type_name("N");
}

void add_precompile_command(const CommandGroup& group) {
  const auto options = std::make_shared<PrecompileOptions>();
  CLI::App* precompile =
      group.add("precompile", "Compile the cases' tests once, for all users of this installation",
                [options](const Context& now) { return run_precompile(now, *options); });
  precompile->add_option("CASE", options->case_names, "By default, all");
  add_run_options(precompile, options->run);
  add_number(precompile, "-j,--jobs", options->run.jobs, "Cases at once");
}

}  // namespace

void add_author_commands(const CommandGroup& group) {
  add_verify_command(group);
  group
      .add_with_word("new", "Make a working skeleton of a case", run_new, "NAME",
                     "After its operation, as in box_blur")
      ->required();
  add_grade_command(group);
  add_exam_command(group);
  add_precompile_command(group);
}

}  // namespace casebook::cli
