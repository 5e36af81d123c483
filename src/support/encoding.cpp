#include "support/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <string_view>

#include "support/error.hpp"

namespace casebook {
namespace {

/// iconv must be told. Text with no mark begins in ASCII, where every other byte is zero.
const char* utf16_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) return "UTF-16";
  if (bytes.size() < 4) return nullptr;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return "UTF-16BE";
  return nullptr;
}

/// Half a character, as at the end of a log that was cut, is left out.
std::string to_utf8(std::string& bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8//IGNORE", encoding);
  if (converter == reinterpret_cast<iconv_t>(-1)) {
    throw EnvironmentError("this system cannot convert UTF-16; save the file as UTF-8");
  }
  std::string text(bytes.size() / 2 * 3, '\0');  // Two bytes become three at most.
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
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
  if (const char* const encoding = utf16_encoding(bytes)) bytes = to_utf8(bytes, encoding);
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  replace_bare_returns(bytes);
  return bytes;
}

}  // namespace casebook
