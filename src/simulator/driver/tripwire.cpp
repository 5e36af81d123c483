// Stands where a simulated program looks for the CUDA driver. Whatever loads it, such as cuBLAS, is
// about to go round the simulator: it would fail quietly, or use a real GPU unchecked.
#include <dlfcn.h>

#include <filesystem>

namespace {

[[gnu::constructor]] void tell_simulator() {
  // By its path, since a program with a runtime of its own has not loaded the simulator.
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&tell_simulator), &self);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename(CASEBOOK_RUNTIME_NAME);
  void* const runtime = dlopen(path.c_str(), RTLD_LAZY);
  if (runtime == nullptr) return;
  using GetExportTable = int (*)(const void** table, const char* identifier);
  const void* table = nullptr;
  reinterpret_cast<GetExportTable>(dlsym(runtime, "cudaGetExportTable"))(&table,
                                                                         "casebook.driver1");
}

}  // namespace
