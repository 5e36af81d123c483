#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace casebook::testing {

/// Pairs of kernels. In each, a small index is handed from statement to statement, through threads,
/// memory, calls and loops. One statement spoils it, and the last one writes out of bounds with it.
struct PlantedProgram {
  struct Fault {
    int line = 0;
    std::string origin;  ///< its kind; empty if no bits are lost
  };

  std::string source;  ///< its argument is the number of the pair to run
  std::vector<Fault> faults;
};

PlantedProgram plant_faults(std::uint32_t seed, int pairs);

}  // namespace casebook::testing
