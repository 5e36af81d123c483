#include "simulator/runtime/registry.hpp"

#include <algorithm>

#include "simulator/runtime/cuda_api.hpp"
#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/fat_binary.hpp"
#include "simulator/runtime/log_reporter.hpp"

namespace casebook::simulator {

int Kernel::max_threads() const {
  constexpr std::uint64_t most = device_model::max_threads_per_block;
  return static_cast<int>(std::min(code->max_threads.value_or(most), most));
}

int Kernel::max_shared_bytes() const {
  return code->module->target() >= 90 ? device_model::max_shared_bytes_of_sm_90
                                      : device_model::max_shared_bytes;
}

Binary& Registry::add_binary(const void* wrapper) {
  return binaries_.emplace_back(Binary{.wrapper = wrapper});
}

void Registry::add_kernel(Binary& binary, const void* host_function, const char* name) {
  // Files that instantiate one template share its host function; the first one's code runs.
  kernels_.try_emplace(host_function, Kernel{.binary = &binary, .name = name});
}

void Registry::add_variable(Binary& binary, const void* host_variable, const char* name) {
  variables_.try_emplace(host_variable, Variable{&binary, name});
}

Module& Registry::load(Binary& binary) {
  if (binary.module != nullptr) return *binary.module;
  Module* last = nullptr;
  for (std::string& ptx : ptx_of_fat_binary(binary.wrapper)) {
    last = &machine_.load(std::move(ptx), last);
    reporter_.report_target(ptx_target(last->target()));
  }
  binary.module = last;
  for (const Binary::ManagedVariable& managed : binary.managed_variables) {
    if (const Allocation* placed = binary.module->variable(managed.name)) {
      *managed.host_pointer = placed->bytes;
      add_variable(binary, placed->bytes, managed.name.c_str());
    }
  }
  return *binary.module;
}

Kernel& Registry::kernel(const void* host_function) {
  const auto found = kernels_.find(host_function);
  require(found != kernels_.end(), "The function is not a kernel.", cudaErrorInvalidResourceHandle);
  Kernel& kernel = found->second;
  if (kernel.code != nullptr) return kernel;

  Module& module = load(*kernel.binary);
  kernel.code = module.function(kernel.name);
  require(kernel.code != nullptr, "The program holds no code for the kernel.",
          cudaErrorInvalidDeviceFunction);
  constexpr std::uint64_t available = device_model::default_shared_bytes;
  kernel.static_shared_bytes = module.static_shared_bytes(*kernel.code);
  kernel.max_dynamic_shared_bytes = available - std::min(kernel.static_shared_bytes, available);
  return kernel;
}

const Allocation& Registry::variable(const void* host_variable) {
  const auto found = variables_.find(host_variable);
  const Allocation* placed = nullptr;
  if (found != variables_.end()) placed = load(*found->second.binary).variable(found->second.name);
  require(placed != nullptr, "The symbol is not a __device__ or __constant__ variable.",
          cudaErrorInvalidSymbol);
  return *placed;
}

bool Registry::has_launched_caller_of(std::string_view builtin) const {
  for (const auto& [host_function, kernel] : kernels_) {
    if (!kernel.was_launched) continue;
    for (const Function* function : reachable_functions(*kernel.code)) {
      const auto is_it = [&](const Call& call) { return call.builtin == builtin; };
      if (std::any_of(function->calls.begin(), function->calls.end(), is_it)) return true;
    }
  }
  return false;
}

void Registry::reset() {
  for (auto& [host_function, kernel] : kernels_) kernel = {kernel.binary, kernel.name};
  for (Binary& binary : binaries_) {
    binary.module = nullptr;
    // The host reaches these without a call that would load them.
    if (!binary.managed_variables.empty()) load(binary);
  }
}

}  // namespace casebook::simulator
