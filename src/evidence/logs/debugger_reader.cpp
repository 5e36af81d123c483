// cuda-gdb's report of an exception, from a live run or from a core. Its lines come in either
// order:
//
//   CUDA Exception: Warp Illegal Address
//   The exception was triggered at PC 0x7ffddb7ae870  fetch(float const*, long)  (k.cu:7)
//   Thread 1 "app" received signal CUDA_EXCEPTION_14, Warp Illegal Address.
//   [Switching focus to CUDA kernel 0, grid 1, block (0,0,0), thread (0,0,0), device 0, ...]
//   0x00007ffddb7ae880 in fetch (table=0x7ffdd3e00000, index=0) at /src/k.cu:7
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "evidence/file_name.hpp"
#include "evidence/function_name.hpp"
#include "evidence/logs/debugger_frames.hpp"
#include "evidence/logs/hardware_exceptions.hpp"
#include "evidence/logs/line_splitter.hpp"
#include "evidence/logs/readers.hpp"
#include "evidence/logs/scanner.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

constexpr std::array<std::string_view, 3> focus_starts = {
    "[Switching focus to CUDA", "[Current focus set to CUDA", "[Switching to CUDA Kernel"};
constexpr std::string_view exception_start = "CUDA Exception: ";

bool is_prompt(std::string_view line) {
  return line.starts_with("(cuda-gdb)") || line.starts_with("(gdb)");
}

/// What the debugger says of itself would otherwise pass for the program's parameters.
bool is_debugger_chatter(std::string_view line) {
  constexpr std::array starts = {
      "[New Thread", "[Thread ",         "[Detaching ",          "[Inferior ",
      "[Launch of ", "Starting program", "Opening GPU coredump", "Using host libthread_db",
      "warning: ",   "Reading symbols",  "Continuing."};
  return is_prompt(line) ||
         std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
}

/// What a quote or a CI job put before each line. None if no line is the debugger's.
std::optional<std::string_view> debugger_prefix(std::string_view output) {
  for (const std::string_view start : {focus_starts[0], focus_starts[1], exception_start}) {
    const std::size_t at = output.find(start);
    if (at == std::string_view::npos) continue;
    const std::size_t begin = output.rfind('\n', at) + 1;
    return output.substr(begin, at - begin);
  }
  if (contains(output, " signal CUDA_EXCEPTION_")) return "";
  return std::nullopt;
}

bool reads_as_same_line(const Frame& left, const Frame& right) {
  return left.line == right.line && base_name(left.file) == base_name(right.file);
}

struct DebuggerReport {
  std::string name;
  /// The host or the program may have said this, unless the focus is on a kernel.
  bool needs_focus = false;
  bool has_signal = false;
  std::optional<Index3> thread;
  std::optional<Index3> block;
  std::optional<std::uint64_t> address;
  Frames trigger;  ///< where the exception arose
  Frames stack;    ///< where the warp stopped, which can be some instructions later
  std::optional<LaunchShape> launch;

  /// The trigger, with the folders and the callers that only the stack has.
  Frames device_frames() const {
    if (stack.empty()) return trigger;
    if (trigger.empty() || trigger[0].line == 0 || reads_as_same_line(trigger[0], stack[0])) {
      if (stack.size() >= trigger.size() && !stack[0].function.empty()) return stack;
    }
    if (trigger.empty()) return stack;
    Frames frames = trigger;
    for (Frame& frame : frames) {
      const auto same = std::ranges::find(stack, base_name(frame.file),
                                          [](const Frame& f) { return base_name(f.file); });
      if (same == stack.end()) continue;
      frame.file = same->file;
      if (frame.function.empty()) frame.function = same->function;
    }
    const std::string outermost = qualified_name(frames.back().function);
    const auto same = std::ranges::find(stack, outermost,
                                        [](const Frame& f) { return qualified_name(f.function); });
    frames.insert(frames.end(), same == stack.end() ? stack.begin() : same + 1, stack.end());
    return frames;
  }

  Finding finding(const std::vector<Finding>& earlier) const {
    const Kind kind = kind_of_exception(name).value_or(Kind::other);
    Site site{.title = name, .device_frames = device_frames(), .launch = launch};
    if (!stack.empty() && stack[0].line > 0 &&
        !reads_as_same_line(stack[0], site.device_frames[0])) {
      site.details.push_back(fmt::format("The warp had run on to {}:{} when it stopped",
                                         base_name(stack[0].file), stack[0].line));
    }
    if (thread && kind != Kind::assertion && name.starts_with("Warp ")) {
      site.details.emplace_back("The thread at fault may be any of that thread's warp");
    }
    return {.kind = kind,
            .thread = thread,
            .block = block,
            .address = address,
            .site = share_site(std::move(site), earlier)};
  }
};

