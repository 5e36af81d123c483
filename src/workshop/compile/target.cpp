#include "workshop/compile/target.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "support/architecture.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace casebook::workshop {
namespace {

/// nvcc's words for "whatever runs it".
bool means_any_device(std::string_view word) {
  return word == "native" || word == "all" || word == "all-major";
}

bool runs_on(const BuildTarget& target, int architecture) {
  if (target.variant == "a") return target.architecture == architecture;
  if (target.variant == "f" && target.architecture / 10 != architecture / 10) return false;
  return target.architecture <= architecture;
}

BuildTarget known_target(const std::string& word, const std::vector<int>& known,
                         const Toolchain& toolchain) {
  const std::optional<BuildTarget> target = target_named(word);
  if (!target) {
    throw InputError(fmt::format("\"{}\" is not an architecture: name one as in sm_80",
                                 printable_line(ellipsize(word, 60))));
  }
  if (std::ranges::count(known, target->architecture) == 0) {
    throw InputError(fmt::format("nvcc {} cannot build for {}. It knows sm_{}", toolchain.version,
                                 word, fmt::join(known, ", sm_")));
  }
  return *target;
}

BuildTarget own_target(const Processor& processor, const std::vector<int>& known) {
  const auto newer = std::ranges::upper_bound(known, processor.architecture);
  return portable_target(newer == known.begin() ? processor.architecture : *std::prev(newer),
                         processor);
}

}  // namespace

std::string BuildTarget::name() const {
  return fmt::format("{}_{}{}", machine_code == architecture ? "sm" : "compute", architecture,
                     variant);
}

Arguments BuildTarget::flags() const {
  const std::string ptx = ptx_target(architecture) + variant;
  return {"-arch=" + ptx,
          "-code=" + (machine_code == 0 ? ptx : fmt::format("sm_{}{}", machine_code, variant))};
}

std::optional<BuildTarget> target_named(std::string_view word) {
  for (const std::string_view prefix : {"sm_", "compute_"}) {
    if (word.starts_with(prefix)) word.remove_prefix(prefix.size());
  }
  std::string digits(word);
  BuildTarget target;
  if (digits.ends_with('a') || digits.ends_with('f')) {
    target.variant = digits.back();
    digits.pop_back();
  }
  if (digits.size() > 2 && digits[digits.size() - 2] == '.') digits.erase(digits.size() - 2, 1);
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, target.architecture);
  if (error != std::errc() || stop != end || target.architecture < 10) return std::nullopt;
  if (!target.variant.empty() && target.architecture < 90) return std::nullopt;
  return target;
}

BuildTarget choose_target(const std::vector<std::string>& asked, const Processor& processor,
                          const Toolchain& toolchain) {
  const std::vector<int> known = toolchain.architectures();
  if (asked.empty() || std::ranges::any_of(asked, means_any_device)) {
    BuildTarget target = own_target(processor, known);
    target.stands_for_newer = processor.is_simulator || !processor.is_known_to_nvcc;
    return target;
  }
  std::vector<BuildTarget> targets;
  targets.reserve(asked.size());
  for (const std::string& word : asked) targets.push_back(known_target(word, known, toolchain));
  std::ranges::sort(targets, {}, &BuildTarget::architecture);
  const auto newest = std::find_if(
      targets.rbegin(), targets.rend(),
      [&](const BuildTarget& target) { return runs_on(target, processor.architecture); });
  if (newest == targets.rend() && !processor.is_simulator) {
    throw InputError(fmt::format(
        "the {} is sm_{}, and cannot run code for {}. Ask for its own, or use `--on cpu`",
        processor.name, processor.architecture, fmt::join(asked, " or ")));
  }
  BuildTarget target = newest == targets.rend() ? targets.front() : *newest;
  target.machine_code = portable_target(target.architecture, processor).machine_code;
  // A list with a newer one says that the program has code for it, which this build leaves out.
  target.stands_for_newer =
      processor.is_simulator && target.architecture < targets.back().architecture;
  return target;
}

BuildTarget portable_target(int architecture, const Processor& processor) {
  if (processor.is_simulator || !processor.is_known_to_nvcc) return {architecture};
  return {.architecture = std::min(architecture, processor.architecture),
          .machine_code = processor.architecture};
}

}  // namespace casebook::workshop
