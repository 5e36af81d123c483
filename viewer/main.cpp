#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "evidence/names.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "viewer/app/run.hpp"
#include "workshop/system/installation.hpp"

namespace casebook::viewer {
namespace {

constexpr int bad_usage = 2;
constexpr int cannot_run = 3;

void add_folder_option(CLI::App& app, const std::string& name, const char* variable,
                       const std::string& help) {
  app.add_option_function<std::string>(
         name, [variable](const std::string& folder) { setenv(variable, folder.c_str(), 1); }, help)
      ->type_name("DIR");
}

void add_options(CLI::App& app, Options& options) {
  app.add_option("TARGET", options.target,
                 "A case, a pack, a log, a .cu file, or - for standard input")
      ->type_name("");
  app.add_option("--class", options.class_folder, "Show the class that shares this folder")
      ->type_name("DIR");
  app.add_flag("--review", options.review, "Open the pages that spoil an exercise");
  app.add_option("--page", options.page, "The page to open")
      ->check(CLI::Range(1, 5))
      ->type_name("N");
  app.add_flag("--inspect", options.inspect, "Open Inspect, and run the code if it needs recording")
      ->excludes("--page");
  app.add_option_function<std::string>(
         "--tool",
         [&](const std::string& name) { options.tool = evidence::from_name<evidence::Tool>(name); },
         "The run under this tool, in place of the primary one")
      ->check(
          CLI::IsMember({"none", "memcheck", "racecheck", "initcheck", "synccheck", "simulator"}))
      ->type_name("T");
  app.add_option("--screenshot", options.screenshot, "Write the page as a PNG, and show no window")
      ->type_name("F.png");
  // For the window tests. An empty group keeps it out of the help.
  app.add_option("--transcript", options.transcript)->group("");
  app.add_option_function<std::pair<int, int>>(
         "--size",
         [&](const auto& size) {
           options.size = Size{size.first, size.second};
         },
         "Of the window or the screenshot")
      ->delimiter('x')
      ->check(CLI::Range(400, 8192))
      ->type_name("WxH");
  app.add_option_function<std::string>(
         "--theme",
         [&](const std::string& name) {
           options.theme = name == "light" ? Theme::light : Theme::dark;
         },
         "The colours")
      ->check(CLI::IsMember({"light", "dark"}))
      ->type_name("NAME");
  app.add_option("--zoom", options.zoom, "1 is the usual size")
      ->check(CLI::Range(least_zoom, most_zoom))
      ->check([](const std::string& text) {
        return std::isnan(std::strtof(text.c_str(), nullptr)) ? "not a number" : "";
      })
      ->type_name("Z");
  app.add_flag("--present", options.present, "Full screen, in large type, for a clicker");
  app.add_option("--source-root", options.source_root, "Where to find the files that a log names")
      ->check(CLI::ExistingDirectory.description(""))
      ->type_name("DIR");
  app.add_option_function<std::string>(
         "--on",
         [&](const std::string& name) {
           options.backend = evidence::from_name<evidence::Backend>(name);
           setenv(workshop::backend_variable, name.c_str(), 1);  // `auto` is a choice too.
         },
         "Where checks and runs go")
      ->check(CLI::IsMember({"auto", "gpu", "cpu"}))
      ->type_name("WHERE");
  add_folder_option(app, "--workspace", workshop::workspace_variable, "Your copies and progress");
  add_folder_option(app, "--cases", workshop::cases_variable, "Another folder of cases");
  add_folder_option(app, "--more-cases", workshop::more_cases_variable, "Cases to add to those");
}

int fail(const std::exception& error, int exit_code) {
  std::fprintf(stderr, "casebook: %s\n", printable(error.what()).c_str());
  return exit_code;
}

int run_program(int argc, char** argv) {
  CLI::App app("Shows the source beside the evidence. Press ? in the window for its keys.",
               "casebook view");
  Options options;
  add_options(app, options);
  try {
    app.parse(argc, argv);
    run_viewer(options);
    return 0;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return fail(error, bad_usage);
  } catch (const InputError& error) {
    return fail(error, bad_usage);
  } catch (const std::exception& error) {
    return fail(error, cannot_run);
  }
}

}  // namespace
}  // namespace casebook::viewer

int main(int argc, char** argv) { return casebook::viewer::run_program(argc, argv); }
