// Run by CMake: writes the real CUDA runtime's error names and texts as a C++ table.
#include <cuda_runtime_api.h>

#include <fstream>
#include <iomanip>
#include <string_view>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ofstream table(argv[1]);
  const auto write_texts = [&](cudaError_t code) {
    table << "return {" << std::quoted(cudaGetErrorName(code)) << ", "
          << std::quoted(cudaGetErrorString(code)) << "};\n";
  };

  table << "#include \"simulator/runtime/error_texts.hpp\"\n"
           "namespace casebook::simulator {\n"
           "ErrorTexts error_texts(int code) {\nswitch (code) {\n";
  for (int number = 0; number <= cudaErrorApiFailureBase; ++number) {
    const auto code = static_cast<cudaError_t>(number);
    if (!std::string_view(cudaGetErrorName(code)).starts_with("cuda")) continue;
    table << "case " << number << ": ";
    write_texts(code);
  }
  table << "default: ";
  write_texts(static_cast<cudaError_t>(cudaErrorApiFailureBase - 1));
  table << "}\n}\n}\n";
  return table.flush() ? 0 : 1;
}
