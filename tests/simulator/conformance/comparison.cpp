#include "simulator/conformance/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <sstream>

#include "simulator/conformance/bounds.hpp"
#include "support/text.hpp"

namespace casebook::testing {
namespace {

/// A label, a tab, and words.
struct Row {
  explicit Row(std::string_view line) : label(line.substr(0, line.find('\t'))) {
    std::istringstream rest{std::string(line.substr(label.size()))};
    words.assign(std::istream_iterator<std::string>(rest), {});
  }

  std::string_view label;
  std::vector<std::string> words;
};

std::uint64_t hex_value(const std::string& word) { return std::stoull(word, nullptr, 16); }

/// Which of several double-precision NaNs an instruction passes on depends on the order in which a
/// GPU's compiler puts the operands, so any of them will do.
bool passes_on_one_of_several_nans(std::string_view instruction, std::string operands,
                                   std::uint64_t result) {
  if (!contains(instruction, ".f64") || !contains(instruction, "%2")) return false;
  constexpr std::uint64_t quiet_bit = 1ULL << 51;
  std::replace(operands.begin(), operands.end(), ',', ' ');
  std::istringstream words(operands);
  std::vector<std::uint64_t> nans;
  for (int left = contains(instruction, "%3") ? 3 : 2; left > 0; --left) {
    std::uint64_t bits = 0;
    words >> std::hex >> bits;
    if (std::isnan(std::bit_cast<double>(bits))) nans.push_back(bits | quiet_bit);
  }
  return nans.size() > 1 && std::count(nans.begin(), nans.end(), result) != 0;
}

/// Empty if every result is one that the instruction may give.
std::string table_difference(const Row& operands, const Row& gpu, const Row& simulator) {
  constexpr std::size_t examples_shown = 6;
  std::string examples;
  std::size_t count = 0;
  for (std::size_t i = 0; i < gpu.words.size(); ++i) {
    const std::uint64_t result = hex_value(simulator.words[i]);
    if (agrees(gpu.label, hex_value(gpu.words[i]), result)) continue;
    if (passes_on_one_of_several_nans(gpu.label, operands.words[i], result)) continue;
    if (++count > examples_shown) continue;
    examples += fmt::format("\n    operands {}: GPU {}, simulator {}", operands.words[i],
                            gpu.words[i], simulator.words[i]);
  }
  if (count == 0) return {};
  return fmt::format("{}: {} of {} differ{}", gpu.label, count, gpu.words.size(), examples);
}

}  // namespace

std::vector<std::string> differences(std::string_view gpu, std::string_view simulator) {
  std::vector<std::string> found;
  Row operands("");
  while (!gpu.empty() || !simulator.empty()) {
    const std::string_view expected = take_line(gpu);
    const std::string_view actual = take_line(simulator);
    if (expected.starts_with("operands\t")) operands = Row(expected);
    if (expected == actual) continue;

    const Row gpu_row(expected);
    const Row simulator_row(actual);
    const std::size_t columns = operands.words.size();
    if (columns != 0 && gpu_row.label == simulator_row.label && gpu_row.label != operands.label &&
        gpu_row.words.size() == columns && simulator_row.words.size() == columns) {
      std::string difference = table_difference(operands, gpu_row, simulator_row);
      if (!difference.empty()) found.push_back(std::move(difference));
    } else {
      found.push_back(fmt::format("GPU:       {}\nsimulator: {}", ellipsize(expected, 400),
                                  ellipsize(actual, 400)));
    }
  }
  return found;
}

}  // namespace casebook::testing
