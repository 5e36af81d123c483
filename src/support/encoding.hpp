#pragma once

#include <string>

namespace casebook {

/// A file's bytes as text: UTF-16 becomes UTF-8, a byte-order mark goes, and a lone CR becomes LF.
/// Logs, sources and suppressions all come through here.
std::string decode_text(std::string bytes);

}  // namespace casebook