class DebuggerReader {
 public:
  DebuggerReader(std::string_view output, std::string_view prefix)
      : rest_(output), prefix_(prefix) {}

  std::vector<Finding> read(std::string& program_output) && {
    while (!rest_.empty()) {
      const std::string_view line = take_unprefixed(rest_);
      const bool follows_stop = std::exchange(expects_frame_, false);
      if (!add(trim(line), follows_stop)) program_output.append(line) += '\n';
    }
    close();
    return std::move(findings_);
  }

 private:
  std::string_view take_unprefixed(std::string_view& text) const {
    const std::string_view line = take_line(text);
    return line.substr(match_prefix(prefix_, line));
  }

  bool add(std::string_view line, bool follows_stop) {
    if (add_exception(line) || add_focus(line)) return true;
    if (Scanner scanner(line); scanner.take("Illegal access to address ") && scanner.through(")")) {
      address_ = scanner.address();  // From `set cuda memcheck on`, before CUDA 12.
      return true;
    }
    if (line.starts_with("[Switching to thread") || line.starts_with("[Switching to Thread")) {
      if (!follows_stop) leave_focus();
      expects_frame_ = follows_stop;
      return true;
    }
    if (Scanner scanner(line); report_ && scanner.take("The exception was triggered at PC")) {
      report_->trigger = parse_trigger(with_wrapped_trigger(scanner.rest()));
      return true;
    }
    return add_frame(line, follows_stop) || is_debugger_chatter(line) || lists_the_stop(line);
  }

  /// The line of source that is shown under a frame, after its number.
  bool lists_the_stop(std::string_view line) const {
    if (!report_ || report_->stack.empty()) return false;
    Scanner scanner(line);
    return scanner.take(std::to_string(report_->stack[0].line)) &&
           (scanner.take("\t") || scanner.take(" "));
  }

  bool add_exception(std::string_view line) {
    Scanner scanner(line);
    if (scanner.through(exception_start)) {
      const std::string_view name = scanner.rest();
      open(name).needs_focus = !name.starts_with("Warp ") && !kind_of_exception(name);
    } else if (line == "Assertion failed.") {
      open("Warp Assert").needs_focus = true;
    } else if (scanner.through(" signal CUDA_EXCEPTION_") && scanner.through(", ")) {
      std::string_view name = scanner.rest();
      if (name.ends_with('.')) name.remove_suffix(1);
      // The signal repeats the line before it, and so does the end of the program.
      const std::string_view last = report_             ? std::string_view(report_->name)
                                    : findings_.empty() ? std::string_view()
                                                        : findings_.back().site->title;
      if (name == last && contains(line, "terminated")) return true;
      DebuggerReport& report =
          report_ && name == last && !report_->has_signal ? *report_ : open(name);
      report.has_signal = expects_frame_ = true;
      report.needs_focus = false;
    } else if (contains(line, " signal SIGTRAP, Trace/breakpoint trap")) {
      // A core may also say this of the exception that it has just named.
      if (!report_ || !report_->stack.empty()) open("Trace/breakpoint trap").needs_focus = true;
      expects_frame_ = true;
    } else if (contains(line, " signal SIG")) {
      if (report_ && !report_->stack.empty()) leave_focus();
    } else {
      return false;
    }
    return true;
  }

  bool add_focus(std::string_view line) {
    if (std::ranges::none_of(focus_starts, [&](auto start) { return line.starts_with(start); })) {
      return false;
    }
    // Once the stop has been shown, it is the user who moves on to other threads.
    if (report_ && !report_->stack.empty()) close();
    std::string whole(line);
    if (std::string_view ahead = rest_; !line.ends_with(']')) {
      const std::string_view next = trim(take_unprefixed(ahead));
      if (next.ends_with(']')) {
        whole.append(" ").append(next);
        rest_ = ahead;
      }
    }
    Scanner scanner(whole);
    block_ = scanner.through("block ") ? scanner.triple() : std::nullopt;
    thread_ = scanner.through("thread ") ? scanner.triple() : std::nullopt;
    if (report_) {
      report_->block = block_;
      report_->thread = thread_;
    }
    expects_frame_ = true;
    return true;
  }

