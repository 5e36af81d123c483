#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <iostream>

#include "cli/command_line/command_line.hpp"
#include "cli/shared/exit_code.hpp"
#include "support/error.hpp"
#include "support/terminal.hpp"
#include "support/text.hpp"
#include "workshop/system/process.hpp"

namespace {

int complain(const std::exception& error, int code) {
  using namespace casebook;
  std::fflush(stdout);
  std::cerr << Palette::for_stream(stderr)(Style::red, "casebook:") << ' '
            << printable(error.what()) << '\n';
  return code;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace casebook;
  try {
    const int code = cli::run_command_line({argv + 1, argv + argc});
    if (std::cout.flush() && std::fflush(stdout) == 0) return code;
    throw EnvironmentError(fmt::format("cannot write the output: {}", std::strerror(errno)));
  } catch (const InputError& error) {
    return complain(error, cli::exit_code::bad_input);
  } catch (const workshop::Cancelled& error) {
    return complain(error, cli::exit_code::interrupted);
  } catch (const std::exception& error) {
    return complain(error, cli::exit_code::cannot_judge);
  }
}
