#pragma once

#include <random>
#include <string>

// Fragments for a CheckedKernel of up to 256 threads.
namespace casebook::testing {

/// Integer arithmetic near the ends of its types, under guards and in loops. It has no fault.
std::string random_arithmetic(std::mt19937& random);

/// Accesses of each kind and width, with barriers, shuffles and branches. About half have a fault.
std::string random_accesses(std::mt19937& random);

}  // namespace casebook::testing
