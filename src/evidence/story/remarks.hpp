#pragma once

#include <string>

#include "evidence/facts/remarks.hpp"

namespace casebook::evidence::story {

std::string word_remark(const facts::UnfencedReader& reader);

}  // namespace casebook::evidence::story
