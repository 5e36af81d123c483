#include <fmt/format.h>

#include "cli/class.hpp"
#include "cli/shared/class_json.hpp"
#include "cli/shared/console.hpp"
#include "cli/shared/exit_code.hpp"
#include "support/error.hpp"
#include "workshop/class/membership.hpp"

namespace casebook::cli {
namespace {

void print_membership(const Context& context, const workshop::Entry& entry) {
  print_paragraph(
      fmt::format("You are in the class at {}, as {}.", shown_path(entry.class_folder), entry.name),
      0, Style::bold);
  fmt::print("\n");
  print_paragraph(
      "What is shared, now and at each start, check, hint, diagnosis, reveal and reset:");
  for (const char* what :
       {"your journal: when you did each of those, also before you joined, with each verdict "
        "and each line and reason that you gave",
        "your progress: your case in hand, your hints, and the cases that you solved",
        "your files: broken.cu and the headers beside it, for each case that you started"}) {
    print_beside("  - ", 4, what);
  }
  fmt::print("\n");
  print_paragraph(
      fmt::format("They are copied to {}. Nothing else is.", shown_path(entry.folder())));
  try {
    const workshop::OpenFolder folder(entry.class_folder);
    print_paragraph(keeps_entries_private(folder)
                        ? "The members of that folder's group can read them."
                        : "Anyone who can open that folder can read them.");
    if (const auto weakness = weakness_of(folder)) warn(*weakness);
  } catch (const InputError& error) {
    warn(error.what());
  }
  print_next({{context.command("start"), "take your case"},
              {context.command("join --leave"), "stop sharing, and remove the copies"}});
}

int run_leave(const Context& context, const std::filesystem::path& named) {
  if (!named.empty()) {
    const std::optional<workshop::Entry> own = entry_of(context.workspace);
    const auto folder = std::filesystem::weakly_canonical(std::filesystem::absolute(named));
    if (own && own->class_folder / "" != folder / "") {
      throw InputError(fmt::format("your class is at {}, and not at {}", own->class_folder.string(),
                                   named.string()));
    }
  }
  const workshop::Departure departure = leave_class(context.workspace);
  if (!departure.trouble.empty()) {
    warn(fmt::format("what you shared could not be removed: {}", departure.trouble));
  }
  if (context.json) {
    print_membership_json(std::nullopt);
  } else if (departure.entry && departure.trouble.empty()) {
    print_paragraph(fmt::format("You have left the class, and your copies in {} are removed.",
                                shown_path(departure.entry->class_folder)));
  } else {
    print_paragraph("You are in no class now, and nothing is shared.");
  }
  return exit_code::done;
}

}  // namespace

int run_join(const Context& context, const JoinOptions& options) {
  if (options.leave) return run_leave(context, options.folder);
  std::optional<workshop::Entry> entry;
  if (options.folder.empty()) {
    entry = entry_of(context.workspace);
  } else {
    entry = join_class(context.workspace, context.catalogue, options.folder,
                       options.name.value_or(workshop::account_name()));
  }
  if (context.json) {
    print_membership_json(entry);
  } else if (entry) {
    print_membership(context, *entry);
  } else {
    print_paragraph("You are in no class, and nothing is shared.");
    print_next({{context.command("join DIR --name NAME"), "join the one that shares that folder"}});
  }
  return exit_code::done;
}

}  // namespace casebook::cli