  bool add_frame(std::string_view line, bool follows_stop) {
    Scanner scanner(line);
    const std::size_t digits = std::min(line.find(' '), line.size());
    const bool is_numbered = line.size() > 1 && line[0] == '#' && is_digit(line[1]);
    if (!report_ || line.empty() || (!is_numbered && !follows_stop)) return false;
    const auto parsed = take_frame(is_numbered ? trim(line.substr(digits)) : line);
    if (!parsed) return false;
    DebuggerReport& report = *report_;
    if (!is_numbered || scanner.take("#0 ")) {
      // A later backtrace of the same thread may be longer. One that starts elsewhere is another's.
      if (!report.stack.empty() && report.stack[0] != parsed->frames[0]) {
        close();
        return true;
      }
      report.stack.clear();
      next_frame_ = 1;
    } else if (scanner.take(fmt::format("#{} ", next_frame_))) {
      ++next_frame_;
    } else {
      return true;  // `up` and `frame` show one again.
    }
    report.stack.insert(report.stack.end(), parsed->frames.begin(), parsed->frames.end());
    if (parsed->launch) report.launch = parsed->launch;
    return true;
  }

  /// The debugger indents the rest of a long frame, and a terminal does not.
  std::optional<DebuggerFrame> take_frame(std::string_view first) {
    constexpr int most_breaks = 100;
    std::string whole(first);
    std::string_view ahead = rest_;
    std::optional<DebuggerFrame> parsed;
    for (int count = 0; count < most_breaks; ++count) {
      if (auto longer = parse_debugger_frame(whole)) {
        parsed = std::move(longer);
        rest_ = ahead;
      }
      const std::string_view next = take_unprefixed(ahead);
      const std::string_view words = trim(next);
      const bool is_place = words.starts_with("at ") || words.starts_with("from ");
      if (ends_wrapped_line(words) || (parsed && !is_place && !whole.ends_with(" at"))) break;
      if (is_place || next.starts_with(' ') || whole.ends_with(" at")) whole += ' ';
      whole += words;
    }
    return parsed;
  }

  std::string with_wrapped_trigger(std::string_view first) {
    constexpr int most_breaks = 100;
    std::string whole(first);
    std::string_view ahead = rest_;
    for (int count = 0; count < most_breaks; ++count) {
      const std::string_view next = take_unprefixed(ahead);
      const bool is_open = std::ranges::count(whole, '(') > std::ranges::count(whole, ')') ||
                           std::ranges::count(whole, '<') > std::ranges::count(whole, '>');
      if (!is_open || ends_wrapped_line(trim(next))) break;
      whole += next;
      rest_ = ahead;
    }
    return whole;
  }

  static bool ends_wrapped_line(std::string_view next) {
    return next.empty() || (next.starts_with('#') && next.size() > 1 && is_digit(next[1])) ||
           is_prompt(next) || contains(next, " focus ") || contains(next, " signal ");
  }

  DebuggerReport& open(std::string_view name) {
    close();
    return report_.emplace(DebuggerReport{.name = std::string(name),
                                          .thread = thread_,
                                          .block = block_,
                                          .address = std::exchange(address_, std::nullopt)});
  }

  void close() {
    if (report_ && (report_->thread || !report_->needs_focus)) {
      findings_.push_back(report_->finding(findings_));
    }
    report_.reset();
  }

  /// The debugger has turned to a thread of the host.
  void leave_focus() {
    close();
    thread_ = block_ = std::nullopt;
  }

  std::string_view rest_;
  std::string_view prefix_;
  std::vector<Finding> findings_;
  std::optional<DebuggerReport> report_;
  // The focus, which a core gives before its exception.
  std::optional<Index3> thread_;
  std::optional<Index3> block_;
  std::optional<std::uint64_t> address_;
  bool expects_frame_ = false;
  int next_frame_ = 0;
};

}  // namespace

std::vector<Finding> take_debugger_reports(std::string& output) {
  const auto prefix = debugger_prefix(output);
  if (!prefix) return {};
  std::string rest;
  std::vector<Finding> findings = DebuggerReader(output, *prefix).read(rest);
  if (!findings.empty()) output = std::move(rest);
  return findings;
}

}  // namespace casebook::evidence
