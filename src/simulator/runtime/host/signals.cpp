#include "simulator/runtime/host/signals.hpp"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "simulator/checks/schedule_relevance.hpp"
#include "simulator/runtime/host/access_width.hpp"
#include "simulator/runtime/lifetime.hpp"
#include "simulator/runtime/runtime.hpp"

// These signals come from the program's own instructions, never from inside the C library's
// allocator, so the handlers may lock and allocate.
namespace casebook::simulator {
namespace {

constexpr greg_t trap_flag = 0x100;
constexpr greg_t fault_was_a_write = 2;
constexpr std::chrono::microseconds retry_pause{100};

std::array<struct sigaction, NSIG> programs_actions;

/// The pages that are open until this thread's instruction has run. A gather can touch many.
struct OpenPages {
  std::array<std::pair<const Allocation*, std::uint64_t>, 64> pages;
  std::size_t count;
};
thread_local OpenPages open_pages;
thread_local std::optional<std::uint64_t> retried_address;

greg_t& saved_register(void* context, int name) {
  return static_cast<ucontext_t*>(context)->uc_mcontext.gregs[name];
}

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void pass_to_program(int signal, siginfo_t* info, void* context) {
  const struct sigaction action = programs_actions[signal];
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    // A stale value may be what crashed it. Another thread could hold the lock for ever.
    Runtime& runtime = the_runtime();
    if (is_first_process() && !StreamRunner::runs_device_work && runtime.mutex.try_lock()) {
      runtime.work.finish();
      runtime.recording.save();
    }
    return die_of(signal);
  }
  if ((static_cast<unsigned>(action.sa_flags) & SA_RESETHAND) != 0) programs_actions[signal] = {};
  if ((action.sa_flags & SA_SIGINFO) != 0) return action.sa_sigaction(signal, info, context);
  action.sa_handler(signal);
}

/// The program cannot go on, as on a GPU, but its log is whole.
void end_at_bad_access(Runtime& runtime, const HostTouch& touch) {
  runtime.work.finish();
  report_bad_host_access(Findings(runtime.reporter, runtime.settings.trace),
                         runtime.machine.memory(), touch);
  if (is_first_process()) runtime.recording.save();
  if (is_first_process()) runtime.reporter.write_summary(schedule_can_matter(runtime.machine));
  std::fflush(stdout);
  die_of(SIGSEGV);
}

/// Has the access judged, and the instruction trapped after it if its page is to close again.
void follow_access(HostWatch& watch, const Allocation& allocation, HostTouch touch, void* context) {
  // At the start of a page, this may be the second part of an access.
  if (touch.address % host_page_bytes != 0 || touch.address == allocation.base) {
    touch.size = access_width(reinterpret_cast<const std::uint8_t*>(touch.instruction));
  }
  if (watch.on_fault(allocation, touch) && open_pages.count < open_pages.pages.size()) {
    open_pages.pages[open_pages.count++] = {&allocation,
                                            page_of(allocation, touch.address - allocation.base)};
    saved_register(context, REG_EFL) |= trap_flag;
  }
}

void on_segmentation_fault(int signal, siginfo_t* info, void* context) {
  const HostTouch touch{
      .address = reinterpret_cast<std::uint64_t>(info->si_addr),
      .writes = (saved_register(context, REG_ERR) & fault_was_a_write) != 0,
      .instruction = static_cast<std::uintptr_t>(saved_register(context, REG_RIP))};
  const bool is_cuda_address = address_space::global.contains(touch.address);
  if (info->si_code <= 0 || touch.address == touch.instruction ||
      (!is_cuda_address && !PageGuard::has_ever_borrowed())) {
    return pass_to_program(signal, info, context);
  }
  const int programs_errno = errno;
  Runtime& runtime = the_runtime();
  // The holder may be running a kernel that waits for this access, and has opened the page since.
  std::unique_lock lock(runtime.mutex, std::try_to_lock);
  if (!lock) return std::this_thread::sleep_for(retry_pause);
  const std::uint64_t page = touch.address / host_page_bytes * host_page_bytes;
  const Allocation* const allocation = is_cuda_address
                                           ? runtime.machine.memory().find(page)
                                           : runtime.host_watch.guard().lender_of(touch.address);
  if (!is_cuda_address && allocation == nullptr) {
    lock.unlock();
    // Another thread may just have returned the page, so the instruction gets a second try.
    if (std::exchange(retried_address, touch.address) != touch.address) return;
    return pass_to_program(signal, info, context);
  }
  retried_address.reset();
  if (allocation == nullptr || !allocation->live ||
      !runtime.host_watch.guard().guards(*allocation)) {
    if (StreamRunner::runs_device_work) return die_of(signal);
    return end_at_bad_access(runtime, touch);
  }
  if (runtime.host_watch.should_wait_for_host_function()) {
    lock.unlock();
    std::this_thread::sleep_for(retry_pause);
  } else if (!is_cuda_address && !allocation->contains(touch.address)) {
    runtime.host_watch.on_fault_beside(*allocation);
  } else {
    follow_access(runtime.host_watch, *allocation, touch, context);
  }
  errno = programs_errno;
}

void on_trap(int signal, siginfo_t* info, void* context) {
  if (open_pages.count == 0) return pass_to_program(signal, info, context);
  saved_register(context, REG_EFL) &= ~trap_flag;
  Runtime& runtime = the_runtime();
  // The idle watch holds the lock for a moment, but a kernel that waits for this thread may hold it
  // for good. A page that stays open costs only its checks, until more work is issued or run.
  constexpr int most_tries = 500;
  std::unique_lock lock(runtime.mutex, std::defer_lock);
  for (int tries = 0; tries < most_tries && !lock.try_lock(); ++tries)
    std::this_thread::sleep_for(retry_pause);
  if (!lock) open_pages.count = 0;
  while (open_pages.count != 0) {
    const auto [allocation, offset] = open_pages.pages[--open_pages.count];
    runtime.host_watch.guard().close_page(*allocation, offset);
  }
}

void take_signal(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  // Work that runs inside a handler faults on guarded memory too.
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  struct sigaction earlier {};
  sigaction(signal, &action, &earlier);
  if (earlier.sa_sigaction != handler) programs_actions[signal] = earlier;
}

}  // namespace

void install_fault_handlers() {
  take_signal(SIGSEGV, on_segmentation_fault);
  take_signal(SIGTRAP, on_trap);
  take_signal(SIGABRT, pass_to_program);
  take_signal(SIGFPE, pass_to_program);
}

}  // namespace casebook::simulator
