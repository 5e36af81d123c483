#include "simulator/recorder/debug_info.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/format.h>
#include <libelf.h>

#include <cstring>

#include "simulator/machine/launch.hpp"

namespace casebook::simulator::recorder {
namespace {

/// The least that libdw opens: a header, the sections, their names and their table.
std::string elf_image(const std::map<std::string_view, std::string>& sections) {
  std::string image(sizeof(Elf64_Ehdr), '\0');
  std::string names(1, '\0');
  std::vector<Elf64_Shdr> table(1);
  const auto add = [&](std::string_view name, Elf64_Word type, const std::string& bytes) {
    const auto name_offset = static_cast<Elf64_Word>(names.size());
    names.append(name).push_back('\0');
    table.push_back({.sh_name = name_offset,
                     .sh_type = type,
                     .sh_offset = image.size(),
                     .sh_size = bytes.size(),
                     .sh_addralign = 1});
    image += bytes;
  };
  for (const auto& [name, bytes] : sections) add(name, SHT_PROGBITS, bytes);
  add(".shstrtab", SHT_STRTAB, names);
  image.resize((image.size() + 7) / 8 * 8);

  const Elf64_Ehdr header{
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = ET_EXEC,
      .e_machine = EM_CUDA,
      .e_version = EV_CURRENT,
      .e_shoff = image.size(),
      .e_ehsize = sizeof(Elf64_Ehdr),
      .e_shentsize = sizeof(Elf64_Shdr),
      .e_shnum = static_cast<Elf64_Half>(table.size()),
      .e_shstrndx = static_cast<Elf64_Half>(table.size() - 1)};
  std::memcpy(image.data(), &header, sizeof header);
  image.append(reinterpret_cast<const char*>(table.data()), table.size() * sizeof(Elf64_Shdr));
  return image;
}

}  // namespace

DebugInfo::DebugInfo(const Module& module, Lines& lines) : module_(module), lines_(lines) {
  ptx::DebugSections sections = debug_sections(module);
  if (sections.bytes[".debug_info"].empty()) return;
  symbols_ = std::move(sections.symbols);
  image_ = elf_image(sections.bytes);
  elf_version(EV_CURRENT);
  elf_.reset(elf_memory(image_.data(), image_.size()), elf_end);
  dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr), dwarf_end);
  if (!dwarf_)
    throw Unsupported(fmt::format("this program's debug information ({})", dwarf_errmsg(-1)));

  Dwarf_Die root;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    index(Die(dwarf_.get(), dwarf_dieoffset(&root)), false);
  }
}

void DebugInfo::index(const Die& parent, bool is_in_function) {
  for (const Die& die : parent.children()) {
    const int tag = die.tag();
    if (tag == DW_TAG_variable && !is_in_function) variables_.push_back(die);
    if (tag == DW_TAG_subprogram) {
      for (const Die::Range range : die.ranges()) functions_.emplace(symbol(range.begin), die);
    }
    if (tag != DW_TAG_enumeration_type) index(die, is_in_function || tag == DW_TAG_subprogram);
  }
}

std::optional<Die> DebugInfo::function(const FunctionNames& names) const {
  for (const auto& [label, position] : names.labels) {
    if (position != 0) continue;
    if (const auto found = functions_.find(label); found != functions_.end()) return found->second;
  }
  return std::nullopt;
}

std::string_view DebugInfo::symbol(std::uint64_t address) const {
  const std::uint64_t position = (address >> 32) - 1;
  return position < symbols_.size() ? symbols_[position] : "";
}

Line DebugInfo::declaration(const Die& die) const {
  return line_of(die, DW_AT_decl_file, DW_AT_decl_line);
}

Line DebugInfo::call_site(const Die& die) const {
  return line_of(die, DW_AT_call_file, DW_AT_call_line);
}

/// PTX has no line table: ptxas would make it from the `.file` and `.loc` directives.
Line DebugInfo::line_of(const Die& die, unsigned file_attribute, unsigned line_attribute) const {
  const std::map<int, std::string>& files = source_files(module_);
  const auto file = files.find(static_cast<int>(die.number(file_attribute).value_or(0)));
  if (file == files.end()) return {};
  return lines_.at(file->second, static_cast<int>(die.number(line_attribute).value_or(0)));
}

}  // namespace casebook::simulator::recorder
