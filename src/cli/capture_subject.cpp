#include "cli/capture_subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::cli {
namespace {

bool has_source_extension(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 5> extensions = {".cu", ".cpp", ".cc", ".cxx", ".c"};
  return std::ranges::count(extensions, lower_case(file.extension().string())) != 0;
}

void require_source(const std::string& word, bool is_alone) {
  if (has_source_extension(word)) return;
  throw InputError(
      is_alone
          ? fmt::format("{0} is not a .cu file. To run it, write `capture -o PACK -- {0}`", word)
          : fmt::format("{} is not a source file (.cu, .cpp, .cc, .cxx or .c). A header is found "
                        "by -I, and a program's arguments go after `--`",
                        word));
}

/// With `--arch` among them, which must not contradict them.
workshop::Arguments build_flags_of(const CaptureOptions& options) {
  workshop::Arguments flags = options.nvcc_flags;
  if (options.architecture.empty()) return flags;
  const std::vector<std::string> others = workshop::take_architectures(flags);
  const auto number_of = [](const std::string& word) {
    return workshop::target_named(word).value_or(workshop::BuildTarget{}).architecture;
  };
  if (!others.empty() &&
      std::ranges::count(others, number_of(options.architecture), number_of) == 0) {
    throw InputError(fmt::format("--arch asks for {}, and nvcc's flags for {}: keep one of them",
                                 options.architecture, fmt::join(others, " and ")));
  }
  flags.push_back("-arch=" + options.architecture);
  return flags;
}

workshop::Case case_built_with(workshop::Case exercise, const workshop::Arguments& flags,
                               bool renews) {
  if (flags.empty()) return exercise;
  workshop::Arguments others = flags;
  workshop::take_architectures(others);
  if (!others.empty()) {
    throw InputError(
        fmt::format("{} is for source files. A case has its flags in its case.toml", others[0]));
  }
  if (renews) {
    throw InputError(
        "a case's own evidence is built as its case.toml says. For another architecture, say "
        "where the pack goes, with -o PACK");
  }
  workshop::take_architectures(exercise.build.nvcc_flags);
  workshop::append(exercise.build.nvcc_flags, flags);
  return exercise;
}

}  // namespace

CaptureSubject subject_to_capture(const Context& context, const CaptureOptions& options) {
  const std::vector<std::string>& words = options.targets;
  const workshop::Arguments flags = build_flags_of(options);
  if (words.empty() && options.settings.arguments.empty()) {
    throw InputError("say what to capture: FILE.cu, a case, or `-- PROGRAM ARGS`");
  }
  if (words.empty() && !flags.empty()) {
    throw InputError(fmt::format("{} is for source files, and {} is built already",
                                 options.architecture.empty() ? flags[0] : "--arch",
                                 options.settings.arguments[0]));
  }
  std::error_code ignored;
  if (words.size() == 1 && !has_source_extension(words[0]) &&
      !std::filesystem::is_regular_file(words[0], ignored)) {
    return {case_built_with(context.catalogue.find(words[0]), flags, options.output.empty())};
  }
  CaptureSubject subject;
  for (const std::string& word : words) {
    require_source(word, words.size() == 1);
    subject.recipe.sources.emplace_back(word);
  }
  workshop::add_nvcc_flags(subject.recipe, flags);
  if (options.output.empty()) throw InputError("say where the pack goes, with -o PACK");
  return subject;
}

}  // namespace casebook::cli
