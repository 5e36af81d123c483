#pragma once

#include <cuda_runtime_api.h>

#include <cstring>

#include "harness/cuda_check.hpp"

namespace harness {

// For the runner: one of the simulator's tables, which docs/simulator.md describes, by its 16
// characters. Null on a GPU, which must not be asked: the sanitizer would report the refusal.
template <typename Table>
const Table* export_table(const char* name) {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0), "asking for the device's name");
  if (std::strstr(device.name, "Casebook") == nullptr) return nullptr;
  cudaUUID_t id;
  std::memcpy(id.bytes, name, sizeof id.bytes);
  const void* table = nullptr;
  check(cudaGetExportTable(&table, &id), std::string("asking the simulator for ") + name);
  return static_cast<const Table*>(table);
}

}  // namespace harness
