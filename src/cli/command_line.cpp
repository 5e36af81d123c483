#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <functional>

#include "cli/class.hpp"
#include "cli/commands.hpp"
#include "cli/complete.hpp"
#include "cli/exam.hpp"
#include "cli/export.hpp"
#include "cli/export_guard.hpp"
#include "cli/import.hpp"
#include "cli/inspect.hpp"
#include "cli/precompile.hpp"
#include "cli/run.hpp"
#include "cli/shared/exit_code.hpp"
#include "cli/shared/gate.hpp"
#include "cli/show.hpp"
#include "evidence/prompt/prompt.hpp"
#include "support/error.hpp"
#include "workshop/learner/subject.hpp"

namespace casebook::cli {
namespace {

/// Removes the first such word and all after it, and returns those after it.
workshop::Arguments cut_at(workshop::Arguments& words, workshop::Arguments::iterator mark) {
  workshop::Arguments rest(mark + (mark == words.end() ? 0 : 1), words.end());
  words.erase(mark, words.end());
  return rest;
}

void add_choice(CLI::App* command, const std::string& name, const std::string& help,
                const std::vector<std::string>& choices,
                const std::function<void(std::string)>& take) {
  command->add_option(name)
      ->description(help)
      ->check(CLI::IsMember(choices).description(""))
      ->each(take)
      ->take_all()
      ->type_name(fmt::format("{}", fmt::join(choices, "|")));
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", CASEBOOK_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer(
        "With no command, it opens the viewer, or prints your case if there is no display.\n"
        "CASE is a name, a part of one, or a number. TARGET is a case, a pack or a log.\n"
        "Exit codes: 0 done or passed, 1 the code failed, 2 bad input, 3 could not judge.");
    add_common_options(&app_);
    add_learner_commands();
    add_inspect_command();
    add_evidence_commands();
    add_capture_command();
    add_author_commands();
    add_setup_commands();
    add_class_commands();
  }

