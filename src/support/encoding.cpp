#include "support/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <string_view>

#include "support/error.hpp"

namespace casebook {
namespace {

const char* utf16_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff")) return "UTF-16BE";
  if (bytes.size() < 4) return nullptr;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return "UTF-16BE";
  return nullptr;
}

std::string from_utf16(std::string& bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (opened == reinterpret_cast<iconv_t>(-1)) {
    throw EnvironmentError("this system cannot convert UTF-16; save the file as UTF-8");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  char* in = bytes.data();
  std::size_t in_left = bytes.size();
  while (in_left >= 2) {
    char chunk[1 << 14];
    char* out = chunk;
    std::size_t out_left = sizeof chunk;
    const bool failed = iconv(opened, &in, &in_left, &out, &out_left) == std::size_t(-1);
    if (failed && errno != E2BIG && in_left >= 2) {  // Half of a surrogate pair.
      in += 2;
      in_left -= 2;
    }
    text.append(chunk, out);
  }
  return text;
}

/// As old Macs end their lines, and progress bars theirs.
void replace_bare_returns(std::string& text) {
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos;) {
    const std::size_t end = std::min(text.find_first_not_of('\r', at), text.size());
    if (end == text.size() || text[end] != '\n') text.replace(at, end - at, end - at, '\n');
    at = end;
  }
}

}  // namespace

std::string decode_text(std::string bytes) {
  if (const char* const encoding = utf16_encoding(bytes)) bytes = from_utf16(bytes, encoding);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  replace_bare_returns(bytes);
  return bytes;
}

}  // namespace casebook
