#pragma once

#include <driver_types.h>

// For the runner: what `under_load` needs of the calls that usage.cpp sees. A handle is a stream or
// an event.
namespace harness::busy_queries {

// Whether to say "not ready" without asking the runtime. The caller must have put its own caller's
// registers on the stack.
bool refuses(const void* handle);

void note_answer(const void* handle, cudaError_t status);

// After any other call, which may have waited.
void forget();

}  // namespace harness::busy_queries
