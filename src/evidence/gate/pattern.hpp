#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace casebook::evidence {

/// A field of a suppression: a name as it was saved, or a regular expression for the whole name.
class Pattern {
 public:
  /// Throws InputError if the text is neither.
  explicit Pattern(std::string text);

  bool matches(std::string_view name) const { return name == text_ || fits_(name); }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::function<bool(std::string_view)>
      fits_;  ///< keeps <regex>, which compiles slowly, out of here
};

}  // namespace casebook::evidence
