#include "evidence/walkthrough/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "evidence/names.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

std::string plain_place(const Frame& frame) {
  if (frame.file.empty() || frame.line <= 0) return "";
  return fmt::format("{}:{}", base_name(frame.file), frame.line);
}

/// "pool<float> in blur.cu:31"
std::string frame_phrase(const Frame& frame, const PlaceNamer& name_place) {
  std::string place = name_place ? name_place(frame) : plain_place(frame);
  const std::string function = short_name(frame.function);
  if (function.empty()) return place;
  return place.empty() ? function : fmt::format("{} in {}", function, place);
}

std::string thread_phrase(const std::optional<Index3>& thread, const std::optional<Index3>& block) {
  std::string phrase = thread ? "by thread " + format_index(*thread) : "";
  if (block) phrase += (thread ? " in block " : "in block ") + format_index(*block);
  return phrase;
}

std::string address_phrase(const Finding& finding) {
  if (!finding.address) return "";
  const std::string_view verdict = finding.kind == Kind::out_of_bounds ? " is out of bounds"
                                   : finding.kind == Kind::misaligned  ? " is misaligned"
                                                                       : "";
  return fmt::format("Address {}{}", format_address(*finding.address), verdict);
}

std::string nearest_phrase(const Finding& finding) {
  if (!finding.nearest) return "";
  const bool is_own = finding.nearest->relation == Relation::inside &&
                      finding.kind != Kind::out_of_bounds && finding.kind != Kind::misaligned;
  if (is_own) {
    return fmt::format("{} an allocation of {}", distance_text(finding),
                       counted(finding.nearest->size, "byte"));
  }
  return distance_text(finding) + " the nearest allocation";
}

}  // namespace

std::string finding_title(const Finding& finding) {
  const Site& site = *finding.site;
  const std::string_view access = finding.access ? name_of(*finding.access) : "access";
  switch (finding.kind) {
    case Kind::out_of_bounds:
      return fmt::format("Out-of-bounds {}", access);
    case Kind::misaligned:
      return fmt::format("Misaligned {}", access);
    case Kind::use_after_free:
      return "Use after free";
    case Kind::uninitialized:
      return "Read of uninitialised memory";
    case Kind::race:
      return finding.space ? fmt::format("Race in {} memory", name_of(*finding.space)) : "Race";
    case Kind::barrier:
      return "Barrier error";
    case Kind::leak:
      return "Memory leak";
    case Kind::api_error:
      if (site.title.starts_with("CUDA API Warning")) return "CUDA API warning";
      if (!site.api_error) return "CUDA API error";
      return printable_line(
          fmt::format("{} (error {})", ellipsize(site.api_error->name, 60), site.api_error->code));
    case Kind::assertion:
      return "Failed assertion";
    case Kind::trap:
      return "Trap";
    case Kind::dead_frame:
      return "Use of a dead stack frame";
    case Kind::deadlock:
      return "Deadlock";
    case Kind::not_finite:
      return "NaN or infinity";
    case Kind::other:
      break;
  }
  return printable_line(ellipsize(site.title, 80));
}

std::vector<std::string> finding_lines(const Finding& finding, const FrameJudge& judge,
                                       const PlaceNamer& name_place) {
  constexpr std::size_t most_of_a_list = 6;
  const Site& site = *finding.site;
  std::vector<std::string> lines;
  const auto add = [&](std::string_view lead, const std::string& text) {
    if (!text.empty()) lines.push_back(printable_line(ellipsize(std::string(lead) + text, 400)));
  };
  add("", site.title);
  const Frame* const fault = fault_frame(finding);
  const Frame* const user = judge.user_frame(finding);
  if (fault != nullptr) {
    const bool names_access = finding.kind == Kind::race && finding.access;
    add(names_access ? fmt::format("{} at ", name_of(*finding.access)) : "at ",
        frame_phrase(*fault, name_place));
  }
  if (user != nullptr && user != fault && related_place_of(finding, user) == nullptr) {
    add(fault != nullptr             ? "called from "
        : finding.kind == Kind::leak ? "allocated at "
                                     : "at ",
        frame_phrase(*user, name_place));
  }
  add("", thread_phrase(finding.thread, finding.block));
  add("", address_phrase(finding));
  add("", nearest_phrase(finding));
  for (std::size_t index = 0; index < std::min(site.related.size(), most_of_a_list); ++index) {
    const RelatedPlace& place = site.related[index];
    const Frame* const frame = judge.telling_frame(place.frames);
    const std::string where = frame != nullptr ? frame_phrase(*frame, name_place) : "";
    const std::string who = thread_phrase(place.thread, place.block);
    if (where.empty() && who.empty()) continue;
    add(related_label(place),
        (where.empty() ? "" : " at " + where) + (who.empty() ? "" : " " + who));
  }
  for (std::size_t index = 0; index < std::min(site.details.size(), most_of_a_list); ++index) {
    add("", site.details[index]);
  }
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  return lines;
}

std::string related_label(const RelatedPlace& place) {
  if (place.role == RelatedPlace::Role::allocation) return "allocated";
  if (place.role == RelatedPlace::Role::release) return "freed";
  if (place.role == RelatedPlace::Role::capture) return "captured";
  if (place.role == RelatedPlace::Role::replay) return "replayed";
  return place.access ? fmt::format("conflicting {}", name_of(*place.access)) : "also";
}

std::string distance_text(const Finding& finding) {
  if (!finding.nearest) return "";
  const NearestAllocation& nearest = *finding.nearest;
  if (nearest.distance) {
    return fmt::format("{} {}", counted(*nearest.distance, "byte"), name_of(nearest.relation));
  }
  if (!finding.address || nearest.base == 0 || *finding.address < nearest.base) return "inside";
  const std::uint64_t offset = *finding.address - nearest.base;
  const std::uint64_t end = offset + finding.size.value_or(0);
  if (finding.kind == Kind::out_of_bounds && offset < nearest.size && end > nearest.size) {
    return fmt::format("ends {} after", counted(end - nearest.size, "byte"));
  }
  return counted(offset, "byte") + " into";
}

std::string byte_size(std::uint64_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  constexpr std::string_view units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  double size = static_cast<double>(bytes) / 1024;
  for (; size >= 1024; size /= 1024) ++unit;
  std::string number = fmt::format("{:.1f}", size);
  if (number.ends_with(".0")) number.resize(number.size() - 2);
  return fmt::format("{} {}", number, units[unit]);
}

std::vector<std::string> paragraphs(std::string_view text) {
  std::vector<std::string> result;
  bool continues = false;
  while (!text.empty()) {
    const std::string line = printable_line(trim(take_line(text)));
    if (continues && !line.empty()) {
      result.back() += ' ' + line;
    } else if (!line.empty()) {
      result.push_back(line);
    }
    continues = !line.empty();
  }
  return result;
}

}  // namespace casebook::evidence
