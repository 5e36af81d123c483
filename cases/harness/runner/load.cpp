#include "harness/load.hpp"

#include <sys/types.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <memory>
#include <set>
#include <string_view>

#include "harness/busy_queries.hpp"
#include "harness/export_table.hpp"
#include "harness/text.hpp"
#include "harness/verdict.hpp"

// The bounds of the program's static variables, from the linker.
extern "C" char data_start[], end[];

namespace harness {
namespace {

constexpr std::uint64_t kMostRefusals = 1 << 24;

// One loop of queries.
struct Poll {
  std::set<const void*> busy;
  std::set<std::size_t> states;
  std::uint64_t refusals = 0;
  std::uint64_t hours_leapt = 0;
  bool is_let_through = false;
};

// Kept on the heap, so that it is no part of the state that must repeat.
struct Load {
  const char* stack_top = nullptr;
  Poll poll;
  std::uint64_t refusals = 0;  // Of all its polls.
  bool was_outlasted = false;
};

thread_local Load* current_load = nullptr;

Poll* held_poll() {
  if (current_load == nullptr) return nullptr;
  Poll& poll = current_load->poll;
  return poll.busy.empty() || poll.is_let_through ? nullptr : &poll;
}

std::size_t hash_of(const char* first, const char* last) {
  return std::hash<std::string_view>()({first, static_cast<std::size_t>(last - first)});
}

// How far ahead a clock is that the waiter reads now.
std::chrono::hours leap() {
  constexpr std::uint64_t kYear = 8760;
  Poll* const poll = held_poll();
  if (poll == nullptr) return {};
  poll->hours_leapt = std::min(2 * poll->hours_leapt + 1, kYear);
  return std::chrono::hours(poll->hours_leapt);
}

struct RivalsTable {
  cudaError_t (*begin)();
  cudaError_t (*end)(std::uint64_t* losses_outlasted);
};

}  // namespace

[[gnu::noinline]] bool busy_queries::refuses(const void* handle) {
  Poll* const poll = held_poll();
  if (poll == nullptr || poll->busy.count(handle) == 0) return false;
  // A look costs thousands of refusals. Later ones find a count that has stopped growing.
  if (poll->refusals % 65536 < 32) {
    const auto* const stack = static_cast<const char*>(__builtin_dwarf_cfa());
    const std::size_t state =
        hash_of(stack, current_load->stack_top) + hash_of(data_start, end) + poll->hours_leapt;
    poll->is_let_through = !poll->states.insert(state).second;
  }
  current_load->was_outlasted |= ++poll->refusals > kMostRefusals;
  // Polls that give up and then wait in another way are right, and must not take for ever.
  poll->is_let_through |=
      current_load->was_outlasted || ++current_load->refusals > 4 * kMostRefusals;
  return !poll->is_let_through;
}

void busy_queries::note_answer(const void* handle, cudaError_t status) {
  if (status != cudaErrorNotReady) return forget();
  if (current_load != nullptr) current_load->poll.busy.insert(handle);
}

void busy_queries::forget() {
  if (current_load != nullptr) current_load->poll = {};
}

void under_load(const std::string& input, const std::function<void()>& call) {
  const auto load = std::make_unique<Load>();
  load->stack_top = static_cast<const char*>(__builtin_dwarf_cfa());
  const auto* const rivals = export_table<RivalsTable>("casebook.rivals1");
  if (rivals != nullptr) check(rivals->begin(), "running " + input);
  std::uint64_t losses = 0;
  const auto end_load = [&] {
    current_load = nullptr;
    if (rivals != nullptr) rivals->end(&losses);
  };
  current_load = load.get();
  try {
    call();
  } catch (...) {
    end_load();
    throw;
  }
  end_load();
  if (losses == 0 && !load->was_outlasted) return;
  cannot_judge(
      text("A loop that counts its tries was still going after ",
           losses != 0 ? text(losses, " lost compare-and-swaps")
                       : text(kMostRefusals, " queries that said \"not ready\""),
           ", on ", input,
           ". It may give up later: only a wait with no limit is sure to be long enough."));
}

// The linker sends these here, as wrapped.txt says.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, and lists of parameters.
#define WRAP_REST(function, parameters, arguments)                   \
  extern "C" int __real_##function parameters;                       \
  extern "C" int __wrap_##function parameters {                      \
    return held_poll() != nullptr ? 0 : __real_##function arguments; \
  }
#define WRAP_CLOCK(symbol, Time, parameters, arguments, ahead) \
  extern "C" Time __real_##symbol parameters;                  \
  extern "C" Time __wrap_##symbol parameters { return __real_##symbol arguments + (ahead); }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
WRAP_REST(nanosleep, (const timespec* wanted, timespec* left), (wanted, left))
WRAP_REST(usleep, (useconds_t microseconds), (microseconds))
WRAP_REST(sleep, (unsigned seconds), (seconds))
WRAP_REST(sched_yield, (), ())

// The `now` of steady_clock and of system_clock, whose time points are returned as nanoseconds.
WRAP_CLOCK(_ZNSt6chrono3_V212steady_clock3nowEv, std::int64_t, (), (), std::chrono::nanoseconds(leap()).count())
WRAP_CLOCK(_ZNSt6chrono3_V212system_clock3nowEv, std::int64_t, (), (), std::chrono::nanoseconds(leap()).count())
WRAP_CLOCK(time, std::time_t, (std::time_t* copy), (copy), std::chrono::seconds(leap()).count())
WRAP_CLOCK(clock, std::clock_t, (), (), std::chrono::seconds(leap()).count() * CLOCKS_PER_SEC)
// clang-format on

}  // namespace harness
