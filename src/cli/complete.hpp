#pragma once

#include <map>
#include <string>
#include <vector>

namespace casebook::cli {

/// For each command ("" is the top), each option or positional, and its type as the help shows it:
/// empty for a flag, and "a|b" for a choice.
using Vocabulary = std::map<std::string, std::map<std::string, std::string>>;

/// For a shell: prints what the last of the words could become. Nothing means a file name.
int run_complete(Vocabulary vocabulary, std::vector<std::string> words);

}  // namespace casebook::cli
