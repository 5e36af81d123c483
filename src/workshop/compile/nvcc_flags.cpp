#include "workshop/compile/nvcc_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workshop/compile/target.hpp"

namespace casebook::workshop {
namespace {

enum class Meaning : std::uint8_t {
  include_folder,
  forced_include,
  library_folder,
  definition,
  architecture,
  code,
  generate_code,
  relocatable,
  language,
  for_nvcc,
  ours_to_set,  ///< the back end decides it, and the program behaves the same
  not_a_program,
  no_ptx,
};

struct NvccOption {
  enum class Value : std::uint8_t {
    none,
    separate,  ///< -arch=X or -arch X
    attached,  ///< also -IX
    boolean,   ///< -rdc, -rdc=true or -rdc false
  };

  std::string_view short_name;
  std::string_view long_name;
  Value value;
  Meaning meaning;
};

using enum NvccOption::Value;
constexpr std::array<NvccOption, 31> nvcc_options = {{
    {"-isystem", "--system-include", separate, Meaning::include_folder},
    {"-include", "--pre-include", separate, Meaning::forced_include},
    {"-arch", "--gpu-architecture", separate, Meaning::architecture},
    {"-code", "--gpu-code", separate, Meaning::code},
    {"-gencode", "--generate-code", separate, Meaning::generate_code},
    {"-rdc", "--relocatable-device-code", boolean, Meaning::relocatable},
    {"-rdc", "--rdc", boolean, Meaning::relocatable},
    {"-x", "--x", separate, Meaning::language},
    {"-cudart", "--cudart", separate, Meaning::ours_to_set},
    {"-lineinfo", "--generate-line-info", none, Meaning::ours_to_set},
    {"-g", "--debug", none, Meaning::ours_to_set},
    {"-G", "--device-debug", none, Meaning::for_nvcc},
    {"-std", "--std", separate, Meaning::for_nvcc},
    {"-Xcompiler", "--compiler-options", separate, Meaning::for_nvcc},
    {"-Xlinker", "--linker-options", separate, Meaning::for_nvcc},
    {"-Xptxas", "--ptxas-options", separate, Meaning::for_nvcc},
    {"-default-stream", "--default-stream", separate, Meaning::for_nvcc},
    {"-use_fast_math", "--use_fast_math", none, Meaning::for_nvcc},
    {"-extended-lambda", "--extended-lambda", none, Meaning::for_nvcc},
    {"-expt-extended-lambda", "--expt-extended-lambda", none, Meaning::for_nvcc},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", none, Meaning::for_nvcc},
    {"-c", "--compile", none, Meaning::not_a_program},
    {"-dc", "--device-c", none, Meaning::not_a_program},
    {"-ptx", "--ptx", none, Meaning::not_a_program},
    {"-dlto", "--dlink-time-opt", none, Meaning::no_ptx},
    // Last, since their names begin those of others.
    {"-I", "--include-path", attached, Meaning::include_folder},
    {"-L", "--library-path", attached, Meaning::library_folder},
    {"-D", "--define-macro", attached, Meaning::definition},
    {"-U", "--undefine-macro", attached, Meaning::for_nvcc},
    {"-O", "--optimize", attached, Meaning::for_nvcc},
    {"-l", "--library", attached, Meaning::for_nvcc},
}};

/// One option as it was written, in one word or two.
struct WrittenFlag {
  const NvccOption* option = nullptr;  ///< null if it is not one of the usual ones
  std::string value;
  Arguments words;
};

/// What follows the option's name in the word; none if the word is another option.
std::optional<std::string_view> after_name(const NvccOption& option, std::string_view word) {
  for (const std::string_view name : {option.long_name, option.short_name}) {
    if (!word.starts_with(name)) continue;
    const std::string_view rest = word.substr(name.size());
    if (rest.empty()) return rest;
    if (option.value == none) continue;
    if (rest[0] == '=' || rest[0] == ' ') return rest.substr(1);
    if (option.value == attached && name == option.short_name) return rest;
  }
  return std::nullopt;
}

WrittenFlag read_flag(std::span<const std::string> words) {
  for (const NvccOption& option : nvcc_options) {
    const std::optional<std::string_view> rest = after_name(option, words[0]);
    if (!rest) continue;
    const bool has_next = words.size() > 1;
    if (!rest->empty() || option.value == none) return {&option, std::string(*rest), {words[0]}};
    if (option.value == boolean && !(has_next && (words[1] == "true" || words[1] == "false"))) {
      return {&option, "true", {words[0]}};
    }
    if (!has_next) throw InputError(fmt::format("{} needs a value", words[0]));
    return {&option, words[1], {words[0], words[1]}};
  }
  return {.words = {words[0]}};
}

std::vector<WrittenFlag> read_flags(std::span<const std::string> words) {
  std::vector<WrittenFlag> flags;
  while (!words.empty()) words = words.subspan(flags.emplace_back(read_flag(words)).words.size());
  return flags;
}

[[noreturn]] void refuse_flag(const WrittenFlag& flag, std::string_view reason) {
  const std::string written = flag.words[0] + (flag.words.size() > 1 ? " " + flag.words[1] : "");
  throw InputError(
      fmt::format("cannot honour {}: {}", printable_line(ellipsize(written, 200)), reason));
}

constexpr std::string_view why_not_lto = "a build for link-time optimisation holds no PTX";

/// The machine code is always for the device that runs, so a list of it is only checked.
void check_code_list(const WrittenFlag& flag, std::string list) {
  std::erase_if(list, [](char letter) { return contains("[]\"'\\", {&letter, 1}); });
  std::ranges::replace(list, ',', '\n');
  for (const std::string_view word : split_lines(list)) {
    if (word.starts_with("lto_")) refuse_flag(flag, why_not_lto);
    if (!target_named(word)) refuse_flag(flag, fmt::format("\"{}\" is not an architecture", word));
  }
}

/// From "arch=compute_80,code=[sm_80,compute_80]".
std::string architecture_of_pair(const WrittenFlag& flag) {
  constexpr std::string_view first = "arch=";
  constexpr std::string_view second = ",code=";
  const std::size_t middle = flag.value.find(second);
  if (!flag.value.starts_with(first) || middle == std::string::npos) {
    refuse_flag(flag, "write it as in -gencode arch=compute_80,code=sm_80");
  }
  check_code_list(flag, flag.value.substr(middle + second.size()));
  return flag.value.substr(first.size(), middle - first.size());
}

void add_flag(Recipe& recipe, const WrittenFlag& flag) {
  switch (flag.option->meaning) {
    case Meaning::include_folder:
      return void(recipe.include_folders.emplace_back(flag.value));
    case Meaning::forced_include:
      return void(recipe.forced_includes.emplace_back(flag.value));
    case Meaning::library_folder:
      return recipe.flags.push_back("-L" + flag.value);
    case Meaning::definition:
      return recipe.definitions.push_back(flag.value);
    case Meaning::relocatable:
      if (flag.value != "true" && flag.value != "false") refuse_flag(flag, "say true or false");
      return void(recipe.is_relocatable = flag.value == "true");
    case Meaning::language:
      if (flag.value != "cu") refuse_flag(flag, "a source's name tells C from C++");
      return void(recipe.is_all_cuda = true);
    case Meaning::for_nvcc:
      // In one word, so that a value is never taken for a flag.
      return recipe.flags.push_back(fmt::format("{}{}{}", flag.option->short_name,
                                                flag.option->value == separate ? "=" : "",
                                                flag.value));
    case Meaning::not_a_program:
      refuse_flag(flag, "Casebook builds a whole program. Name all its sources, with -rdc");
    case Meaning::no_ptx:
      refuse_flag(flag, why_not_lto);
    default:
      return;
  }
}

}  // namespace

std::vector<std::string> take_architectures(Arguments& flags) {
  std::vector<std::string> architectures;
  std::optional<WrittenFlag> code;
  Arguments others;
  for (const WrittenFlag& flag : read_flags(flags)) {
    const Meaning meaning = flag.option != nullptr ? flag.option->meaning : Meaning::for_nvcc;
    if (meaning == Meaning::architecture) {
      if (flag.value.starts_with("lto_")) refuse_flag(flag, why_not_lto);
      architectures.push_back(flag.value);
    } else if (meaning == Meaning::generate_code) {
      architectures.push_back(architecture_of_pair(flag));
    } else if (meaning == Meaning::code) {
      check_code_list(flag, flag.value);
      code = flag;
    } else {
      append(others, flag.words);
    }
  }
  if (code && architectures.empty()) refuse_flag(*code, "it needs an -arch");
  flags = std::move(others);
  return architectures;
}

void add_nvcc_flags(Recipe& recipe, const Arguments& flags) {
  Arguments others = flags;
  append(recipe.architectures, take_architectures(others));
  for (const WrittenFlag& flag : read_flags(others)) {
    if (flag.option != nullptr) {
      add_flag(recipe, flag);
    } else {
      append(recipe.flags, flag.words);
    }
  }
}

Arguments take_nvcc_flags(Arguments& words, const Arguments& own_options) {
  Arguments taken;
  Arguments kept;
  for (std::span<const std::string> rest = words; !rest.empty();) {
    const bool is_value = !kept.empty() && rest.data() != words.data() &&
                          std::ranges::count(own_options, *(rest.data() - 1)) != 0;
    const WrittenFlag flag = is_value ? WrittenFlag{.words = {rest[0]}} : read_flag(rest);
    append(flag.option != nullptr ? taken : kept, flag.words);
    rest = rest.subspan(flag.words.size());
  }
  words = std::move(kept);
  return taken;
}

}  // namespace casebook::workshop
