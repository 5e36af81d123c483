#include "evidence/story/remarks.hpp"

#include <fmt/format.h>

#include "evidence/file_name.hpp"

namespace casebook::evidence::story {

std::string word_remark(const facts::UnfencedReader& reader) {
  return fmt::format(
      "The access at {}:{} relies on the flag, counter or lock that is read at {}:{}, and no fence "
      "that reaches the writer lies between the two lines. Much accepted code has none, but the "
      "PTX memory model asks for __threadfence() or an acquire on the reader's side too.",
      base_name(reader.access.file), reader.access.line, base_name(reader.flag_read.file),
      reader.flag_read.line);
}

}  // namespace casebook::evidence::story
