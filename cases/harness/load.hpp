#pragma once

#include <functional>
#include <string>

namespace harness {

// Runs `call` as on a device that is busier than any input could make it, so that a wait which
// gives up does so, whatever its limit:
//
// - A stream or event that a query has found busy stays busy. Sleeps between the queries take no
//   time, and clocks leap.
// - On the simulator, a thread that has lost a compare-and-swap and tries again goes on losing.
//
// Each lasts until the waiter's state repeats, which shows that it never gives up. One that counts
// its tries and outlasts millions of them leaves the fix not judged. `call` must wait for its work.
void under_load(const std::string& input, const std::function<void()>& call);

}  // namespace harness
