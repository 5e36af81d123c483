#pragma once

// A table runs many operations over the same operands, one thread for each triple. The operands
// come from memory, so that no compiler can fold them. The output is a line of operands, then a
// line of results for each operation, all in hex.
#include "scenario.cuh"

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

struct Triple {
  u64 a, b, c;
};

struct Table {
  static constexpr int max_rows = 200;
  static constexpr int name_bytes = 160;

  const Triple* operands;
  u64* results;
  char* names;
};

__device__ inline unsigned column() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ __noinline__ void record(Table table, int row, const char* name, u64 result) {
  table.results[row * gridDim.x * blockDim.x + column()] = result;
  if (column() != 0) return;
  for (int i = 0; name[i] != 0; ++i) table.names[row * Table::name_bytes + i] = name[i];
}

inline void run_table(void (*kernel)(Table), std::vector<Triple> operands) {
  while (operands.size() % 32 != 0) operands.push_back(operands.front());
  const size_t columns = operands.size();
  const Buffer<Triple> inputs(operands);
  const Buffer<u64> outputs(columns * Table::max_rows);
  const Buffer<char> labels(Table::name_bytes * Table::max_rows);
  kernel<<<columns / 32, 32>>>({inputs, outputs, labels});
  SHOW(cudaDeviceSynchronize());

  std::printf("operands\t");
  for (const Triple& triple : operands) {
    std::printf("%llx,%llx,%llx ", triple.a, triple.b, triple.c);
  }
  const std::vector<u64> results = outputs.read();
  const std::vector<char> names = labels.read();
  for (size_t row = 0; names[row * Table::name_bytes] != 0; ++row) {
    std::printf("\n%s\t", &names[row * Table::name_bytes]);
    for (size_t i = 0; i < columns; ++i) std::printf("%llx ", results[row * columns + i]);
  }
  std::printf("\n");
}

/// A scenario whose body is device code, with the operands in `in`.
#define TABLE(name, triples) \
  __device__ void name##_rows(Table table, Triple in, int row); \
  __global__ void name##_kernel(Table table) { \
    name##_rows(table, table.operands[column()], 0); \
  } \
  SCENARIO(name) { run_table(name##_kernel, triples); } \
  __device__ void name##_rows(Table table, Triple in, int row)

using Register_h = u16;
using Register_r = u32;
using Register_l = u64;

/// One row of PTX. D and S are the constraints (h, r or l) of the result %0, and of the operands
/// %1, %2 and %3. %4 and %5 are the second and third operand in 32 bits, and %6 the third in 64.
#define PTX(D, S, text) \
  { \
    Register_##D result; \
    asm volatile("{ .reg .pred p, q; .reg .b32 t; " text "; }" \
                 : "=" #D(result) \
                 : #S(Register_##S(in.a)), #S(Register_##S(in.b)), #S(Register_##S(in.c)), \
                   "r"(u32(in.b)), "r"(u32(in.c)), "l"(in.c)); \
    record(table, row++, text, result); \
  }

#define UNARY(W, mnemonic) PTX(W, W, mnemonic " %0, %1")
#define BINARY(W, mnemonic) PTX(W, W, mnemonic " %0, %1, %2")
#define TERNARY(W, mnemonic) PTX(W, W, mnemonic " %0, %1, %2, %3")
#define COMPARE(W, mnemonic) PTX(r, W, mnemonic " p, %1, %2; selp.u32 %0, 1, 0, p")

#define EACH_ROUNDING(ROW, W, opcode, rest) \
  ROW(W, opcode ".rn" rest) ROW(W, opcode ".rz" rest) \
  ROW(W, opcode ".rm" rest) ROW(W, opcode ".rp" rest)

#define EACH_ORDERED_COMPARISON(W, rest) \
  COMPARE(W, "setp.eq" rest) COMPARE(W, "setp.ne" rest) COMPARE(W, "setp.lt" rest) \
  COMPARE(W, "setp.le" rest) COMPARE(W, "setp.gt" rest) COMPARE(W, "setp.ge" rest)

#define EACH_FLOAT_COMPARISON(W, rest) \
  EACH_ORDERED_COMPARISON(W, rest) EACH_ORDERED_COMPARISON(W, "u" rest) \
  COMPARE(W, "setp.num" rest) COMPARE(W, "setp.nan" rest)
