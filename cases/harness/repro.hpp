#pragma once

#include <charconv>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include "harness/text.hpp"

namespace harness {

// Prints `name = value`, which the viewer shows as a card. Flushed, since a fault may follow.
template <typename... Parts>
void print_parameter(const std::string& name, const Parts&... value) {
  std::printf("%s = %s\n", name.c_str(), text(value...).c_str());
  std::fflush(stdout);
}

inline void print_launch(dim3 blocks, dim3 threads) {
  print_parameter("launch", "blocks ", blocks, ", threads ", threads);
}

// Prints what differences() found, and returns whether the result was right.
inline bool print_result(const std::string& differences) {
  print_parameter("result", differences.empty() ? "matches the CPU reference" : "wrong");
  if (!differences.empty()) std::puts(differences.c_str());
  std::fflush(stdout);
  return differences.empty();
}

// A whole number that `name=value` on the command line can change.
struct Argument {
  std::string_view name;
  std::int64_t* value;  // Holds the default.
  std::int64_t least = 1;
  std::int64_t most = INT32_MAX;
};

inline void read_argument(std::string_view word, std::initializer_list<Argument> arguments) {
  const std::size_t equals = word.find('=');
  std::string known;
  for (const Argument& argument : arguments) {
    known += text(' ', argument.name, '=', *argument.value);
    if (equals == std::string_view::npos || word.substr(0, equals) != argument.name) continue;
    const char* const end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data() + equals + 1, end, *argument.value);
    if (error == std::errc{} && stop == end && *argument.value >= argument.least &&
        *argument.value <= argument.most) {
      return;
    }
    throw std::invalid_argument(text("'", word, "': ", argument.name, " takes a whole number from ",
                                     argument.least, " to ", argument.most));
  }
  throw std::invalid_argument(
      text("unknown argument '", word, "'; this program takes", known.empty() ? " none" : known));
}

// The body of a repro's main: reads the arguments, then calls `run`, which returns whether the
// result was right. Exits with 1 on a wrong result or a CUDA error, and with 2 on bad usage.
template <typename Run>
int run_repro(int argc, char** argv, std::initializer_list<Argument> arguments, Run run) {
  try {
    for (int i = 1; i < argc; ++i) read_argument(argv[i], arguments);
    return run() ? 0 : 1;
  } catch (const std::invalid_argument& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    std::printf("failed while %s\n", error.what());
    return 1;
  }
}

}  // namespace harness
