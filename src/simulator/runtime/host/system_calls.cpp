#include "simulator/runtime/host/system_calls.hpp"

#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "simulator/runtime/lifetime.hpp"
#include "simulator/runtime/runtime.hpp"

namespace casebook::simulator {
namespace {

/// Its second and third arguments are a buffer and its size, or a list of those and its length.
struct BufferCall {
  std::uint32_t number;
  bool fills;
  bool takes_list;
};

constexpr auto buffer_calls = std::to_array<BufferCall>({
    {SYS_read, true, false},
    {SYS_pread64, true, false},
    {SYS_recvfrom, true, false},
    {SYS_write, false, false},
    {SYS_pwrite64, false, false},
    {SYS_sendto, false, false},
    {SYS_readv, true, true},
    {SYS_preadv, true, true},
    {SYS_writev, false, true},
    {SYS_pwritev, false, true},
});

/// From this library, which the filter lets through.
long repeat_call(long number, const greg_t* saved) {
  long result = number;
  asm volatile("mov %4, %%r10; mov %5, %%r8; mov %6, %%r9; syscall"
               : "+a"(result)
               : "D"(saved[REG_RDI]), "S"(saved[REG_RSI]), "d"(saved[REG_RDX]), "r"(saved[REG_R10]),
                 "r"(saved[REG_R8]), "r"(saved[REG_R9])
               : "rcx", "r8", "r9", "r10", "r11", "memory");
  return result;
}

const Allocation* hold_open(const iovec& buffer) {
  const auto address = reinterpret_cast<std::uint64_t>(buffer.iov_base);
  if (!address_space::global.contains(address) && !PageGuard::has_ever_borrowed()) return nullptr;
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  const Allocation* allocation = runtime.allocator.find(buffer.iov_base);
  if (allocation == nullptr) allocation = runtime.host_watch.guard().lender_of(address);
  if (allocation == nullptr || !runtime.host_watch.guard().guards(*allocation)) return nullptr;
  runtime.host_watch.guard().hold_open(*allocation);
  return allocation;
}

void let_go(const Allocation& allocation, const HostTouch& touch) {
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  runtime.host_watch.guard().let_go(allocation);
  if (allocation.live && touch.size != 0) runtime.host_watch.on_system_call(allocation, touch);
  runtime.host_watch.update();
}

/// The system refuses such a buffer, and the program goes on.
void report_unreachable_buffer(const HostTouch& touch) {
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  report_bad_host_access(Findings(runtime.reporter, runtime.settings.trace),
                         runtime.machine.memory(), touch);
}

void on_buffer_call(int, siginfo_t* info, void* context) {
  const int programs_errno = errno;
  greg_t* const saved = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const auto call = std::find_if(buffer_calls.begin(), buffer_calls.end(), [&](BufferCall known) {
    return static_cast<int>(known.number) == info->si_syscall;
  });
  if (call == buffer_calls.end()) return;
  const iovec given{reinterpret_cast<void*>(saved[REG_RSI]),
                    static_cast<std::size_t>(saved[REG_RDX])};
  std::span<const iovec> buffers(&given, 1);
  if (call->takes_list) {
    const bool is_valid = given.iov_base != nullptr && given.iov_len <= IOV_MAX;
    buffers = {static_cast<const iovec*>(given.iov_base), is_valid ? given.iov_len : 0};
  }

  // Not on the heap: the C library reports a corrupt one through writev.
  std::array<const Allocation*, IOV_MAX> held;
  std::transform(buffers.begin(), buffers.end(), held.begin(), hold_open);
  const long result = repeat_call(call->number, saved);
  auto left = static_cast<std::size_t>(std::max(result, 0L));
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const HostTouch touch{reinterpret_cast<std::uint64_t>(buffers[i].iov_base),
                          std::min(left, buffers[i].iov_len), call->fills,
                          static_cast<std::uintptr_t>(saved[REG_RIP])};
    left -= touch.size;
    if (held[i] != nullptr) {
      let_go(*held[i], touch);
    } else if (result == -EFAULT && address_space::global.contains(touch.address)) {
      report_unreachable_buffer(touch);
    }
  }
  saved[REG_RAX] = result;
  errno = programs_errno;
}

address_space::Window code_of_c_library() {
  address_space::Window code{};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* found) {
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          const address_space::Window window{library->dlpi_addr + segment.p_vaddr, segment.p_memsz};
          if (!window.contains(reinterpret_cast<std::uint64_t>(&writev))) continue;
          *static_cast<address_space::Window*>(found) = window;
          return 1;
        }
        return 0;
      },
      &code);
  return code;
}

