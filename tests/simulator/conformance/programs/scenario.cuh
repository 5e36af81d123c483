#pragma once

// A conformance program is a set of scenarios. With no argument it lists them, each with the
// Compute Sanitizer tool to record it under. With several names, it prints each before its output.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

struct Scenario {
  const char* name;
  const char* tool;
  bool is_faulty;
  void (*run)();
};

inline std::vector<Scenario> scenarios;

#define DEFINE_SCENARIO(tool, name, is_faulty) \
  static void name##_scenario(); \
  static const Scenario name##_entry = \
      scenarios.emplace_back(Scenario{#name, #tool, is_faulty, name##_scenario}); \
  static void name##_scenario()
#define SCENARIO_UNDER(tool, name) DEFINE_SCENARIO(tool, name, false)
#define SCENARIO(name) SCENARIO_UNDER(memcheck, name)
#define FAULT(tool, name) DEFINE_SCENARIO(tool, name, true)

/// Prints a call and its status.
#define SHOW(...) std::printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

/// Device memory that frees itself.
template <typename T>
class Buffer {
 public:
  /// Zeroed.
  explicit Buffer(size_t count) : Buffer(std::vector<T>(count)) {}
  explicit Buffer(const std::vector<T>& values) : count_(values.size()) {
    cudaMalloc(&data_, bytes());
    cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* get() const { return data_; }
  size_t bytes() const { return count_ * sizeof(T); }
  std::vector<T> read() const {
    std::vector<T> values(count_);
    cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost);
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

template <typename T>
void print(const char* label, const std::vector<T>& values) {
  std::printf("%s\t", label);
  for (const T value : values) std::printf("%lld ", static_cast<long long>(value));
  std::printf("\n");
}

/// For results too long to keep: their count and an FNV-1a hash of their bytes.
template <typename T>
void print_digest(const char* label, const std::vector<T>& values) {
  unsigned long long hash = 0xcbf29ce484222325;
  const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
  for (size_t i = 0; i < values.size() * sizeof(T); ++i) hash = (hash ^ bytes[i]) * 0x100000001b3;
  std::printf("%s\t%zu %016llx\n", label, values.size(), hash);
}

/// The same numbers on every machine.
struct Random {
  unsigned long long state = 1;

  unsigned next() {
    state = state * 6364136223846793005 + 1442695040888963407;
    return static_cast<unsigned>(state >> 32);
  }
};

template <typename T>
std::vector<T> random_values(size_t count, unsigned limit) {
  Random random{limit};
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(random.next() % limit);
  return values;
}

inline bool run_scenario(const char* name) {
  for (const Scenario& scenario : scenarios) {
    if (std::strcmp(name, scenario.name) != 0) continue;
    scenario.run();
    return true;
  }
  return false;
}

int main(int argc, char** argv) {
  if (argc == 1) {
    for (const Scenario& entry : scenarios) {
      std::printf("%s %s %s\n", entry.name, entry.tool, entry.is_faulty ? "faulty" : "correct");
    }
  }
  for (int i = 1; i < argc; ++i) {
    if (argc > 2) std::printf("scenario %s\n", argv[i]);
    if (!run_scenario(argv[i])) return 2;
  }
}