  int run(workshop::Arguments words) {
    if (!words.empty() && words[0] == "complete") {
      return run_complete(vocabulary(), cut_at(words, words.begin()));
    }
    // What follows `view` is for the viewer, and what follows `capture ... --` for the program.
    auto command = words.begin();
    while (command != words.end() && command->starts_with("--")) {
      const bool takes_folder =
          *command == "--workspace" || *command == "--cases" || *command == "--more-cases";
      command += takes_folder && command + 1 != words.end() ? 2 : 1;
    }
    const std::string name = command == words.end() ? "" : *command;
    const workshop::Arguments for_viewer = cut_at(words, name == "view" ? command : words.end());
    if (name == "capture") {
      capture_.settings.arguments = cut_at(words, std::find(words.begin(), words.end(), "--"));
      // CLI11 would read -arch as four flags of one letter.
      nvcc_flags_ = workshop::take_nvcc_flags(words, options_with_values(name));
    }
    if (name == "inspect") {
      inspect_.program_arguments = cut_at(words, std::find(words.begin(), words.end(), "--"));
    }

    try {
      app_.parse(workshop::Arguments(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      const bool known = !app_.get_subcommands().empty();
      throw InputError(
          fmt::format("{}\nSee `casebook {}--help`.",
                      known || name.empty() ? error.what() : "there is no command " + name,
                      known ? name + " " : ""));
    }
    if (name == "view") run_view(for_viewer);
    return action_(Context{.json = json_, .place_flags = place_flags_});
  }

 private:
  using Action = std::function<int(const Context&)>;

  CLI::App* add(const std::string& name, const std::string& description, const Action& action) {
    CLI::App* command = app_.add_subcommand(name, description)->group(group_)->footer("");
    command->callback([this, action] { action_ = action; });
    add_common_options(command);
    return command;
  }

  workshop::Arguments options_with_values(const std::string& command) {
    workshop::Arguments names;
    for (const CLI::Option* option : app_.get_subcommand(command)->get_options()) {
      if (option->get_expected_min() == 0) continue;
      for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
      for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    }
    return names;
  }

  /// The places go through the environment, which the viewer reads too.
  void add_common_options(CLI::App* command) {
    const auto add_place = [&](const std::string& flag, const char* variable, const char* help) {
      const auto take = [this, flag, variable](const std::string& folder) {
        setenv(variable, folder.c_str(), 1);
        place_flags_ += fmt::format(" {} {}", flag, shell_word(folder));
      };
      command->add_option_function<std::string>(flag, take, help)->type_name("DIR");
    };
    command->add_flag_callback(
        "--json", [this] { json_ = true; }, "Print JSON");
    add_place("--workspace", workshop::workspace_variable, "Where your copies and progress are");
    add_place("--cases", workshop::cases_variable, "Another folder of cases, or `shipped`");
    add_place("--more-cases", workshop::more_cases_variable, "A folder of cases to add to those");
  }

  static void add_run_options(CLI::App* command, RunFlags& flags) {
    add_choice(command, "--on", "Where to run; auto takes the GPU if it works",
               {"auto", "gpu", "cpu"}, [&flags](const std::string& word) {
                 flags.backend = evidence::from_name<evidence::Backend>(word);
                 setenv(workshop::backend_variable, word.c_str(), 1);  // `auto` is a choice too.
               });
    add_number(command, "--timeout", flags.timeout_seconds, "Seconds that each run may take");
    add_number(command, "--memory-limit", flags.memory_mib, "MiB that each run may hold");
  }

  template <typename Number>
  static void add_number(CLI::App* command, const char* name, Number& value, const char* help) {
    command
        ->add_option_function<int>(
            name, [&value](int number) { value = number; }, help)
        ->check(CLI::Range(1, 1'000'000).description(""))
        ->type_name("N");
  }

  template <typename Path>
  static CLI::Option* add_path(CLI::App* command, const char* name, Path& path, const char* help) {
    const auto take = [&path](const std::string& text) { path = text; };
    return command->add_option_function<std::string>(name, take, help)->type_name("PATH");
  }

  static void add_gate_options(CLI::App* command, GateFlags& flags) {
    command->add_option("--fail-on", flags.fail_on, "Exit 1 on these, as in race,leak or any,-leak")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("KINDS|any");
    add_suppressions(command, flags);
  }

  static void add_suppressions(CLI::App* command, GateFlags& flags) {
    add_path(command, "--suppressions", flags.suppressions,
             "Leave out the findings that this XML of Compute Sanitizer's matches");
  }

  void add_learner_commands() {
    group_ = "For learners";
    add("list", "List the cases and your progress", run_list);
    const auto add_simple = [&](const char* name, const char* description, auto run_it) {
      return add(name, description, [=, this](const Context& now) { return run_it(now, word_); })
          ->add_option("CASE", word_, "The case");
    };
    add_simple("start", "Get your own copy of a case; by default, the next one", run_start);
    add("lesson", "Read a module's lesson or the cheat sheet; by default, list them",
        [this](auto& now) { return run_lesson(now, word_); })
        ->add_option("MODULE", word_, "A module, or cheat-sheet");
    const auto add_checking = [&](const char* name, const char* description, auto run_it) {
      CLI::App* command =
          add(name, description, [=, this](auto& now) { return run_it(now, check_); });
      command->add_option("CASE", check_.case_name, "By default, the one in hand");
      add_path(command, "--file", check_.file, "Judge this file in place of your copy");
      command->add_flag("--hint", check_.hint, "Also tell what only the simulator knows");
      add_run_options(command, check_.run);
      return command;
    };
    add_run_command();
    CLI::App* check = add_checking("check", "Judge your fix", run_check);
    add_path(check, "-o,--output", check_.output, "Also save the run as a pack");
    check->add_flag("--force", check_.force, "Replace that pack");
    add_checking("watch", "Judge your fix at every save", run_watch);
    CLI::App* hint = add("hint", "Get the next hint",
                         [this](auto& now) { return run_hint(now, word_, hints_wanted_); });
    hint->add_option("CASE", word_, "The case");
    add_number(hint, "--up-to", hints_wanted_, "Show so many hints, and record nothing");
    CLI::App* diagnose = add("diagnose", "Name the line that causes the failure",
                             [this](auto& now) { return run_diagnose(now, diagnose_); });
    diagnose->add_option("CASE", diagnose_.case_name, "By default, the one in hand");
    add_number(diagnose, "--line", diagnose_.line, "In the shipped file");
    add_path(diagnose, "--file", diagnose_.file, "In a case of several; by default, broken.cu");
    diagnose->get_option("--line")->required();
    diagnose->add_option("--because", diagnose_.because, "Why, in a sentence of your own");
    add_simple("solution", "Read the answer, and open the Root Cause and Fix pages", run_solution)
        ->required();
    add_simple("reset", "Begin a case afresh, keeping a backup of your edits", run_reset)
        ->required();
    add_run_options(add("doctor", "See what works on this machine",
                        [this](auto& now) { return run_doctor(now, check_.run); }),
                    check_.run);
  }

  void add_inspect_command() {
    CLI::App* command = add("inspect", "Step through a thread, forwards and backwards",
                            [this](auto& now) { return run_inspect(now, inspect_); });
    command->footer(
        "casebook inspect [CASE] [name=value...]\n"
        "casebook inspect FILE.cu [-- ARGS]\n"
        "It takes cuda-gdb's commands, typed or from a pipe; `help` lists them.");
    command->add_option("TARGET", inspect_.words,
                        "A case and its parameters, a pack or a .cu file");
    CLI::Option* file = add_path(command, "--file", inspect_.file, "In place of your copy");
    command->add_flag("--shipped", inspect_.shipped, "The shipped kernel, not your copy")
        ->excludes(file);
    command->add_option("--test", inspect_.test, "That test, not the repro")->type_name("NAME");
    command->add_flag("--why", inspect_.why, "Only tell which store wrote the first wrong output");
    command->add_option("--kernel", inspect_.kernel, "A part of its name")->type_name("K");
    add_number(command, "--launch", inspect_.launch, "From 1; with --kernel, among its launches");
    command->add_option("--block", inspect_.block, "By default, the fault's")->type_name("X,Y,Z");
    command->add_option("--thread", inspect_.thread, "Likewise")->type_name("X,Y,Z");
    add_number(command, "--window", inspect_.window, "That part of a long run, from 1");
    command->add_option("--nvcc-flag", inspect_.nvcc_flags, "For a file, as in --nvcc-flag=-DN=4")
        ->allow_extra_args(false);
    add_run_options(command, inspect_.run);
  }

  void add_run_command() {
    CLI::App* command = add("run", "Run the reported failure, at your size and under your tool",
                            [this](auto& now) { return run_run(now, run_); });
    command->footer(
        "casebook run case06 rows=7 --tool memcheck\n"
        "It runs your copy, or before `start` the shipped kernel. On the simulator, a tool\n"
        "reports only what it would see on a GPU.");
    workshop::Experiment& experiment = run_.experiment;
    command->add_option("CASE", run_.words, "By default, the one in hand; then any name=value")
        ->type_name("");
    add_path(command, "--file", experiment.file, "Run this file in place of your copy");
    add_choice(command, "--tool", "By default, none",
               {"none", "memcheck", "racecheck", "initcheck", "synccheck", "all"},
               [&experiment](const std::string& word) {
                 const auto tool = evidence::from_name<evidence::Tool>(word);
                 const auto& all = workshop::sanitizer_tools;
                 experiment.tools = tool ? std::vector{*tool} : std::vector(all.begin(), all.end());
               });
    command->add_flag("--debug", experiment.debug, "Build with -G, as for cuda-gdb");
    command->add_option("--test", experiment.test, "Run this test in place of the repro")
        ->type_name("NAME");
    add_path(command, "-o,--output", run_.output, "Also save the run as a pack");
    command->add_flag("--force", run_.force, "Replace that pack");
    add_run_options(command, run_.run);
  }

  evidence::Subject subject(const Context& context) const {
    if (word_.empty()) {
      const workshop::Case& in_hand = context.case_for("");
      return workshop::load_subject({&in_hand, in_hand.pack_folder()}, context.workspace, subject_);
    }
    return load_subject(resolve_target(word_, context.catalogue), context.workspace, subject_);
  }

  void add_evidence_commands() {
    group_ = "For evidence";
    constexpr const char* root_help = "Where to look for the files that a log names";
    const auto add_target = [&](CLI::App* command) {
      add_path(command, "--source-root", subject_.source_root, root_help);
      return command->add_option("TARGET", word_, "A case, a pack, a log, or - for standard input");
    };

    CLI::App* show = add("show", "Print the evidence; by default, of your case", [this](auto& now) {
      show_.json = json_;
      subject_.is_for_pages = !json_ && !show_.raw_log;
      return run_show(subject(now), show_);
    });
    add_target(show);
    add_number(show, "--page", show_.page, "Just this page, from 1 to 5");
    show->add_flag("--review", subject_.review, "With the cause and the fix, even if unsolved");
    add_choice(show, "--tool", "The run under this tool, in place of the primary one",
               {"none", "memcheck", "racecheck", "initcheck", "synccheck", "simulator"},
               [this](const std::string& word) {
                 subject_.tool = evidence::from_name<evidence::Tool>(word);
               });
    show->add_flag("--log", show_.raw_log, "Print the tool's log as it is");
    add_gate_options(show, show_.gate);
    app_.add_subcommand("view", "Open the evidence in a window")->group(group_);

    CLI::App* importing = add("import", "Make a pack from a saved log", [this](auto&) {
      import_.json = json_;
      return run_import(import_);
    });
    add_path(importing, "LOG", import_.log, "A log, or - for standard input")->required();
    add_path(importing, "-o,--output", import_.output, "The pack to write")->required();
    add_path(importing, "--source-root", import_.source_root, root_help);
    importing->add_flag("--force", import_.force, "Replace a pack that is there");

    CLI::App* exporting =
        add("export", "Write the evidence for people with no viewer", [this](auto& now) {
          subject_.review = true;
          refuse_to_overwrite(export_.output, resolve_target(word_, now.catalogue).path,
                              now.workspace.folder());
          evidence::Subject all = subject(now);
          all.spoilers = !no_spoilers_ && !all.is_exam;
          Gate(export_gate_).apply(all.pack);
          export_.source_root = subject_.source_root;
          if (subject_.source_root)
            refuse_to_overwrite(export_.output, all.pack, *subject_.source_root);
          return run_export(all, export_);
        });
    add_target(exporting)->required();
    add_choice(exporting, "--format", "By default, from the output's extension",
               {"html", "markdown", "sarif"},
               [this](const std::string& word) { export_.format = word; });
    add_path(exporting, "-o,--output", export_.output, "The file to write; by default, stdout");
    exporting->add_flag("--no-spoilers", no_spoilers_, "Leave out the cause and the fix");
    add_suppressions(exporting, export_gate_);
  }

  void add_capture_command() {
    workshop::CaptureOptions& settings = capture_.settings;
    CLI::App* command =
        add("capture", "Run CUDA code under the checks, and write a pack", [this](auto& now) {
          workshop::append(capture_.nvcc_flags, nvcc_flags_);
          return run_capture(now, capture_);
        });
    command->footer(
        "casebook capture FILE... [-I DIR] [-D NAME[=VALUE]] [-rdc] -o PACK [-- ARGS]\n"
        "casebook capture -o PACK -- PROGRAM ARGS\n"
        "casebook capture CASE\n"
        "nvcc's usual flags may stand as they are: -arch, -gencode, -std, -O, -G, -L, -l, "
        "-Xcompiler.");
    command->add_option("TARGET", capture_.targets, "A program's source files, or a case");
    command->add_option("--arch", capture_.architecture, "As in sm_80; by default, the device's")
        ->type_name("ARCH");
    add_path(command, "-o,--output", capture_.output, "The pack to write");
    CLI::Option* force =
        command->add_flag("--force", capture_.force, "Replace a pack that is there");
    command->add_flag("--after", capture_.after, "Add this run of the fixed code to that pack")
        ->excludes(force);
    add_run_options(command, capture_.run);
    std::vector<std::string> tools = {"all"};
    for (const evidence::Tool tool : workshop::sanitizer_tools) tools.emplace_back(name_of(tool));
    add_choice(command, "--tool", "On a GPU; by default, all four in turn", tools,
               [&](const std::string& word) {
                 for (const evidence::Tool tool : workshop::sanitizer_tools) {
                   if (word == "all" || word == name_of(tool)) settings.tools.push_back(tool);
                 }
               });
    CLI::Option* leaks = command->add_flag("--leak-check", settings.leak_check,
                                           "Have memcheck report a program's leaks");
    command
        ->add_flag("--no-leak-check", settings.no_leak_check,
                   "Report no leaks, also on the simulator or of source files")
        ->excludes(leaks);
    add_gate_options(command, capture_.gate);
    command
        ->add_option("--sanitizer-flag", settings.sanitizer_flags,
                     "As in --sanitizer-flag=--padding=32")
        ->allow_extra_args(false);
    command
        ->add_option("--nvcc-flag", capture_.nvcc_flags, "Any other, as in --nvcc-flag=-ftz=true")
        ->allow_extra_args(false);
    add_number(command, "--print-limit", settings.print_limit, "Records to keep from each run");
    add_path(command, "--source-root", settings.source_root, "Where the program's source is");
    add_choice(command, "--schedule",
               "The simulator's order of threads; both, for a file or a case",
               {"lockstep", "hostile", "both"}, [&](const std::string& word) {
                 using enum evidence::Schedule;
                 settings.schedules = {word == "hostile" ? hostile : lockstep};
                 if (word == "both") settings.schedules.push_back(hostile);
               });
    const auto add_index = [&](const char* flag, std::optional<evidence::Index3>& index,
                               const char* help) {
      const auto take = [&index](const std::string& text) {
        index = evidence::prompt::parse_index(text);
      };
      return command->add_option_function<std::string>(flag, take, help)->type_name("X,Y,Z");
    };
    command->add_flag("--floats", settings.floats,
                      "Report a NaN or an infinity that a kernel makes and stores");
    CLI::Option* why =
        command->add_option("--why", capture_.why, "Tell how that line got its value")
            ->type_name("[FILE:]LINE");
    command
        ->add_flag("!--no-trace", settings.traces,
                   "Do not run a failing program again for its story")
        ->excludes(why);
    CLI::Option* kernel =
        command->add_option("--kernel", capture_.kernel, "Simulate just one block of this kernel");
    kernel->needs(add_index("--block", capture_.block, "That block, or the one for --why"));
    add_index("--thread", capture_.thread, "The thread for --why")->needs(why);
  }

  void add_author_commands() {
    group_ = "For authors and trainers";
    CLI::App* verify = add("verify", "Prove that cases fail, pass and carry current evidence",
                           [this](auto& now) { return run_verify(now, verify_); });
    verify->add_option("CASE", verify_.case_names, "By default, all");
    add_run_options(verify, verify_.run);
    add_number(verify, "-j,--jobs", verify_.run.jobs, "Variants at once");
    add_number(verify, "--repeat", verify_.repeats, "Runs of each variant");
    verify
        ->add_option("--only", verify_.only,
                     "Just those with this in their name, as in wrong/; may be repeated")
        ->allow_extra_args(false);
    verify->add_flag("--record", verify_.record,
                     "Note how each wrong fix fails, so that a check can recognise it");
    verify->add_flag("--mutants", verify_.mutants,
                     "Break fixed.cu in small ways, and list those that still pass");

    add("new", "Make a working skeleton of a case",
        [this](auto& now) { return run_new(now, word_); })
        ->add_option("NAME", word_, "After its operation, as in box_blur")
        ->required();

    CLI::App* grade =
        add("grade", "Check a folder of handed-in work. It runs their code with your rights",
            [this](auto& now) { return run_grade(now, grade_); });
    add_path(grade, "DIR", grade_.folder, "Holds a zip or a folder for each learner")->required();
    grade->add_option("--case", grade_.case_names, "By default, those that anyone started")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("CASE");
    add_path(grade, "--csv", grade_.csv, "By default, DIR/grades.csv");
    add_path(grade, "--junit", grade_.junit, "By default, DIR/grades.xml");
    add_run_options(grade, grade_.run);
    add_number(grade, "-j,--jobs", grade_.run.jobs, "Submissions at once");
  }

  void add_setup_commands() {
    CLI::App* exam = add("exam", "Export cases without their answers",
                         [this](auto& now) { return run_exam(now, exam_); });
    exam->add_option("CASE", exam_.case_names, "In the order to set them")->required();
    add_path(exam, "-o,--output", exam_.output, "The folder to write")->required();
    exam->add_option("--hints", exam_.hints, "Keep so many hints of each; by default, none")
        ->check(CLI::Range(0, 1000).description(""))
        ->type_name("N");

    CLI::App* precompile =
        add("precompile", "Compile the cases' tests once, for all users of this installation",
            [this](auto& now) { return run_precompile(now, precompile_); });
    precompile->add_option("CASE", precompile_.case_names, "By default, all");
    add_run_options(precompile, precompile_.run);
    add_number(precompile, "-j,--jobs", precompile_.run.jobs, "Cases at once");
  }

  void add_class_commands() {
    group_ = "For a class";
    CLI::App* join = add("join", "Share your progress and your files with a trainer",
                         [this](auto& now) { return run_join(now, join_); });
    CLI::Option* folder = add_path(join, "DIR", join_.folder, "The folder that the class shares");
    add_path(join, "--name", join_.name, "By default, your account's")
        ->type_name("NAME")
        ->needs(folder);
    join->add_flag("--leave", join_.leave, "Stop sharing, and remove what was shared");

    CLI::App* hand_in = add("hand-in", "Write your work as one zip, for `grade`",
                            [this](auto& now) { return run_hand_in(now, hand_in_); });
    add_path(hand_in, "-o,--output", hand_in_.output, "By default, your name and .zip");
    hand_in->add_flag("--force", hand_in_.force, "Replace any file that is there");

    CLI::App* room = add("class", "See who is stuck, and what the room has tried",
                         [this](auto& now) { return run_class(now, class_); });
    add_path(room, "DIR", class_.folder, "The folder that the class shares")->required();
    room->add_flag("--watch", class_.watch, "Keep it up to date, until Ctrl-C");
    room->add_option("--case", class_.case_name, "Just that case, with no names, for a projector")
        ->type_name("CASE");
    room->add_flag("--review", class_.review,
                   "Also say which line is the cause, and why fixes fail");
    room->add_flag("--view", class_.view, "In a window, which keeps up to date");
  }

  Vocabulary vocabulary() const {
    std::vector<const CLI::App*> commands = app_.get_subcommands({});
    commands.push_back(&app_);
    Vocabulary words;
    for (const CLI::App* command : commands) {
      auto& options = words[command == &app_ ? "" : command->get_name()];
      for (const CLI::Option* option : command->get_options()) {
        options[option->get_name()] =
            option->get_expected_min() == 0 ? "" : option->get_type_name();
      }
    }
    return words;
  }

  CLI::App app_{"Casebook: find the root cause of real CUDA bugs.", "casebook"};
  std::string group_;
  Action action_ = run_home;
  bool json_ = false;
  bool no_spoilers_ = false;
  std::string place_flags_;
  std::string word_;  ///< the command's CASE, TARGET or NAME
  std::optional<int> hints_wanted_;
  workshop::SubjectOptions subject_;
  CheckOptions check_;
  RunOptions run_;
  DiagnoseOptions diagnose_;
  ShowOptions show_;
  ImportOptions import_;
  InspectOptions inspect_;
  ExportOptions export_;
  GateFlags export_gate_;
  CaptureOptions capture_;
  workshop::Arguments nvcc_flags_;
  ExamOptions exam_;
  PrecompileOptions precompile_;
  VerifyOptions verify_;
  GradeOptions grade_;
  JoinOptions join_;
  HandInOptions hand_in_;
  ClassOptions class_;
};

}  // namespace

int run_command_line(std::vector<std::string> words) { return CommandLine().run(std::move(words)); }

}  // namespace casebook::cli
