#include "simulator/tracer/planted_program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <string_view>

namespace casebook::testing {
namespace {

// Each statement makes {v} from {u}, with a small constant {k}. A spoilt value stays spoilt.
constexpr std::array<std::string_view, 9> hops = {
    "const int {v} = {u} + {k};",
    "const int {v} = {u} - t + (t ^ {k});",
    "const int {v} = shifted({u}, {k});",
    "const int {v} = t % 3 == 1 ? {u} + n : {u} + {k};",
    "const int {v} = __shfl_xor_sync(~0U, {u}, {k});",
    "__shared__ int s{v}[64];\ns{v}[t] = {u};\n__syncthreads();\nconst int {v} = s{v}[t ^ 32];",
    "int {v} = {u};\nfor (int i = 0; i < {k}; ++i) {{\n{v} += i;\n}}",
    "int {v} = {u};\nif (t < n + {k}) {{\n{v} = {u} + t;\n}}",
    "int a{v}[2];\na{v}[t & 1] = {u};\nconst int {v} = a{v}[t % 2];"};

struct Spoiler {
  std::string_view statement;
  std::string_view origin;
};
constexpr std::array<Spoiler, 4> spoilers = {{
    {"const int {v} = {u} + 900000 * {k};", ""},
    {"const int {v} = {u} - n * 1000;", ""},
    {"const int {v} = {u} + n * 150000000;", "wrap"},
    {"const int {v} = {u} + wide;", "narrowing"},
}};

class Planter {
 public:
  explicit Planter(std::uint32_t seed) : random_(seed) {}

  PlantedProgram plant(int pairs) {
    add("#include <cstdlib>\n__device__ int shifted(int value, int by) { return value + by; }");
    for (int pair = 0; pair < pairs; ++pair) add_pair(pair);
    add("int main(int, char** argv) {\nint* data;\nint* table;\ncudaMalloc(&data, 4096);");
    add("cudaMalloc(&table, 256);");
    for (int pair = 0; pair < pairs; ++pair) {
      for (const char* kernel : {"first", "second"}) {
        add(fmt::format("if (atoi(argv[1]) == {0}) {1}{0}<<<1, 64>>>(data, table, 20, 3000000000);",
                        pair, kernel));
      }
    }
    add("cudaDeviceSynchronize();\n}");
    return std::move(program_);
  }

 private:
  int below(std::size_t count) { return static_cast<int>(random_() % count); }

  void add(std::string_view lines) { (program_.source += lines) += '\n'; }

  void add_statement(std::string_view form, int number) {
    add(fmt::format(fmt::runtime(form), fmt::arg("u", fmt::format("v{}", number)),
                    fmt::arg("v", fmt::format("v{}", number + 1)), fmt::arg("k", 1 + below(7))));
  }

  void open_kernel(std::string_view name, int pair) {
    add(fmt::format("__global__ void {}{}(int* data, int* table, int n, long long wide) {{", name,
                    pair));
    add("const int t = threadIdx.x;");
  }

  void add_pair(int pair) {
    const int length = 2 + below(3);
    const int spoilt = below(length);
    const int handed_over = below(length + 1);
    open_kernel("first", pair);
    add("const int v0 = t + n;");
    for (int number = 0; number <= length; ++number) {
      if (number == handed_over) {
        add(fmt::format("table[t] = v{};\n}}", number));
        open_kernel("second", pair);
        add(fmt::format("const int v{} = table[63 - t];", number));
      }
      if (number == spoilt) {
        const Spoiler spoiler = spoilers[below(spoilers.size())];
        program_.faults.push_back({1 + static_cast<int>(std::ranges::count(program_.source, '\n')),
                                   std::string(spoiler.origin)});
        add_statement(spoiler.statement, number);
      } else if (number < length) {
        add_statement(hops[below(hops.size())], number);
      }
    }
    add(fmt::format("data[v{}] = t;\n}}", length));
  }

  std::mt19937 random_;
  PlantedProgram program_;
};

}  // namespace

PlantedProgram plant_faults(std::uint32_t seed, int pairs) { return Planter(seed).plant(pairs); }

}  // namespace casebook::testing
