#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace casebook::evidence {

struct Lexeme {
  enum class Kind : std::uint8_t {
    space,
    comment,
    directive,  ///< #include
    word,
    number,
    quoted,          ///< a string, a character or a header's name
    launch_bracket,  ///< <<< or >>>
    mark,            ///< `->`, `::` or any other single byte
  };

  Kind kind;
  std::string_view text;
};

/// Splits CUDA C++, a line at a time from the top of its file. It takes any text.
class CppLexer {
 public:
  /// Together they are the line, which they point into.
  std::vector<Lexeme> split(std::string_view line);

 private:
  Lexeme next(std::string_view text, bool is_first, bool includes);

  bool in_comment_ = false;
  bool in_launch_ = false;
};

}  // namespace casebook::evidence
