// Stands where a simulated program looks for the CUDA driver. Whatever loads it, such as cuBLAS, is
// about to go round the simulator: it would fail quietly, or use a real GPU unchecked.
#include <dlfcn.h>

namespace {

[[gnu::constructor]] void tell_simulator() {
  // A program with a static runtime has no simulator to tell, and leaves no log.
  void* const runtime = dlopen(CASEBOOK_RUNTIME_NAME, RTLD_LAZY | RTLD_NOLOAD);
  if (runtime == nullptr) return;
  using GetExportTable = int (*)(const void** table, const char* identifier);
  const void* table = nullptr;
  reinterpret_cast<GetExportTable>(dlsym(runtime, "cudaGetExportTable"))(&table,
                                                                         "casebook.driver1");
}

}  // namespace
