#include "evidence/render/fingerprints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "evidence/pack/sources.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// Without its spaces, which a formatter may change. Empty if the pack lacks the source.
std::string code_at(const Pack& pack, const Frame& frame) {
  const SourceFile* const source = find_source(pack, frame.file);
  if (source == nullptr || frame.line <= 0) return "";
  std::string_view rest = source->text;
  for (int line = 1; line < frame.line && !rest.empty(); ++line) take_line(rest);
  std::string code(take_line(rest));
  std::erase_if(code, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return code;
}

std::string lasting_traits(const Pack& pack, const PlacedFinding& placed) {
  const Finding& finding = *placed.finding;
  const std::optional<ApiError>& error = finding.site->api_error;
  // Which access of a race comes first is chance.
  const bool has_access = finding.access && finding.kind != Kind::race;
  std::string traits = fmt::format("{}\n{}\n{}\n{}\n", name_of(finding.kind),
                                   has_access ? name_of(*finding.access) : "",
                                   error ? error->name + ' ' + error->call : "", placed.follow_on);
  if (const Frame* const frame = placed.frame) {
    traits += fmt::format("{}\n{}\n{}", base_name(frame->file), qualified_name(frame->function),
                          code_at(pack, *frame));
  }
  return traits;
}

}  // namespace

std::vector<std::string> fingerprints(const Pack& pack, std::span<const PlacedFinding> placed) {
  // Equals are counted down the file, since threads report in no fixed order.
  const auto lines = [&](std::size_t index) {
    const Frame* const fault = fault_frame(*placed[index].finding);
    return std::pair(placed[index].frame != nullptr ? placed[index].frame->line : 0,
                     fault != nullptr ? fault->line : 0);
  };
  std::vector<std::size_t> order(placed.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, lines);
  std::vector<std::string> result(placed.size());
  std::map<std::string, int> seen;
  for (const std::size_t index : order) {
    const std::string hash = sha256_hex(lasting_traits(pack, placed[index])).substr(0, 16);
    result[index] = fmt::format("{}:{}", hash, ++seen[hash]);
  }
  return result;
}

}  // namespace casebook::evidence
