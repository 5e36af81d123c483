#include "cli/import.hpp"

#include <fmt/format.h>

#include <iostream>

#include "evidence/pack/layout.hpp"
#include "evidence/pack/sources.hpp"
#include "evidence/render/json.hpp"
#include "evidence/walkthrough/walkthrough.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::cli {

int run_import(const ImportOptions& options) {
  if (evidence::pack_folder(options.log)) {
    throw InputError(
        fmt::format("{} is a folder or a pack, and import takes a log", options.log.string()));
  }
  const auto replace = options.force ? evidence::Replace::yes : evidence::Replace::no;
  evidence::check_pack_destination(options.output, replace);
  evidence::Subject subject{.pack = evidence::open_pack_or_log(options.log, options.source_root)};
  evidence::record_source_hashes(subject.pack);
  evidence::save_pack(subject.pack, options.output, replace);

  const evidence::Walkthrough walkthrough = evidence::make_walkthrough(subject);
  for (const std::string& caveat : walkthrough.caveats) fmt::print(stderr, "warning: {}\n", caveat);
  for (const std::string& warning : walkthrough.warnings)
    fmt::print(stderr, "warning: {}\n", warning);
  if (options.json) {
    evidence::write_json(std::cout, subject.pack);
    return 0;
  }
  const std::string pack = printable_line(options.output.string());
  fmt::print("{}\n{}\n\nWrote {} with {}.\n", walkthrough.first_error.headline,
             walkthrough.first_error.summary, pack,
             counted(subject.pack.sources.size(), "source file"));
  if (!options.source_root) fmt::print("{}\n", walkthrough.no_source);
  fmt::print("Next: casebook view {0}, or casebook export {0} -o report.html\n", pack);
  return 0;
}

}  // namespace casebook::cli
