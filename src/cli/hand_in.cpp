#include "workshop/class/hand_in.hpp"

#include <fmt/format.h>

#include "cli/class.hpp"
#include "cli/shared/class_json.hpp"
#include "cli/shared/console.hpp"
#include "cli/shared/exit_code.hpp"
#include "support/text.hpp"
#include "workshop/class/membership.hpp"

namespace casebook::cli {
namespace {

/// `grade` takes a learner's name from that of their zip.
std::filesystem::path own_zip(const Context& context) {
  const std::optional<workshop::Entry> entry = entry_of(context.workspace);
  return workshop::file_name_for(entry ? entry->name : workshop::account_name()) + ".zip";
}

}  // namespace

int run_hand_in(const Context& context, const HandInOptions& options) {
  context.warn_of_damage();
  const std::filesystem::path zip = options.output.empty() ? own_zip(context) : options.output;
  const workshop::HandedIn handed =
      hand_in(context.workspace, context.catalogue, zip, options.force);
  if (context.json) {
    print_hand_in_json(zip, handed);
    return exit_code::done;
  }
  print_paragraph(fmt::format("Wrote {}, with your progress, your journal and your files of {}:",
                              shown_path(zip), counted(handed.cases.size(), "case")));
  const workshop::Progress progress = context.workspace.progress();
  for (const std::string& name : handed.cases) {
    fmt::print(
        "  {}  {}\n",
        progress.of(name).solved ? paint(Style::green, "solved  ") : paint(Style::dim, "unsolved"),
        paint(Style::plain, name));
  }
  fmt::print("\n");
  print_paragraph("Send it to your trainer, who sees its name as yours.");
  return exit_code::done;
}

}  // namespace casebook::cli
