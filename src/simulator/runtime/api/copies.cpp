#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/transfer.hpp"

using namespace casebook::simulator;

namespace {

cudaError_t copy_1d(const char* call, void* to, const void* from, size_t size, cudaMemcpyKind kind,
                    Queueing queueing) {
  return device_call(
      [&](Runtime& runtime) { copy_memory(runtime, {to}, {from}, one_row(size), kind, queueing); },
      call);
}

cudaError_t copy_2d(const char* call, Pitched to, Pitched from, cudaExtent extent,
                    cudaMemcpyKind kind, Queueing queueing) {
  return device_call(
      [&](Runtime& runtime) {
        for (const size_t pitch : {to.row_pitch, from.row_pitch}) {
          if (extent.height > 1) require_pitch(pitch, extent.width, cudaErrorInvalidPitchValue);
          if (extent.height == 1 && pitch != 0)
            require_pitch(pitch, extent.width, cudaErrorInvalidValue);
        }
        copy_memory(runtime, to, from, extent, kind, queueing);
      },
      call);
}

cudaError_t copy_3d(const char* call, const cudaMemcpy3DParms* copy, Queueing queueing) {
  return device_call(
      [&](Runtime& runtime) {
        require_no_arrays(copy);
        copy_memory(runtime, box_at(copy->dstPtr, copy->dstPos, copy->extent),
                    box_at(copy->srcPtr, copy->srcPos, copy->extent), copy->extent, copy->kind,
                    queueing);
      },
      call);
}

cudaError_t copy_to_symbol(const char* call, const void* symbol, const void* from, size_t size,
                           size_t offset, cudaMemcpyKind kind, Queueing queueing) {
  return device_call(
      [&](Runtime& runtime) {
        const Pitched to = symbol_range(runtime, symbol, offset, size);
        require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost, "",
                cudaErrorInvalidMemcpyDirection);
        copy_memory(runtime, to, {from}, one_row(size), kind, queueing);
      },
      call);
}

cudaError_t copy_from_symbol(const char* call, void* to, const void* symbol, size_t size,
                             size_t offset, cudaMemcpyKind kind, Queueing queueing) {
  return device_call(
      [&](Runtime& runtime) {
        const Pitched from = symbol_range(runtime, symbol, offset, size);
        require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice, "",
                cudaErrorInvalidMemcpyDirection);
        copy_memory(runtime, {to}, from, one_row(size), kind, queueing);
      },
      call);
}

cudaError_t fill(const char* call, const cudaPitchedPtr& to, int value, cudaExtent extent,
                 Queueing queueing) {
  return device_call(
      [&](Runtime& runtime) {
        if (extent.height > 1) require_pitch(to.pitch, extent.width, cudaErrorInvalidValue);
        set_memory(runtime, {to.ptr, to.pitch, to.pitch * to.ysize}, value, extent, queueing);
      },
      call);
}

Queueing async_on(cudaStream_t stream) { return {stream, true}; }

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return copy_1d(__func__, to, from, size, kind, {});
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_1d(__func__, to, from, size, kind, async_on(stream));
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_2d(__func__, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_2d(__func__, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind,
                 async_on(stream));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_3d(__func__, copy, {}); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_3d(__func__, copy, async_on(stream));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_to_symbol(__func__, symbol, from, size, offset, kind, {});
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(__func__, symbol, from, size, offset, kind, async_on(stream));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_from_symbol(__func__, to, symbol, size, offset, kind, {});
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_from_symbol(__func__, to, symbol, size, offset, kind, async_on(stream));
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return device_call([&](Runtime& runtime) {
    const Allocation& variable = runtime.registry.variable(symbol);
    output(pointer) = pointer_to(variable);
    runtime.machine.memory().expose(variable);
  });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return device_call(
      [&](Runtime& runtime) { output(size) = runtime.registry.variable(symbol).size; });
}

cudaError_t cudaMemset(void* to, int value, size_t size) {
  return fill(__func__, {to}, value, one_row(size), {});
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t size, cudaStream_t stream) {
  return fill(__func__, {to}, value, one_row(size), async_on(stream));
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return fill(__func__, {to, pitch}, value, {width, height, 1}, {});
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return fill(__func__, {to, pitch}, value, {width, height, 1}, async_on(stream));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill(__func__, to, value, extent, {});
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill(__func__, to, value, extent, async_on(stream));
}
