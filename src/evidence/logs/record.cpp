#include "evidence/logs/record.hpp"

#include "evidence/logs/location.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

/// `Read access at LOC [4 hazards]` or `Read Thread (1,0,0) at LOC`
void add_other_access(std::string_view line, Site& site, std::uint64_t& hazards) {
  Scanner scanner(line);
  RelatedPlace place{.access = scanner.access()};
  if (scanner.take(" Thread ")) place.thread = scanner.triple();
  scanner.through(" at ");
  std::string_view location = scanner.rest();
  if (const std::size_t at = location.rfind(" ["); at != std::string_view::npos) {
    Scanner count(location.substr(at + 2));
    if (const auto number = count.number(); number && count.take(" hazard")) {
      hazards += *number;
      location = location.substr(0, at);
    }
  }
  place.frames.push_back(parse_location(location));
  site.related.push_back(std::move(place));
}

/// A stream-ordered record has a backtrace for each of the allocation, the free and the use.
std::optional<RelatedPlace::Role> backtrace_role(std::string_view moment, const Finding& finding) {
  if (contains(moment, "Free")) return RelatedPlace::Role::release;
  const bool allocation = contains(moment, "allocation") || contains(moment, "Malloc");
  if (allocation && finding.kind != Kind::leak) return RelatedPlace::Role::allocation;
  return std::nullopt;
}

}  // namespace

Record::Record(const Header& header) : finding_(header.finding) {
  text_.reserve(512);
  keep(Part::title, header.title);
  if (!header.location.empty()) keep(Part::fault, header.location);
}

void Record::keep(Part part, std::string_view text) {
  if (part == Part::fault && has_fault_) part = Part::device_frame;
  has_fault_ = has_fault_ || part == Part::fault;
  has_place_ = has_place_ || (part != Part::title && part != Part::detail);
  last_part_ = part;
  text_ += static_cast<char>(part);
  text_ += text;
  text_ += '\n';
}

bool Record::add_line(std::string_view line) {
  Scanner scanner(line);
  if (scanner.take("Host Frame:")) {
    keep(Part::host_frame, scanner.rest());
  } else if (scanner.take("Device Frame:")) {
    keep(Part::device_frame, scanner.rest());
  } else if (scanner.take("at ")) {
    keep(Part::fault, scanner.rest());
  } else if (scanner.take("by thread ")) {
    finding_.thread = scanner.triple();
    if (scanner.take(" in block ")) finding_.block = scanner.triple();
    has_place_ = true;
  } else if (scanner.take("Saved host backtrace")) {
    keep(Part::backtrace, scanner.rest());
  } else if (last_part_ == Part::host_frame && (line == "in" || scanner.take("in "))) {
    keep(Part::module, line.substr(2));
  } else if (line.starts_with("Current Value") || line.starts_with("Uninitialized access ")) {
    add_detail(line);
  } else if (line.starts_with("Invalid range on access by")) {
    finding_.kind = Kind::out_of_bounds;
    add_detail(line);
  } else {
    return add_address(line) || add_nearest(line) || add_race_access(line);
  }
  return true;
}

bool Record::add_address(std::string_view line) {
  Scanner scanner(line);
  if (scanner.take("during ")) {
    const auto access = scanner.access();
    if (!scanner.through("access to address ")) return false;
    finding_.access = access;
  } else if (!scanner.take("Access to ") && !scanner.take("Address ") &&
             !scanner.take("Access at ")) {
    return false;
  }
  const auto address = scanner.address();
  const bool is_shortened = !address && (scanner.take("0x") || scanner.take("<") ||
                                         scanner.take("...") || scanner.take("\u2026"));
  if (!address && !is_shortened) return false;
  // An invalid access always has a verdict, so without one the line was cut, maybe in its digits.
  const bool may_be_cut = scanner.rest().empty() && finding_.kind == Kind::out_of_bounds &&
                          finding_.space == Space::global;
  if (!finding_.address && !may_be_cut) finding_.address = address;
  if (!scanner.through(" is ")) return true;
  const auto kind = kind_of_verdict(scanner.rest());
  // A verdict that was cut off must not unsettle the header's kind.
  const bool whole = scanner.rest().starts_with("not ") || contains(scanner.rest(), "allocated");
  if (finding_.kind == Kind::out_of_bounds && (kind || whole)) {
    finding_.kind = kind.value_or(Kind::other);
  }
  if (!kind) add_detail("The address is " + std::string(scanner.rest()));
  return true;
}

