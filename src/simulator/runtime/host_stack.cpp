#include "simulator/runtime/host_stack.hpp"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>

#include "evidence/graph_replay.hpp"
#include "support/demangle.hpp"

namespace casebook::simulator {
namespace {

constexpr std::uintptr_t seam_address = 0;

thread_local const HostStack* replayed_stack = nullptr;

std::string readable_symbol(const char* symbol) {
  return symbol == nullptr ? "" : demangle_symbol(symbol);
}

// The standard search for separate debug files would ask debuginfod servers over the network.
int find_no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*,
                       GElf_Word, char**) {
  return -1;
}

Dwfl* begin_session() {
  static constexpr Dwfl_Callbacks callbacks{.find_elf = dwfl_linux_proc_find_elf,
                                            .find_debuginfo = find_no_debug_file};
  Dwfl* session = dwfl_begin(&callbacks);
  dwfl_linux_proc_report(session, getpid());
  dwfl_report_end(session, nullptr, nullptr);
  return session;
}

Dwarf_Word number_attribute(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value);
  return value;
}

std::string inlined_function_name(Dwarf_Die& call) {
  Dwarf_Attribute attribute;
  const char* mangled =
      dwarf_formstring(dwarf_attr_integrate(&call, DW_AT_linkage_name, &attribute));
  return readable_symbol(mangled != nullptr ? mangled : dwarf_diename(&call));
}

/// Collects the inlined calls that hold the address, innermost first. Unlike dwarf_getscopes, it
/// also finds a lambda, whose entry lies inside that of a function that does not hold the address.
bool find_inlined_calls(Dwarf_Die parent, Dwarf_Addr address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die entry;
  for (int end = dwarf_child(&parent, &entry); end == 0; end = dwarf_siblingof(&entry, &entry)) {
    const bool holds_address = dwarf_haspc(&entry, address) > 0;
    if (!find_inlined_calls(entry, address, calls) && !holds_address) continue;
    if (dwarf_tag(&entry) == DW_TAG_inlined_subroutine) calls.push_back(entry);
    return true;
  }
  return false;
}

}  // namespace

ReplayedCall::ReplayedCall(HostStack capture, const HostStack& replay)
    : stack_(std::move(capture)) {
  stack_.push_back(seam_address);
  stack_.insert(stack_.end(), replay.begin(), replay.end());
  replayed_stack = &stack_;
}

ReplayedCall::~ReplayedCall() { replayed_stack = nullptr; }

HostStack capture_host_stack() {
  if (replayed_stack != nullptr) return *replayed_stack;
  std::array<void*, 64> addresses;
  const int count = backtrace(addresses.data(), static_cast<int>(addresses.size()));
  HostStack stack(count);
  std::transform(addresses.begin(), addresses.begin() + count, stack.begin(),
                 [](void* address) { return reinterpret_cast<std::uintptr_t>(address); });
  return stack;
}

evidence::Frames Symbolizer::frames(const HostStack& stack) {
  evidence::Frames frames;
  for (const std::uintptr_t address : stack) {
    if (address == seam_address) frames.push_back(evidence::replay_seam());
    if (address == seam_address || (!frames.empty() && frames.back().function == "main")) continue;
    const auto [entry, is_new] = known_.try_emplace(address);
    if (is_new) entry->second = look_up(address);
    frames.insert(frames.end(), entry->second.begin(), entry->second.end());
  }
  return frames;
}

evidence::Frames Symbolizer::look_up(std::uintptr_t return_address) {
  const Dwarf_Addr address = return_address - 1;
  const auto module_at = [&](Dwarf_Addr place) { return dwfl_addrmodule(session_.get(), place); };
  // An unknown address may be in a library that was loaded since.
  if (!session_ || module_at(address) == nullptr) session_.reset(begin_session(), dwfl_end);
  Dwfl_Module* module = module_at(address);
  if (module == nullptr || module == module_at(reinterpret_cast<Dwarf_Addr>(&begin_session))) {
    return {};
  }

  const std::string path =
      dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  evidence::Frame frame{.module = path.substr(path.rfind('/') + 1)};
  Dwfl_Line* const line = dwfl_module_getsrc(module, address);
  const char* const built_in = dwfl_line_comp_dir(line);
  const auto set_file = [&](const char* file) {
    frame.file = file != nullptr ? file : "";
    // From a build folder beside the sources, which the program need not run in.
    if (built_in != nullptr && frame.file.starts_with("../"))
      frame.file = (std::filesystem::path(built_in) / frame.file).lexically_normal();
  };
  set_file(dwfl_lineinfo(line, nullptr, &frame.line, nullptr, nullptr, nullptr));

  evidence::Frames frames;
  Dwarf_Addr bias = 0;
  Dwarf_Files* files = nullptr;
  Dwarf_Die* unit = dwfl_module_addrdie(module, address, &bias);
  if (unit != nullptr && dwarf_getsrcfiles(unit, &files, nullptr) == 0) {
    std::vector<Dwarf_Die> calls;
    find_inlined_calls(*unit, address - bias, calls);
    for (Dwarf_Die& call : calls) {
      frame.function = inlined_function_name(call);
      frames.push_back(frame);
      set_file(dwarf_filesrc(files, number_attribute(call, DW_AT_call_file), nullptr, nullptr));
      frame.line = static_cast<int>(number_attribute(call, DW_AT_call_line));
    }
  }
  frame.function = readable_symbol(dwfl_module_addrname(module, address));
  frames.push_back(frame);
  return frames;
}

}  // namespace casebook::simulator
