#pragma once

// The titles of those findings of kind `barrier` that end a launch on the simulator.
namespace casebook::evidence::stop_titles {

inline constexpr const char* caller_not_in_mask =
    "Warp operation whose mask leaves out the calling thread";
inline constexpr const char* bad_mbarrier = "Invalid use of an mbarrier";
inline constexpr const char* bad_barrier = "Barrier with invalid arguments";
inline constexpr const char* partial_warp = "Matrix operation by only a part of a warp";

}  // namespace casebook::evidence::stop_titles