/// A filter outlives exec, so it takes only the calls made from where the C library lies in this
/// process and, if it can tell, only those with a buffer in the window. With none, it takes the
/// calls with a list of buffers.
std::vector<sock_filter> buffer_call_filter(std::optional<address_space::Window> buffers) {
  std::vector<sock_filter> program;
  const auto add = [&](int code, std::uint64_t value, int if_true = 0, int if_false = 0) {
    program.push_back({static_cast<std::uint16_t>(code), static_cast<std::uint8_t>(if_true),
                       static_cast<std::uint8_t>(if_false), static_cast<std::uint32_t>(value)});
  };
  const auto load = [&](std::size_t offset) { add(BPF_LD | BPF_W | BPF_ABS, offset); };
  const auto allow_unless_below = [&](std::uint64_t first, std::uint64_t count) {
    add(BPF_ALU | BPF_SUB | BPF_K, first);
    add(BPF_JMP | BPF_JGE | BPF_K, count, 0, 1);
    add(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  };
  // The filter's words have 32 bits, and each half of an address is tested by itself.
  const auto allow_unless_in = [&](std::size_t offset, address_space::Window window) {
    constexpr std::size_t upper_half = 4;
    load(offset + upper_half);
    allow_unless_below(window.base >> 32,
                       ((window.base + window.size - 1) >> 32) - (window.base >> 32) + 1);
    if (window.size >> 32 != 0) return;
    load(offset);
    allow_unless_below(window.base, window.size);
  };

  allow_unless_in(offsetof(seccomp_data, instruction_pointer), code_of_c_library());
  if (buffers) allow_unless_in(offsetof(seccomp_data, args) + sizeof(std::uint64_t), *buffers);
  load(offsetof(seccomp_data, nr));
  for (const BufferCall call : buffer_calls) {
    if (call.takes_list == buffers.has_value()) continue;
    add(BPF_JMP | BPF_JEQ | BPF_K, call.number, 0, 1);
    add(BPF_RET | BPF_K, SECCOMP_RET_TRAP);
  }
  add(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  return program;
}

bool install_buffer_call_filter(std::optional<address_space::Window> buffers) {
  struct sigaction action {};
  action.sa_sigaction = on_buffer_call;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  sigaction(SIGSYS, &action, nullptr);
  std::vector<sock_filter> filter = buffer_call_filter(buffers);
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  // Older kernels would otherwise slow the process down, to guard against speculation.
  constexpr auto flags = SECCOMP_FILTER_FLAG_TSYNC | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) == 0;
}

}  // namespace

bool route_calls_with_buffer_in(address_space::Window window) {
  // A filter is never removed, and every system call passes through them all.
  constexpr std::size_t most_windows = 64;
  static std::array<address_space::Window, most_windows> routed;
  static std::size_t count = 0;
  const auto covers = [&](address_space::Window known) {
    return known.contains(window.base) && known.contains(window.base + window.size - 1);
  };
  if (std::ranges::any_of(routed, covers)) return true;
  if (count == most_windows || !install_buffer_call_filter(window)) return false;
  routed[count++] = window;
  return true;
}

bool route_system_calls() {
  static const bool is_routed =
      route_calls_with_buffer_in(address_space::global) && install_buffer_call_filter(std::nullopt);
  return is_routed;
}

}  // namespace casebook::simulator
