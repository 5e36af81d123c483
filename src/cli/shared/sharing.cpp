#include "cli/shared/sharing.hpp"

#include <fmt/format.h>

#include "cli/shared/console.hpp"
#include "workshop/class/membership.hpp"

namespace casebook::cli {

void share(const Context& context) {
  if (const auto trouble = share_with_class(context.workspace, context.catalogue)) {
    warn(fmt::format("{}. If the class is over, `{}` stops the sharing.", *trouble,
                     context.command("join --leave")));
  }
}

}  // namespace casebook::cli
