#include "simulator/runtime/other_runtime.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <link.h>
#include <unistd.h>

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "simulator/runtime/binary_libraries.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

constexpr std::string_view runtime_stem = "libcudart.so";

int add_loaded_file(dl_phdr_info* loaded, std::size_t, void* files) {
  std::error_code ignored;
  static_cast<std::vector<std::filesystem::path>*>(files)->push_back(
      *loaded->dlpi_name == '\0' ? std::filesystem::read_symlink("/proc/self/exe", ignored)
                                 : loaded->dlpi_name);
  return 0;
}

/// It has device code to register, and asks for no library to register it with.
bool has_static_runtime(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(
      elf_begin(descriptor, ELF_C_READ_MMAP, nullptr), elf_end);
  std::size_t names = 0;
  elf_getshdrstrndx(elf.get(), &names);
  bool has_device_code = false;
  bool needs_runtime = false;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    const char* const found = elf_strptr(elf.get(), names, header.sh_name);
    const std::string_view name = found != nullptr ? found : "";
    has_device_code |= name == ".nvFatBinSegment";
    if (const Elf_Data* data = name == ".dynstr" ? elf_getdata(section, nullptr) : nullptr) {
      needs_runtime = contains({static_cast<const char*>(data->d_buf), data->d_size}, runtime_stem);
    }
  }
  close(descriptor);
  return has_device_code && !needs_runtime;
}

}  // namespace

std::optional<std::string> describe_other_runtime() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&add_loaded_file), &self);
  const std::filesystem::path simulator = self.dli_fname;
  std::vector<std::filesystem::path> files;
  dl_iterate_phdr(add_loaded_file, &files);
  for (const std::filesystem::path& file : files) {
    const std::string name = file.filename();
    if (file == simulator || is_binary_library(name)) continue;
    if (name == simulator.filename()) {
      return fmt::format(
          "NVIDIA's own {}, to which the program's RPATH leads. Link with `-Xlinker "
          "--enable-new-dtags`; in CMake, add `LINKER:--enable-new-dtags` to the link options",
          name);
    }
    if (name.starts_with(runtime_stem)) {
      return fmt::format(
          "{}, since it stands in for {}. Build the program and Casebook with the same CUDA "
          "Toolkit",
          name, simulator.filename().string());
    }
    if (has_static_runtime(file)) {
      return fmt::format(
          "the static CUDA runtime in {}. Link with `-cudart shared`; in CMake, set "
          "CMAKE_CUDA_RUNTIME_LIBRARY to Shared",
          name);
    }
  }
  return std::nullopt;
}

}  // namespace casebook::simulator
