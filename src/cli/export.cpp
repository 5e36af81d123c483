#include "cli/export.hpp"

#include <fmt/format.h>

#include <iostream>

#include "evidence/pack/source_paths.hpp"
#include "evidence/render/exports.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

std::string export_format(const ExportOptions& options) {
  if (!options.format.empty()) return options.format;
  const std::string extension = options.output.extension().string();
  if (extension == ".html" || extension == ".htm") return "html";
  if (extension == ".md") return "markdown";
  if (extension == ".sarif") return "sarif";
  throw InputError(
      "give --format html, markdown or sarif, or an output that ends in .html, .md or .sarif");
}

std::string export_text(const evidence::Subject& subject, const evidence::Booklet& pages,
                        const ExportOptions& options) {
  const std::string format = export_format(options);
  if (format == "html") return evidence::render_html(pages);
  if (format == "markdown") return evidence::render_markdown(pages);
  if (format == "sarif") {
    if (!options.source_root) return evidence::render_sarif(subject);
    return evidence::render_sarif(subject,
                                  evidence::paths_under(subject.pack, *options.source_root));
  }
  throw InputError(fmt::format("unknown format \"{}\": use html, markdown or sarif", format));
}

}  // namespace

int run_export(const evidence::Subject& subject, const ExportOptions& options) {
  const evidence::Walkthrough walkthrough = evidence::make_walkthrough(subject);
  const evidence::Booklet pages = evidence::compose_report(walkthrough);
  const std::string text = export_text(subject, pages, options);
  // The sender should hear of these before the page's reader does.
  for (const std::string& warning : pages.warnings) {
    fmt::print(stderr, "warning: {}\n", printable_line(warning));
  }
  if (options.output.empty() || options.output == "-" || options.output == "/dev/stdout") {
    if (!(std::cout << text << std::flush))
      throw EnvironmentError("cannot write to standard output");
    return 0;
  }
  // The file is replaced by a rename, which must not happen to a folder, a pipe or a device.
  std::error_code error;
  const auto status = std::filesystem::status(options.output, error);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    throw InputError(
        fmt::format("{} is not a plain file; `-o -` prints the export", options.output.string()));
  }
  write_file(options.output, text);
  fmt::print(stderr, "Wrote {}\n", printable_line(options.output.string()));
  return 0;
}

}  // namespace casebook::cli
