#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "evidence/logs/header.hpp"

namespace casebook::evidence {

/// The sites of a log by their text.
using SiteCache = std::unordered_map<std::string, std::shared_ptr<const Site>>;

/// A record of a text log while its lines arrive. The numbers that differ from thread to thread are
/// read at once; the rest is only collected, and parsed if no earlier record had the same text.
class Record {
 public:
  explicit Record(const Header& header);

  /// False, with nothing taken, if the line is of no form that a record's lines have.
  bool add_line(std::string_view line);
  void add_detail(std::string_view line) { keep(Part::detail, line); }

  /// Whether any line said where it happened.
  bool has_place() const { return has_place_; }

  Finding finish(SiteCache& sites) const;

 private:
  /// Opens each line of `text_`.
  enum class Part : char {
    title = 'a',
    fault,
    device_frame,
    backtrace,
    host_frame,
    module,
    other_access,
    detail,
  };

  void keep(Part part, std::string_view text);
  bool add_address(std::string_view line);
  bool add_nearest(std::string_view line);
  bool add_race_access(std::string_view line);
  Site parse_site() const;

  Finding finding_;
  std::string text_;
  Part last_part_ = Part::title;
  bool has_fault_ = false;
  bool has_place_ = false;
};

/// Whether the line has a form that only the inside of a record has.
bool is_inner_line(std::string_view line);

}  // namespace casebook::evidence