bool Record::add_nearest(std::string_view line) {
  Scanner scanner(line);
  if (!scanner.take("and is ")) return false;
  NearestAllocation nearest;
  if (!scanner.take("inside")) {
    nearest.distance = scanner.number();
    if (!nearest.distance || !(scanner.take(" bytes ") || scanner.take(" byte "))) return false;
    if (scanner.take("after")) {
      nearest.relation = Relation::after;
    } else if (scanner.take("before")) {
      nearest.relation = Relation::before;
    } else {
      return false;
    }
  }
  if (scanner.through(" at ")) nearest.base = scanner.address().value_or(0);
  if (scanner.through(" of size ")) {
    const auto size = scanner.number();
    if (scanner.take(" byte")) nearest.size = size.value_or(0);
  }
  finding_.nearest = nearest;
  return true;
}

bool Record::add_race_access(std::string_view line) {
  Scanner scanner(line);
  const bool further = scanner.take("and ");
  const std::string_view text = scanner.rest();
  const auto access = scanner.access();
  if (!access || !scanner.take(further ? " access at " : " Thread ")) return false;
  if (further || has_fault_) {
    keep(Part::other_access, text);
    return true;
  }
  finding_.access = access;
  finding_.thread = scanner.triple();
  scanner.through(" at ");
  keep(Part::fault, scanner.rest());
  return true;
}

Site Record::parse_site() const {
  Site site;
  std::uint64_t hazards = 0;
  bool related_backtrace = false;
  bool related_access = false;
  const auto frames = [&](bool related, Frames& own) -> Frames& {
    return related ? site.related.back().frames : own;
  };
  for (std::string_view line : split_lines(text_)) {
    const auto part = static_cast<Part>(line.front());
    line.remove_prefix(1);
    switch (part) {
      case Part::title:
        site.title = line;
        site.api_error = parse_api_error(line);
        break;
      case Part::fault:
        site.device_frames.insert(site.device_frames.begin(), parse_location(line));
        break;
      case Part::device_frame:
        // The first device frame stands for the `at` line, so one that is missing keeps its place.
        if (!has_fault_ && site.device_frames.empty()) site.device_frames.emplace_back();
        frames(related_access, site.device_frames).push_back(parse_location(line));
        break;
      case Part::backtrace: {
        const auto role = backtrace_role(line, finding_);
        related_backtrace = role.has_value();
        related_access = false;
        if (role) site.related.push_back({.role = *role});
        break;
      }
      case Part::host_frame:
        frames(related_backtrace, site.host_frames).push_back(parse_location(line));
        break;
      case Part::module:
        frames(related_backtrace, site.host_frames).back().module = trim(line);
        break;
      case Part::other_access:
        add_other_access(line, site, hazards);
        related_access = true;
        related_backtrace = false;
        break;
      case Part::detail:
        site.details.emplace_back(line);
        break;
    }
  }
  if (hazards > 0) site.details.push_back(counted(hazards, "hazard"));
  return site;
}

Finding Record::finish(SiteCache& sites) const {
  Finding finding = finding_;
  std::shared_ptr<const Site>& site = sites[text_];
  if (!site) site = std::make_shared<const Site>(parse_site());
  finding.site = site;
  return finding;
}

bool is_inner_line(std::string_view line) {
  const bool plain_words = line.starts_with("at ") && !contains(line, "0x");
  return !plain_words && Record(Header{}).add_line(line);
}

}  // namespace casebook::evidence
