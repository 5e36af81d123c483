#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

#include "evidence/names.hpp"
#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/device_model.hpp"
#include "simulator/runtime/error_texts.hpp"
#include "simulator/runtime/graphs/graphs.hpp"
#include "simulator/runtime/host_threads.hpp"
#include "simulator/runtime/ignored_attributes.hpp"
#include "simulator/runtime/kernel_call.hpp"
#include "simulator/runtime/occupancy.hpp"

using namespace casebook;
using namespace casebook::simulator;

namespace {

constexpr cudaError_t bad_shape_error =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

Index3 as_index(dim3 size) { return {size.x, size.y, size.z}; }

std::uint64_t volume_of(dim3 size) { return std::uint64_t{size.x} * size.y * size.z; }

void check_dimensions(const char* what, Index3 size, Index3 limit) {
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    if (size[axis] >= 1 && size[axis] <= limit[axis]) continue;
    throw ApiFailure{bad_shape_error,
                     fmt::format("The {} is {}, and its {} must be from 1 to {}.", what,
                                 evidence::format_index(size), "xyz"[axis], limit[axis])};
  }
}

void check_limits(const Kernel& kernel, const cudaLaunchConfig_t& config, bool is_cooperative) {
  check_dimensions("grid", as_index(config.gridDim), device_model::max_grid);
  check_dimensions("block", as_index(config.blockDim), device_model::max_block);
  const auto threads = static_cast<int>(volume_of(config.blockDim));
  if (threads > kernel.max_threads()) {
    throw ApiFailure{
        threads > device_model::max_threads_per_block ? bad_shape_error : cudaErrorInvalidValue,
        fmt::format("The block has {} threads, and this kernel allows {}.", threads,
                    kernel.max_threads())};
  }
  // nvcc refuses such a kernel when it builds for a GPU, but not when it stops at PTX.
  if (kernel.static_shared_bytes > device_model::default_shared_bytes) {
    throw ApiFailure{cudaErrorInvalidPtx,
                     fmt::format("The kernel declares {} bytes of __shared__ variables, and the "
                                 "limit is {}.",
                                 kernel.static_shared_bytes, device_model::default_shared_bytes)};
  }
  if (config.dynamicSmemBytes > kernel.max_dynamic_shared_bytes) {
    throw ApiFailure{cudaErrorInvalidValue,
                     fmt::format("The launch asks for {} bytes of dynamic shared memory, and this "
                                 "kernel allows {}.",
                                 config.dynamicSmemBytes, kernel.max_dynamic_shared_bytes)};
  }
  const std::uint64_t resident =
      Machine::multiprocessor_count * resident_blocks(kernel, threads, config.dynamicSmemBytes);
  if (is_cooperative && volume_of(config.gridDim) > resident) {
    throw ApiFailure{cudaErrorCooperativeLaunchTooLarge,
                     fmt::format("Only {} of these blocks fit the device at once.", resident)};
  }
}

std::vector<std::byte> pack_parameters(const Function& kernel, void** arguments) {
  require(arguments != nullptr || kernel.parameters.empty(), "The list of arguments is null.");
  std::vector<std::byte> bytes(kernel.signature_bytes);
  for (const ParameterSlot slot : kernel.parameters) {
    std::memcpy(bytes.data() + slot.offset, *arguments++, slot.size);
  }
  return bytes;
}

cudaError_t error_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::completed:
      return cudaSuccess;
    case Outcome::illegal_address:
    case Outcome::stack_overflow:
      return cudaErrorIllegalAddress;
    case Outcome::misaligned_address:
      return cudaErrorMisalignedAddress;
    case Outcome::illegal_instruction:
      return cudaErrorIllegalInstruction;
    case Outcome::assertion:
      return cudaErrorAssert;
    case Outcome::stalled:
      return cudaErrorLaunchTimeout;
    case Outcome::trap:
      break;
  }
  return cudaErrorLaunchFailure;
}

/// Memcheck ends a kernel itself at a bad access, and synccheck at any error. Other failures get a
/// notice, since nothing else in the log need say that the kernel failed.
cudaError_t error_on_a_gpu(Runtime& runtime, Outcome outcome, bool has_findings) {
  using enum Outcome;
  const evidence::Tool tool = runtime.settings.tool;
  const bool is_bad_access = outcome == illegal_address || outcome == misaligned_address;
  if (tool == evidence::Tool::memcheck ? is_bad_access
                                       : tool == evidence::Tool::synccheck && has_findings) {
    return cudaErrorLaunchFailure;
  }
  const cudaError_t error = error_of(outcome);
  if (outcome == stalled) {
    runtime.reporter.report_notice(
        "A kernel would never finish, so a GPU hangs here. The simulator ended it.");
  } else if (outcome != completed) {
    runtime.reporter.report_notice(fmt::format("A kernel ended with {}.", error_texts(error).name));
  }
  return error;
}

