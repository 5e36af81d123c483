#include "simulator/machine/instructions/device_printf.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "simulator/machine/parameter_layout.hpp"
#include "simulator/machine/warp_access.hpp"

namespace casebook::simulator {
namespace {

std::uint64_t read_device(const Warp& warp, unsigned lane, std::uint64_t address,
                          std::uint32_t size) {
  std::uint64_t bits = 0;
  for (WarpAccess access(warp, lane, address, size); access.next();)
    std::memcpy(&bits, access.bytes(lane), size);
  return bits;
}

/// `specification` is one conversion, built here for a value of this type.
template <typename T>
std::string host_printf(const std::string& specification, T value) {
  std::string text(static_cast<std::size_t>(
                       std::max(0, std::snprintf(nullptr, 0, specification.c_str(), value))),
                   '\0');
  std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
  return text;
}

class Formatter {
 public:
  Formatter(const Warp& warp, unsigned lane, std::string format, std::uint64_t arguments)
      : warp_(warp), lane_(lane), format_(std::move(format)), next_argument_(arguments) {}

  Printed print() && {
    while (position_ < format_.size()) {
      printed_.text += format_[position_] == '%' ? convert() : std::string(1, format_[position_++]);
    }
    return std::move(printed_);
  }

 private:
  std::uint64_t take_argument(std::uint32_t size) {
    next_argument_ = align_up(next_argument_, size) + size;
    ++printed_.result;
    return read_device(warp_, lane_, next_argument_ - size, size);
  }

  std::string take_characters(const char* set) {
    const std::size_t start = position_;
    position_ = std::min(format_.find_first_not_of(set, position_), format_.size());
    return format_.substr(start, position_ - start);
  }

  /// A width or a precision, bounded so that a wild one cannot exhaust the host's memory.
  long take_count() {
    constexpr long most = 1 << 16;
    const long count = take_characters("*").empty()
                           ? std::strtol(take_characters("0123456789").c_str(), nullptr, 10)
                           : static_cast<std::int32_t>(take_argument(4));
    return std::clamp(count, -most, most);
  }

  std::string convert() {
    const std::size_t start = position_++;
    std::string specification = "%" + take_characters("-+ #0");
    if (const long width = take_count()) specification += std::to_string(width);
    const long precision = take_characters(".").empty() ? -1 : take_count();
    if (precision >= 0) specification += "." + std::to_string(precision);
    const std::string length = take_characters("hlzjt");
    const char conversion = position_ < format_.size() ? format_[position_++] : '?';
    const auto is_one_of = [conversion](std::string_view set) {
      return set.find(conversion) != std::string_view::npos;
    };

    if (conversion == '%') return "%";
    if (is_one_of("diouxX") && length.find_first_of("lzjt") != std::string::npos) {
      return host_printf(specification + "l" + conversion, take_argument(8));
    }
    if (is_one_of("diouxXc")) {
      const std::string narrowing = conversion == 'c' ? "" : length.substr(0, 2);
      return host_printf(specification + narrowing + conversion,
                         static_cast<unsigned>(take_argument(4)));
    }
    if (is_one_of("aAeEfFgG"))
      return host_printf(specification + conversion, std::bit_cast<double>(take_argument(8)));
    if (conversion == 'p')
      return host_printf(specification + 'p', reinterpret_cast<void*>(take_argument(8)));
    if (conversion != 's') return format_.substr(start, position_ - start);
    const std::string text =
        read_device_string(warp_, lane_, take_argument(8), static_cast<std::size_t>(precision));
    return host_printf(specification + 's', text.c_str());
  }

  const Warp& warp_;
  unsigned lane_;
  std::string format_;
  std::size_t position_ = 0;
  std::uint64_t next_argument_;
  Printed printed_;
};

}  // namespace

std::string read_device_string(const Warp& warp, unsigned lane, std::uint64_t address,
                               std::size_t limit) {
  if (address == 0) return "(null)";
  std::string text;
  while (text.size() < limit) {
    const auto character = static_cast<char>(read_device(warp, lane, address++, 1));
    if (character == '\0') break;
    text += character;
  }
  return text;
}

Printed format_device_printf(const Warp& warp, unsigned lane, std::uint64_t format,
                             std::uint64_t arguments) {
  if (format == 0) return {.result = -1};
  return Formatter(warp, lane, read_device_string(warp, lane, format), arguments).print();
}

}  // namespace casebook::simulator
