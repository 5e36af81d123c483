#include "simulator/machine/function.hpp"

#include "simulator/machine/module.hpp"
#include "support/demangle.hpp"

namespace casebook::simulator {

std::string demangle(std::string_view symbol) {
  std::string name = demangle_symbol(symbol);
  // nvcc puts a file's static functions in a namespace that it makes up.
  for (std::size_t start; (start = name.find("_INTERNAL_")) != std::string::npos;) {
    const std::size_t end = name.find("::", start);
    if (end == std::string::npos) break;
    name.erase(start, end + 2 - start);
  }
  return name;
}

std::string Function::name() const { return demangle(syntax->name); }

evidence::Frames Function::frames_at(const Instruction& instruction) const {
  if (instruction.syntax->location < 0) return {{.function = name()}};
  const ptx::Module& source = module->syntax();
  evidence::Frames frames;
  for (int index = instruction.syntax->location; index >= 0;) {
    const ptx::Location& location = body.locations[index];
    const auto file = source.files.find(location.file);
    const auto inlined = source.strings.find(location.function_label);
    frames.push_back(
        {.function = inlined == source.strings.end() ? name() : demangle(inlined->second),
         .file = file == source.files.end() ? "" : file->second,
         .line = location.line});
    index = location.inlined_at;
  }
  return frames;
}

}  // namespace casebook::simulator
