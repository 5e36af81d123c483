#include "cli/commands.hpp"
#include "support/error.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::cli {

void run_view(const workshop::Arguments& arguments) {
  workshop::Arguments command = {workshop::Installation::locate().viewer};
  if (!workshop::is_present(command[0])) {
    throw EnvironmentError(
        "this Casebook was built without its viewer. `casebook show` prints the same pages, and "
        "`casebook export` writes them for a browser");
  }
  workshop::append(command, arguments);
  hand_over_to(command);
}

}  // namespace casebook::cli
