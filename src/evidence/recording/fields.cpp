// Numbers take seven bits a byte, the lowest first. A list or a text begins with its length.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "evidence/recording/file.hpp"
#include "evidence/recording/schema.hpp"
#include "support/error.hpp"

namespace casebook::evidence::recording {
namespace {

/// The last values of the Near fields in the list that is being read or written.
using Neighbours = std::array<std::uint64_t, 3>;

template <typename T>
concept Whole = std::is_integral_v<T> || std::is_enum_v<T>;

/// Small differences of either sign become small numbers.
std::uint64_t folded(std::uint64_t bits) { return bits << 1 ^ (0 - (bits >> 63)); }
std::uint64_t unfolded(std::uint64_t number) { return number >> 1 ^ (0 - (number & 1)); }

/// So that `none` and a mask of all lanes take one byte, as -1.
template <Whole T>
std::uint64_t widened(T value) {
  if constexpr (sizeof(T) == 4) return static_cast<std::uint64_t>(static_cast<std::int32_t>(value));
  return static_cast<std::uint64_t>(value);
}

class FieldWriter {
 public:
  std::string out;

  void operator()(const auto&... fields) { (put(fields), ...); }

 private:
  void put_bits(std::uint64_t bits) {
    std::uint64_t number = folded(bits);
    for (; number >= 0x80; number >>= 7) out += static_cast<char>(number | 0x80);
    out += static_cast<char>(number);
  }

  template <typename T>
  void put(const T& value) {
    if constexpr (Whole<T>) {
      put_bits(widened(value));
    } else {
      each_field(*this, value);
    }
  }
  template <typename T>
  void put(const Near<T>& near) {
    const std::uint64_t bits = widened(near.value);
    put_bits(bits - std::exchange(neighbours_[near.slot], bits));
  }
  void put(const Index3& index) { (*this)(index[0], index[1], index[2]); }
  void put(const std::string& text) {
    put_bits(text.size());
    out += text;
  }
  void put(const std::vector<std::byte>& bytes) {
    put_bits(bytes.size());
    out.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <typename T>
  void put(const std::vector<T>& list) {
    put_bits(list.size());
    const Neighbours outer = std::exchange(neighbours_, {});
    for (const T& element : list) {
      if constexpr (Whole<T>) {
        put(Near{element, 0});
      } else {
        put(element);
      }
    }
    neighbours_ = outer;
  }

  Neighbours neighbours_{};
};

class FieldReader {
 public:
  explicit FieldReader(std::string_view fields)
      : next_(fields.data()), end_(fields.data() + fields.size()) {}

  void operator()(auto&&... fields) { (take(fields), ...); }
  void require_end() const {
    if (next_ != end_) reject("goes on after its last field");
  }

 private:
  [[noreturn]] static void reject(std::string_view problem) {
    throw InputError(fmt::format("the recording is damaged: it {}", problem));
  }

  std::uint64_t take_bits() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      if (next_ == end_) reject("ends too soon");
      const auto byte = static_cast<unsigned char>(*next_++);
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return unfolded(number);
    }
    reject("holds a number that is too long");
  }

  /// Each element takes a byte at least, and far more once it is read.
  std::size_t take_length(std::size_t element_size) {
    const std::uint64_t length = take_bits();
    if (length > static_cast<std::uint64_t>(end_ - next_)) reject("ends too soon");
    if ((memory_ += length * element_size) > max_recording_bytes)
      reject(fmt::format("passes the limit of {} MiB", max_recording_bytes >> 20));
    return length;
  }

  template <Whole T>
  static T narrowed(std::uint64_t bits) {
    const auto value = static_cast<T>(bits);
    if (widened(value) != bits) reject("holds a number that is too large for its field");
    return value;
  }

  template <typename T>
  void take(T& value) {
    if constexpr (Whole<T>) {
      value = narrowed<T>(take_bits());
    } else {
      each_field(*this, value);
    }
  }
  template <typename T>
  void take(Near<T> near) {
    near.value = narrowed<T>(neighbours_[near.slot] += take_bits());
  }
  void take(Index3& index) { (*this)(index[0], index[1], index[2]); }
  void take(std::string& text) {
    const std::size_t length = take_length(1);
    text.assign(std::exchange(next_, next_ + length), length);
  }
  void take(std::vector<std::byte>& bytes) {
    const std::size_t length = take_length(1);
    const auto* first = reinterpret_cast<const std::byte*>(std::exchange(next_, next_ + length));
    bytes.assign(first, first + length);
  }
  template <typename T>
  void take(std::optional<T>& value) {
    if (narrowed<bool>(take_bits())) take(value.emplace(T{}));
  }
  template <typename T>
  void take(std::vector<T>& list) {
    list.resize(take_length(sizeof(T)));
    const Neighbours outer = std::exchange(neighbours_, {});
    for (T& element : list) {
      if constexpr (Whole<T>) {
        take(Near{element, 0});
      } else {
        take(element);
      }
    }
    neighbours_ = outer;
  }

  const char* next_;
  const char* end_;
  std::size_t memory_ = 0;
  Neighbours neighbours_{};
};

}  // namespace

std::string write_fields(const Recording& recording) {
  FieldWriter writer;
  writer(recording);
  return std::move(writer.out);
}

Recording read_fields(std::string_view fields) {
  Recording recording;
  FieldReader reader(fields);
  reader(recording);
  reader.require_end();
  return recording;
}

}  // namespace casebook::evidence::recording
