#include "simulator/machine/function.hpp"

#include <charconv>

#include "simulator/machine/module.hpp"
#include "simulator/ptx/syntax.hpp"
#include "support/demangle.hpp"

namespace casebook::simulator {
namespace {

std::string file_of(const ptx::Location& location, const ptx::Module& source) {
  const auto file = source.files.find(location.file);
  return file == source.files.end() ? "" : file->second;
}

}  // namespace

std::string demangle(std::string_view symbol) {
  // With -rdc, a static name follows the file's identifier, and that its length.
  if (constexpr std::string_view mark = "__nv_static_"; symbol.starts_with(mark)) {
    std::size_t length = 0;
    const char* const end = std::from_chars(symbol.data() + mark.size(), symbol.end(), length).ptr;
    const std::size_t start = end - symbol.data() + length + 2;
    if (length != 0 && start < symbol.size()) symbol.remove_prefix(start);
  }
  std::string name = demangle_symbol(symbol);
  // nvcc puts a file's static functions in a namespace that it makes up.
  for (std::size_t start; (start = name.find("_INTERNAL_")) != std::string::npos;) {
    const std::size_t end = name.find("::", start);
    if (end == std::string::npos) break;
    name.erase(start, end + 2 - start);
  }
  return name;
}

std::string Function::name() const { return demangle(symbol); }

evidence::Frames Function::frames_at(const Instruction& instruction) const {
  if (instruction.location < 0) return {{.function = name()}};
  const ptx::Module& source = module->syntax();
  evidence::Frames frames;
  for (int index = instruction.location; index >= 0;) {
    const ptx::Location& location = body->locations[index];
    const auto inlined = source.strings.find(location.function_label);
    frames.push_back(
        {.function = inlined == source.strings.end() ? name() : demangle(inlined->second),
         .file = file_of(location, source),
         .line = location.line});
    index = location.inlined_at;
  }
  return frames;
}

evidence::Frame Function::heading() const {
  if (!body || body->locations.empty()) return {.function = name()};
  const ptx::Location& first = body->locations.front();
  return {.function = name(), .file = file_of(first, module->syntax()), .line = first.line};
}

}  // namespace casebook::simulator
