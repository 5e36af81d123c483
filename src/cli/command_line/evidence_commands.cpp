#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command_line/groups.hpp"
#include "cli/command_line/options.hpp"
#include "cli/export.hpp"
#include "cli/export_guard.hpp"
#include "cli/import.hpp"
#include "cli/shared/gate.hpp"
#include "cli/show.hpp"
#include "workshop/learner/subject.hpp"

namespace casebook::cli {
namespace {

constexpr const char* source_root_help = "Where to look for the files that a log names";

/// The evidence that a command was asked to read.
struct Wanted {
  std::string target;  ///< empty: the case in hand
  workshop::SubjectOptions options;

  evidence::Subject load(const Context& context) const {
    if (target.empty()) {
      const workshop::Case& in_hand = context.case_for("");
      return workshop::load_subject({&in_hand, in_hand.pack_folder()}, context.workspace, options);
    }
    return load_subject(resolve_target(target, context.catalogue), context.workspace, options);
  }
};

CLI::Option* add_target(CLI::App* command, Wanted& wanted) {
  add_path(command, "--source-root", wanted.options.source_root, source_root_help);
  return command->add_option("TARGET", wanted.target,
                             "A case, a pack, a log, or - for standard input");
}

void add_show_command(const CommandGroup& group) {
  const auto wanted = std::make_shared<Wanted>();
  const auto options = std::make_shared<ShowOptions>();
  const auto run = [wanted, options](const Context& now) {
    options->json = now.json;
    wanted->options.is_for_pages = !now.json && !options->raw_log;
    return run_show(wanted->load(now), *options);
  };
  CLI::App* show = group.add("show", "Print the evidence; by default, of your case", run);
  add_target(show, *wanted);
  add_number(show, "--page", options->page, "Just this page, from 1 to 5");
  show->add_flag("--review", wanted->options.review,
                 "With the cause and the fix, even if unsolved");
  add_choice(show, "--tool", "The run under this tool, in place of the primary one",
             {"none", "memcheck", "racecheck", "initcheck", "synccheck", "simulator"},
             [wanted](const std::string& word) {
               wanted->options.tool = evidence::from_name<evidence::Tool>(word);
             });
  show->add_flag("--log", options->raw_log, "Print the tool's log as it is");
  add_gate_options(show, options->gate);
}

void add_import_command(const CommandGroup& group) {
  const auto options = std::make_shared<ImportOptions>();
  CLI::App* importing =
      group.add("import", "Make a pack from a saved log", [options](const Context& now) {
        options->json = now.json;
        return run_import(*options);
      });
  add_path(importing, "LOG", options->log, "A log, or - for standard input")->required();
  add_path(importing, "-o,--output", options->output, "The pack to write")->required();
  add_path(importing, "--source-root", options->source_root, source_root_help);
  importing->add_flag("--force", options->force, "Replace a pack that is there");
}

struct ExportRequest {
  Wanted wanted{.options = {.review = true}};
  bool no_spoilers = false;
  GateFlags gate;
  ExportOptions options;
};

int export_as_asked(const Context& context, ExportRequest& request) {
  auto& [wanted, no_spoilers, gate, options] = request;
  refuse_to_overwrite(options.output, resolve_target(wanted.target, context.catalogue).path,
                      context.workspace.folder());
  evidence::Subject subject = wanted.load(context);
  subject.spoilers = !no_spoilers && !subject.is_exam;
  Gate(gate).apply(subject.pack);
  options.source_root = wanted.options.source_root;
  if (options.source_root) refuse_to_overwrite(options.output, subject.pack, *options.source_root);
  return run_export(subject, options);
}

void add_export_command(const CommandGroup& group) {
  const auto request = std::make_shared<ExportRequest>();
  CLI::App* exporting =
      group.add("export", "Write the evidence for people with no viewer",
                [request](const Context& now) { return export_as_asked(now, *request); });
  add_target(exporting, request->wanted)->required();
  add_choice(exporting, "--format", "By default, from the output's extension",
             {"html", "markdown", "sarif"},
             [request](const std::string& word) { request->options.format = word; });
  add_path(exporting, "-o,--output", request->options.output,
           "The file to write; by default, stdout");
  exporting->add_flag("--no-spoilers", request->no_spoilers, "Leave out the cause and the fix");
  add_suppressions(exporting, request->gate);
}

}  // namespace

void add_evidence_commands(const CommandGroup& group) {
  add_show_command(group);
  // The viewer reads its own options.
  group.program->add_subcommand("view", "Open the evidence in a window")->group(group.heading);
  add_import_command(group);
  add_export_command(group);
}

}  // namespace casebook::cli
