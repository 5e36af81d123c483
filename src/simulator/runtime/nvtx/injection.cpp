// NVTX is all headers: a program loads the library that NVTX_INJECTION64_PATH names, and that fills
// a table of functions. Older toolkits lack the memory API's header, while a program may bring
// its own, so the layouts are spelled out here.
#include <dlfcn.h>
#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <span>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/lifetime.hpp"
#include "simulator/runtime/nvtx/declared_pools.hpp"

namespace casebook::simulator {
namespace {

constexpr std::uint16_t memory_module = 1;
constexpr std::uint16_t known_layout = 0x0102;
constexpr std::uint32_t sub_allocator_usage = 1;
constexpr std::uint32_t virtual_address_type = 1;

struct NvtxSegment {
  std::size_t id;
  std::size_t slot_count;
  std::intptr_t* slots;
};

struct NvtxModule {
  std::uint16_t version, size, id, layout;
  std::size_t segment_count;
  NvtxSegment* segments;
};

struct NvtxRange {
  std::uint64_t size;
  std::uint64_t base;
};

struct NvtxHeap {
  std::uint16_t layout, size;
  std::uint32_t reserved, usage, type;
  std::size_t range_size;
  const NvtxRange* range;
};

template <typename Element>
struct NvtxArray {
  std::size_t count;
  std::size_t stride;
  const Element* elements;