void run_launch(Runtime& runtime, Launch& launch, std::uint32_t number, const StreamWork& work,
                bool is_cooperative) {
  const Allocation* workspace = nullptr;
  if (is_cooperative) {
    // A variable, so that it counts as zeroed.
    workspace = &runtime.machine.memory().allocate(Allocation::Kind::variable, 8, {});
    launch.grid_workspace = workspace->base;
  }
  launch.host_stack = work.host_stack;
  if (const auto cut = runtime.filter.apply(launch)) runtime.reporter.report_partial(*cut);
  const bool plays_a_gpu = runtime.settings.plays_a_gpu();
  if (plays_a_gpu) launch.slack = &runtime.slack;
  const std::uint64_t errors_before = runtime.reporter.errors();
  const Outcome outcome = runtime.recording.run(launch, number, [&](const Launch& it) {
    return runtime.sampler.is_active() ? runtime.sampler.run(it) : runtime.machine.run(it);
  });
  const cudaError_t error =
      plays_a_gpu ? error_on_a_gpu(runtime, outcome, runtime.reporter.errors() != errors_before)
                  : error_of(outcome);
  if (error != cudaSuccess) runtime.work.fail(work, error);
  if (workspace != nullptr) runtime.machine.release(*workspace, {});
  if (launch.only_block) assume_all_written(runtime.machine, launch.host_stack);
}

void launch_kernel(Runtime& runtime, const void* function, const cudaLaunchConfig_t& config,
                   void** arguments, bool is_cooperative) {
  Captures& captures = runtime.graphs->captures;
  const StreamId stream = captures.use(config.stream);
  if (!captures.takes_work(stream)) {
    queue_launch(runtime, stream,
                 check_launch(runtime, function, config, arguments, is_cooperative));
    if (runtime.launches_block.value_or(false)) runtime.wait_for_stream(stream);
    return;
  }
  try {
    captures.add(stream, check_launch(runtime, function, config, arguments, is_cooperative));
  } catch (const ApiFailure&) {
    Captures::invalidate(*captures.of(stream));
    throw;
  }
}

}  // namespace

namespace casebook::simulator {

KernelCall check_launch(Runtime& runtime, const void* function, const cudaLaunchConfig_t& config,
                        void** arguments, bool is_cooperative) {
  require(function != nullptr, "The kernel is a null pointer.", cudaErrorInvalidDeviceFunction);
  const Kernel& kernel = runtime.registry.kernel(function);
  check_limits(kernel, config, is_cooperative);
  report_ignored_attributes(runtime.reporter, *kernel.code, config);
  return {function,
          config.gridDim,
          config.blockDim,
          config.dynamicSmemBytes,
          pack_parameters(*kernel.code, arguments),
          is_cooperative};
}

void queue_launch(Runtime& runtime, StreamId stream, KernelCall call) {
  Kernel& kernel = runtime.registry.kernel(call.function);
  kernel.was_launched = true;
  runtime.host_watch.on_launch_issued(call.parameters);
  const bool is_cooperative = call.is_cooperative;
  Launch launch{.kernel = kernel.code,
                .shape = {as_index(call.grid), as_index(call.block)},
                .parameters = std::move(call.parameters),
                .dynamic_shared_bytes = call.shared_bytes,
                .schedule = runtime.settings.schedule,
                .stack_bytes = runtime.options.limits.at(cudaLimitStackSize)};
  launch.budget = runtime.settings.budget;
  launch.host_runs_on = program_has_another_thread;
  const std::uint32_t number = runtime.recording.issue(launch);
  runtime.work.add_launch(
      stream,
      [&runtime, launch = std::move(launch), number,
       is_cooperative](const StreamWork& work) mutable {
        run_launch(runtime, launch, number, work, is_cooperative);
      },
      *kernel.code);
}

bool read_launch_attributes(std::span<const cudaLaunchAttribute> attributes) {
  bool is_cooperative = false;
  for (const cudaLaunchAttribute& attribute : attributes) {
    switch (attribute.id) {
      case cudaLaunchAttributeCooperative:
        is_cooperative = attribute.val.cooperative != 0;
        break;
      case cudaLaunchAttributeIgnore:
      case cudaLaunchAttributeAccessPolicyWindow:
      case cudaLaunchAttributeSynchronizationPolicy:
      case cudaLaunchAttributeProgrammaticStreamSerialization:
      case cudaLaunchAttributePriority:
      case cudaLaunchAttributeMemSyncDomainMap:
      case cudaLaunchAttributeMemSyncDomain:
        break;
      default:
        throw Unsupported(fmt::format("launch attribute {}", static_cast<int>(attribute.id)));
    }
  }
  return is_cooperative;
}

}  // namespace casebook::simulator

cudaError_t cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    launch_kernel(runtime, function, {grid, block, shared_bytes, stream}, arguments, false);
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    launch_kernel(runtime, function, {grid, block, shared_bytes, stream}, arguments, true);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* function,
                                void** arguments) {
  return device_call([&](Runtime& runtime) {
    require(config != nullptr, "The configuration is a null pointer.");
    launch_kernel(runtime, function, *config, arguments,
                  read_launch_attributes({config->attrs, config->numAttrs}));
  });
}
