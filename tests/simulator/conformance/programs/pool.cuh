#pragma once

// An allocator that declares its blocks with NVTX. Where the toolkit lacks that header, making one
// ends the program with the status of a skipped test.
#include <cstdio>
#include <cstdlib>

#if __has_include(<nvtx3/nvToolsExtMem.h>)
#include <nvtx3/nvToolsExtMem.h>

template <typename Description>
Description described() {
  return {NVTX_EXT_COMPATID_MEM, sizeof(Description)};
}

class Pool {
 public:
  Pool() {
    cudaMalloc(&cells, 4096);
    domain_ = nvtxDomainCreateA("pool");
    const nvtxMemVirtualRangeDesc_t range{4096, cells};
    auto heap = described<nvtxMemHeapDesc_t>();
    heap.usage = NVTX_MEM_HEAP_USAGE_TYPE_SUB_ALLOCATOR;
    heap.type = NVTX_MEM_TYPE_VIRTUAL_ADDRESS;
    heap.typeSpecificDescSize = sizeof range;
    heap.typeSpecificDesc = &range;
    heap_ = nvtxMemHeapRegister(domain_, &heap);
  }
  ~Pool() { cudaFree(cells); }

  int* take(size_t first, size_t count) {
    const nvtxMemVirtualRangeDesc_t range{count * sizeof(int), cells + first};
    auto batch = described<nvtxMemRegionsRegisterBatch_t>();
    batch.regionType = NVTX_MEM_TYPE_VIRTUAL_ADDRESS;
    batch.heap = heap_;
    batch.regionCount = 1;
    batch.regionDescElementSize = sizeof range;
    batch.regionDescElements = &range;
    nvtxMemRegionsRegister(domain_, &batch);  // declares a block
    return cells + first;
  }
  void resize(int* block, size_t count) {
    const nvtxMemVirtualRangeDesc_t range{count * sizeof(int), block};
    auto batch = described<nvtxMemRegionsResizeBatch_t>();
    batch.regionType = NVTX_MEM_TYPE_VIRTUAL_ADDRESS;
    batch.regionDescCount = 1;
    batch.regionDescElementSize = sizeof range;
    batch.regionDescElements = &range;
    nvtxMemRegionsResize(domain_, &batch);
  }
  void give_back(int* block) {
    const nvtxMemRegionRef_t reference{block};
    auto batch = described<nvtxMemRegionsUnregisterBatch_t>();
    batch.refType = NVTX_MEM_REGION_REF_TYPE_POINTER;
    batch.refCount = 1;
    batch.refElementSize = sizeof reference;
    batch.refElements = &reference;
    nvtxMemRegionsUnregister(domain_, &batch);  // takes a block back
  }
  void reset() { nvtxMemHeapReset(domain_, heap_); }
  void unregister() { nvtxMemHeapUnregister(domain_, heap_); }

  int* cells;

 private:
  nvtxDomainHandle_t domain_;
  nvtxMemHeapHandle_t heap_;
};
#else
struct Pool {
  Pool() {
    std::printf("This toolkit has no nvtx3/nvToolsExtMem.h.\n");
    std::exit(77);
  }
  int* take(size_t, size_t) { return cells; }
  void resize(int*, size_t) {}
  void give_back(int*) {}
  void reset() {}
  void unregister() {}
  int* cells = nullptr;
};
#endif
