#include <utility>

#include "simulator/runtime/api_call.hpp"
#include "simulator/runtime/error_texts.hpp"

using namespace casebook::simulator;

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return last_error(); }

const char* cudaGetErrorName(cudaError_t error) { return error_texts(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return error_texts(error).description; }
