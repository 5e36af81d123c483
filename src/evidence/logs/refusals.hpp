#pragma once

#include <string_view>

// Each throws an InputError that says what the file is, and how to get a log from it.
namespace casebook::evidence {

/// An archive holds a log's lines as they are, among other files' lines. So may a program.
void refuse_binary_wrapper(std::string_view bytes);

/// Lines in JSON strings would be read with their quotes and escapes, and so give false findings.
void refuse_quoted_log(std::string_view text);

/// For text that holds no finding and no line of a sanitizer.
[[noreturn]] void refuse_other_text(std::string_view text);

}  // namespace casebook::evidence
