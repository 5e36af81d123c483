#pragma once

#include <cstddef>

#include "simulator/runtime/graphs/graph.hpp"

// Between the parameters of the node API and a node's work. The functions throw ApiFailure.
namespace casebook::simulator {

KernelCall kernel_work(Runtime& runtime, const cudaKernelNodeParams* parameters);
Copy copy_work(Runtime& runtime, const cudaMemcpy3DParms* parameters);
Copy copy_work(Runtime& runtime, const void* to, const void* from, std::size_t size,
               cudaMemcpyKind kind);
Copy copy_to_symbol_work(Runtime& runtime, const void* symbol, const void* from, std::size_t size,
                         std::size_t offset, cudaMemcpyKind kind);
Copy copy_from_symbol_work(Runtime& runtime, void* to, const void* symbol, std::size_t size,
                           std::size_t offset, cudaMemcpyKind kind);
Fill fill_work(Runtime& runtime, const cudaMemsetParams* parameters);
cudaHostNodeParams host_work(const cudaHostNodeParams* parameters);
cudaEvent_t checked_event(Runtime& runtime, cudaEvent_t event);
/// Puts the address in the parameters.
GraphAllocation allocation_work(Runtime& runtime, cudaGraph_t graph,
                                cudaMemAllocNodeParams* parameters);
#if CUDART_VERSION >= 12020
/// For any type but those that belong to one graph: child graphs, allocations and frees.
NodeWork replaceable_work(Runtime& runtime, const cudaGraphNodeParams& parameters);
#endif

/// Its arguments point into the node.
cudaKernelNodeParams kernel_parameters(Runtime& runtime, GraphNode& node);
cudaMemcpy3DParms copy_parameters(const Copy& copy);
cudaMemsetParams fill_parameters(const Fill& fill);

/// The task for a node that gets new parameters, which must be of its type.
std::shared_ptr<const Task> task_in_place_of(const Task& old, NodeWork work);

}  // namespace casebook::simulator
