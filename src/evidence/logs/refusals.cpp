#include "evidence/logs/refusals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "evidence/logs/line_splitter.hpp"
#include "evidence/logs/scanner.hpp"
#include "evidence/python_frames.hpp"
#include "support/error.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace casebook::evidence {
namespace {

using namespace std::string_view_literals;

struct Wrapper {
  std::size_t at;
  std::string_view magic;
  std::string_view what;
  std::string_view way_out;
};

constexpr std::string_view unpack_it = "unpack it, and give the log or the pack in it";
constexpr std::string_view save_as_text = "save its text as a plain text file";

constexpr Wrapper wrappers[] = {
    {257, "ustar\0"sv, "a tar archive", unpack_it},
    {257, "ustar ", "a tar archive", unpack_it},
    {0, "PK\3\4", "a zip archive", unpack_it},
    {0, "7z\xbc\xaf", "a 7z archive", unpack_it},
    {0, "Rar!\x1a", "a RAR archive", unpack_it},
    {0, "\x1f\x8b", "a binary file, compressed by gzip", "try `gzip -dc FILE | casebook show -`"},
    {0, "\x28\xb5\x2f\xfd", "a binary file, compressed by zstd",
     "try `zstd -dc FILE | casebook show -`"},
    {1, "7zXZ\0"sv, "a binary file, compressed by xz", "try `xz -dc FILE | casebook show -`"},
    {4, "1AY&SY", "a binary file, compressed by bzip2", "try `bzip2 -dc FILE | casebook show -`"},
    {0, "%PDF-", "a PDF document", save_as_text},
    {0, "{\\rtf", "a rich text document", save_as_text},
    {0, "NVMR\2", "the binary file of Compute Sanitizer's --save",
     "try `compute-sanitizer --read FILE | casebook show -`"},
};

std::string reading_a_core(std::string_view core) {
  return fmt::format("`cuda-gdb -batch -ex {} -ex bt > core.log`, then `casebook show core.log`",
                     shell_quoted("target cudacore " + std::string(core)));
}

std::string capturing(std::string_view command = "PROGRAM ARGS") {
  return fmt::format(
      "To get evidence, run the program under the tools: `casebook capture -o PACK -- {0}`, or "
      "`compute-sanitizer {0}`",
      command);
}

/// Where words start that only a tool or a failed `assert` prints; else npos.
std::size_t find_evidence_words(std::string_view line) {
  std::size_t first = std::string_view::npos;
  for (const std::string_view words :
       {short_marker, "COMPUTE-SANITIZER"sv, "Invalid __"sv, "Program hit "sv, "] Assertion "sv,
        "CUDA Exception: "sv, "<ComputeSanitizerOutput"sv, "casebook_simulator"sv}) {
    first = std::min(first, line.find(words));
  }
  return first;
}

/// Whether that place is in a string that stands as a value, as in JSON or CSV.
bool is_in_quoted_value(std::string_view line, std::size_t place) {
  std::size_t open = std::string_view::npos;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '\\') {
      ++at;
    } else if (line[at] != '"') {
      if (at >= place && open == std::string_view::npos) return false;
    } else if (open == std::string_view::npos) {
      open = at;
    } else if (at < place) {
      open = std::string_view::npos;
    } else {
      const std::string_view before = trim(line.substr(0, open));
      const std::string_view after = trim(line.substr(at + 1));
      return (before.empty() || contains(":,[", before.substr(before.size() - 1))) &&
             (after.empty() || contains(",]}", after.substr(0, 1)));
    }
  }
  return false;
}

/// The first file of a Python traceback that no package installed; else empty.
std::string_view script_in_traceback(std::string_view text) {
  Scanner scanner(text);
  if (!scanner.through("Traceback (most recent call last)")) return {};
  while (scanner.through("File \"")) {
    const std::string_view file = scanner.through("\"").value_or("");
    if (file.size() <= 200 && is_python_file(file) && !is_installed_by_python(file)) return file;
  }
  return {};
}

bool tells_of_a_cuda_error(std::string_view text) {
  constexpr std::array signs = {"CUDA error",
                                "CUDA Error",
                                "cuda error",
                                "Cuda error",
                                "cudaError",
                                "CUDA_ERROR_",
                                "illegal memory access",
                                "misaligned address",
                                "device-side assert",
                                "unspecified launch failure",
                                "CUBLAS_STATUS_",
                                "CUDNN_STATUS_"};
  return std::ranges::any_of(signs, [&](const char* sign) { return contains(text, sign); });
}

std::string what_it_is_and_what_to_do(std::string_view text) {
  if (contains(text.substr(0, 4096), "\0"sv)) {
    return "it is a binary file (unpack a compressed log first)";
  }
  if (contains(text, "coredump: ")) {
    Scanner scanner(text);
    std::string_view rest = scanner.through("Writing ELF file to ") ? scanner.rest() : "CORE";
    return fmt::format(
        "it is the driver's progress in writing a GPU core dump. To read that core: {}. {}",
        reading_a_core(ellipsize(trim(take_line(rest)), 300)), capturing());
  }
  if (contains(text, "NVRM: Xid")) {
    return "it is the driver's Xid report, which names no kernel and no line. " + capturing();
  }
  if (contains(text, "(cuda-gdb)") || contains(text, "focus to CUDA kernel")) {
    return "it is a session of cuda-gdb in which no kernel raised an exception. " + capturing();
  }
  if (!tells_of_a_cuda_error(text)) {
    return "no line is from Compute Sanitizer, cuda-memcheck, cuda-gdb or a kernel's assert. " +
           capturing();
  }
  std::string advice =
      "it tells that CUDA failed, but not where: a kernel's fault shows only at some later call. " +
      capturing();
  if (const std::string_view script = script_in_traceback(text); !script.empty()) {
    advice += fmt::format(
        ". Here that is `python {}`. For PyTorch, set PYTORCH_NO_CUDA_MEMORY_CACHING=1, or its "
        "pool hides small overruns",
        shell_quoted(script));
  }
  return advice;
}

}  // namespace

void refuse_binary_wrapper(std::string_view bytes) {
  for (const Wrapper& wrapper : wrappers) {
    if (!bytes.substr(std::min(wrapper.at, bytes.size())).starts_with(wrapper.magic)) continue;
    throw InputError(fmt::format("it is {}: {}", wrapper.what, wrapper.way_out));
  }
  if (!bytes.starts_with("\177ELF")) return;
  constexpr std::size_t type_at = 16;
  constexpr char core_type = 4;
  if (bytes.size() > type_at && bytes[type_at] == core_type) {
    throw InputError("it is a binary core dump. To read a GPU's: " + reading_a_core("FILE"));
  }
  throw InputError("it is a binary program, not a log. " + capturing());
}

void refuse_quoted_log(std::string_view text) {
  bool is_quoted = false;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::size_t at = find_evidence_words(line);
    if (at == std::string_view::npos) continue;
    // One plain line shows that the quoted ones are only something that the program printed.
    if (!is_in_quoted_value(line, at) && !contains(line, "\\n========")) return;
    is_quoted = true;
  }
  if (!is_quoted) return;
  throw InputError(
      "its lines are inside JSON strings or other quotes, as in a notebook, a container's log or a "
      "CSV export. Save them as plain text first: `jq -j '.cells[].outputs[]?.text[]?' NOTEBOOK`, "
      "or `jq -j .log FILE` for Docker");
}

void refuse_other_text(std::string_view text) {
  throw InputError("no sanitizer output in it: " + what_it_is_and_what_to_do(text));
}

}  // namespace casebook::evidence