  std::span<const Element> all() const {
    require(elements != nullptr || count == 0, "The array is a null pointer.");
    return {elements, count};
  }
};

template <typename Element>
struct NvtxBatch {
  std::uint16_t layout, size;
  std::uint32_t type;
  NvtxArray<Element> array;
};

struct NvtxNewBlocks {
  std::uint16_t layout, size;
  std::uint32_t type;
  DeclaredPools::HeapId heap;
  NvtxArray<NvtxRange> array;
  std::uint64_t* handles;
};

template <typename Description>
const Description& checked_description(const Description* description) {
  require(description != nullptr, "The description is a null pointer.");
  require(description->layout == known_layout, "Its extCompatID must be NVTX_EXT_COMPATID_MEM.");
  return *description;
}

/// NVTX returns no errors, so a failure is only a finding.
void nvtx_call(const char* name, ApiBody body) {
  host_call(
      [&](Runtime& runtime) {
        try {
          body(runtime);
        } catch (const ApiFailure& failure) {
          if (!runtime.reporter.admit()) return;
          evidence::Site site{.title = fmt::format("Invalid call to {}", name),
                              .details = {failure.reason},
                              .host_frames = runtime.reporter.host_frames(capture_host_stack())};
          runtime.reporter.report(
              {.kind = evidence::Kind::other,
               .site = std::make_shared<const evidence::Site>(std::move(site))});
        }
      },
      name);
}

/// The process-wide heap, 0, and a heap with a fixed layout restrict nothing.
DeclaredPools::HeapId register_heap(const void*, const NvtxHeap* description) {
  DeclaredPools::HeapId id = 0;
  nvtx_call("nvtxMemHeapRegister", [&](Runtime& runtime) {
    const NvtxHeap& heap = checked_description(description);
    if (heap.usage != sub_allocator_usage) return;
    require(heap.type == virtual_address_type && heap.range != nullptr,
            "It needs the type NVTX_MEM_TYPE_VIRTUAL_ADDRESS, and a range.");
    id = runtime.declared_pools->add_heap(heap.range->base, heap.range->size);
  });
  return id;
}

void unregister_heap(const void*, DeclaredPools::HeapId id) {
  if (id == 0) return;
  nvtx_call("nvtxMemHeapUnregister",
            [&](Runtime& runtime) { runtime.declared_pools->remove_heap(id); });
}

void reset_heap(const void*, DeclaredPools::HeapId id) {
  nvtx_call("nvtxMemHeapReset", [&](Runtime& runtime) { runtime.declared_pools->reset_heap(id); });
}

/// A block's handle is its address.
void register_blocks(const void*, const NvtxNewBlocks* description) {
  nvtx_call("nvtxMemRegionsRegister", [&](Runtime& runtime) {
    const NvtxNewBlocks& batch = checked_description(description);
    require(batch.type == virtual_address_type,
            "Its regionType must be NVTX_MEM_TYPE_VIRTUAL_ADDRESS.");
    std::uint64_t* handle = batch.handles;
    for (const NvtxRange& range : batch.array.all()) {
      if (handle != nullptr) *handle++ = range.base;
      runtime.declared_pools->add_block(batch.heap, range.base, range.size);
    }
  });
}

void resize_blocks(const void*, const NvtxBatch<NvtxRange>* description) {
  nvtx_call("nvtxMemRegionsResize", [&](Runtime& runtime) {
    for (const NvtxRange& range : checked_description(description).array.all()) {
      runtime.declared_pools->resize_block(range.base, range.size);
    }
  });
}

void unregister_blocks(const void*, const NvtxBatch<std::uint64_t>* description) {
  nvtx_call("nvtxMemRegionsUnregister", [&](Runtime& runtime) {
    for (const std::uint64_t base : checked_description(description).array.all()) {
      runtime.declared_pools->remove_block(base);
    }
  });
}

void restrict_permissions() {
  nvtx_call("nvtxMemPermissionsAssign", [](Runtime& runtime) {
    runtime.reporter.report_partial(
        "The program restricts memory with nvtxMemPermissionsAssign or nvtxMemPermissionsBind, and "
        "the simulator does not check those permissions.");
  });
}

void mark_initialised(const void*, cudaStream_t stream, std::uint8_t is_per_thread,
                      const NvtxBatch<NvtxRange>* description) {
  nvtx_call("nvtxMemCudaMarkInitialized", [&](Runtime& runtime) {
    const StreamId id =
        runtime.stream(stream == nullptr && is_per_thread != 0 ? cudaStreamPerThread : stream).id;
    for (const NvtxRange range : checked_description(description).array.all()) {
      const Allocation* const allocation =
          runtime.allocator.find(reinterpret_cast<void*>(range.base));
      require(allocation != nullptr && allocation->contains(range.base, range.size),
              "A range is not within an allocation.");
      runtime.work.add(id, [&runtime, allocation, range](const StreamWork& work) {
        if (!allocation->live) return;
        runtime.machine.notify(&Observer::on_host_access,
                               HostAccess{.allocation = *allocation,
                                          .offset = range.base - allocation->base,
                                          .size = range.size,
                                          .access = evidence::Access::write,
                                          .stack = work.host_stack,
                                          .is_assumed = true});
      });
    }
  });
}

void fill_slots(const NvtxSegment& segment) {
  const auto put = [&](std::size_t slot, auto* function) {
    if (slot < segment.slot_count) segment.slots[slot] = reinterpret_cast<std::intptr_t>(function);
  };
  put(0, register_heap);
  put(1, unregister_heap);
  put(2, reset_heap);
  put(3, register_blocks);
  put(4, resize_blocks);
  put(5, unregister_blocks);
  put(7, restrict_permissions);
  put(11, restrict_permissions);
  put(16, mark_initialised);
}

[[gnu::constructor]] void offer_library_to_nvtx() {
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&fill_slots), &own);
  setenv("NVTX_INJECTION64_PATH", std::filesystem::absolute(own.dli_fname).c_str(), 1);
}

}  // namespace
}  // namespace casebook::simulator

#pragma GCC visibility push(default)
extern "C" {

// Ranges and marks do nothing here.
int InitializeInjectionNvtx2(const void*) { return 1; }

int InitializeInjectionNvtxExtension(const void* description) {
  using namespace casebook::simulator;
  const auto& module = *static_cast<const NvtxModule*>(description);
  if (module.id != memory_module) return 1;
  nvtx_call("nvtxMemHeapRegister", [&](Runtime& runtime) {
    using enum casebook::evidence::Tool;
    const auto tool = runtime.settings.tool;
    if (module.layout != known_layout) {
      runtime.reporter.report_partial(fmt::format(
          "The program uses version {:#06x} of NVTX's memory API, and the simulator reads {:#06x}, "
          "so its pools are not checked.",
          module.layout, known_layout));
    } else if (module.segment_count != 0 && (tool == simulator || tool == memcheck)) {
      fill_slots(module.segments[0]);
    }
  });
  return 1;
}
}
#pragma GCC visibility pop
