#include "workshop/learner/by_hand.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/architecture.hpp"
#include "support/files.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"
#include "workshop/compile/nvcc_flags.hpp"
#include "workshop/system/folders.hpp"

namespace casebook::workshop {
namespace {

constexpr const char* makefile_form =
    R"(# Builds the reported failure with your broken.cu, and runs it on a GPU with NVIDIA's own tools.
#
#   make run                         with no tool
#   make memcheck ARGS='name=value'  or racecheck, initcheck, synccheck
#   make gdb                         built with -G, in cuda-gdb

NVCC ?= nvcc
ARCH ?= sm_{architecture}
ARGS ?={arguments}
FLAGS = -std=c++17 -g -arch=$(ARCH) -I.{flags}
SOURCES = broken.cu repro.cpp{sources}
HEADERS = $(wildcard *.h *.hpp *.cuh harness/*)

repro: $(SOURCES) $(HEADERS)
	$(NVCC) $(FLAGS) {line_flag} $(SOURCES) -o $@

repro-debug: $(SOURCES) $(HEADERS)
	$(NVCC) $(FLAGS) -G $(SOURCES) -o $@

run: repro
	./repro $(ARGS)
{tools}
gdb: repro-debug
	cuda-gdb --args ./repro-debug $(ARGS)

clean:
	rm -f repro repro-debug

.PHONY: run memcheck racecheck initcheck synccheck gdb clean
)";

/// Each with a space before it.
std::string quoted_words(const Arguments& words) {
  std::string text;
  for (const std::string& word : words) text += " " + shell_quoted(word);
  return text;
}

/// A dollar sign is make's own, also within quotes.
std::string for_make(std::string_view command) {
  std::string text;
  for (const char letter : command) text.append(letter == '$' ? 2 : 1, letter);
  return text;
}

bool is_built_for_debugging(const Case& exercise) {
  return std::ranges::count(exercise.build.nvcc_flags, "-G") != 0;
}

Arguments flags_but_for_debugging(const Case& exercise) {
  Arguments flags = exercise.build.nvcc_flags;
  std::erase(flags, "-G");
  take_architectures(flags);
  return flags;
}

int architecture_by_hand(const Case& exercise) {
  return std::max(case_architecture, oldest_architecture_of(exercise));
}

}  // namespace

Arguments sanitizer_flags_for(const Case& exercise, evidence::Tool tool) {
  Arguments flags;
  // After a fault every buffer leaks, so only a case about a leak asks for them.
  if (tool == evidence::Tool::memcheck && exercise.is_about_a_leak()) {
    flags = {"--leak-check", "full"};
  }
  if (std::ranges::count(exercise.check.tools, tool) != 0 ||
      std::ranges::count(exercise.repro.tools, tool) != 0) {
    append(flags, exercise.check.sanitizer_flags);
  }
  return flags;
}

std::string nvcc_command(const Case& exercise, const HandBuild& build, const Toolchain& toolchain) {
  Arguments flags = toolchain.host_compiler_flags;
  append(flags, {"-std=c++17", "-g",
                 build.debug || is_built_for_debugging(exercise) ? "-G" : "-lineinfo"});
  append(flags, build.architecture_flags);
  if (build.architecture_flags.empty())
    flags.push_back(fmt::format("-arch=sm_{}", architecture_by_hand(exercise)));
  append(flags, flags_but_for_debugging(exercise));
  if (build.kernel.extension() != ".cu") append(flags, {"-x", "cu"});

  std::string command = "nvcc" + quoted_words(flags);
  const auto add = [&](std::string_view flag, const std::filesystem::path& path) {
    if (!path.empty()) command += fmt::format(" {}{}", flag, shell_word(path));
  };
  add("-I ", exercise.folder);
  add("-I ", build.harness.parent_path());
  add("", build.kernel);
  add("", build.is_test ? exercise.folder / "test.cpp" : exercise.repro_file());
  for (const std::string& name : exercise.build.sources) add("", exercise.folder / name);
  if (!build.is_test) return command + " -o repro";

  const std::filesystem::path runner = build.harness / "runner";
  for (const char* name : test_runner_sources) add("", runner / name);
  add("-I ", toolchain.gtest_headers);
  add("-L ", toolchain.gtest_libraries);
  add("-Xlinker -rpath=", toolchain.gtest_libraries);
  add("-Xcompiler @", runner / "wrapped.txt");
  return command + " -lgtest -lpthread -o test";
}

std::string tool_command(const Case& exercise, evidence::Tool tool, const Arguments& program) {
  Arguments words;
  if (tool != evidence::Tool::none) {
    words = {"compute-sanitizer", "--tool", std::string(name_of(tool))};
    append(words, sanitizer_flags_for(exercise, tool));
  }
  append(words, program);
  return quoted_words(words).substr(1);
}

std::string makefile_for(const Case& exercise) {
  std::string tools;
  for (const evidence::Tool tool : sanitizer_tools) {
    tools += fmt::format("\n{}: repro\n\t{} $(ARGS)\n", name_of(tool),
                         for_make(tool_command(exercise, tool, {"./repro"})));
  }
  return fmt::format(fmt::runtime(makefile_form),
                     fmt::arg("architecture", architecture_by_hand(exercise)),
                     fmt::arg("arguments", for_make(quoted_words(exercise.repro.args))),
                     fmt::arg("flags", for_make(quoted_words(flags_but_for_debugging(exercise)))),
                     fmt::arg("sources", for_make(quoted_words(exercise.build.sources))),
                     fmt::arg("line_flag", is_built_for_debugging(exercise) ? "-G" : "-lineinfo"),
                     fmt::arg("tools", tools));
}

std::vector<std::filesystem::path> harness_headers_for(const Case& exercise,
                                                       const std::filesystem::path& harness) {
  std::vector<std::filesystem::path> unread = headers_in(exercise.folder);
  unread.insert(unread.end(), {exercise.broken_file(), exercise.repro_file()});
  for (const std::string& name : exercise.build.sources) unread.push_back(exercise.folder / name);
  const std::vector<std::filesystem::path> all = headers_in(harness);
  std::vector<std::filesystem::path> needed;
  while (!unread.empty()) {
    const std::string text = is_present(unread.back()) ? read_file(unread.back()) : "";
    unread.pop_back();
    for (const std::filesystem::path& header : all) {
      if (std::ranges::count(needed, header) != 0 ||
          !contains(text, (harness_name / header.filename()).string())) {
        continue;
      }
      needed.push_back(header);
      unread.push_back(header);
    }
  }
  return needed;
}

}  // namespace casebook::workshop
