// What a program that Casebook built tells the trace of its host code.
#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <mutex>

#include "simulator/runtime/lifetime.hpp"
#include "simulator/runtime/runtime.hpp"
#include "simulator/tracer/session.hpp"

namespace casebook::simulator {
namespace {

/// As the compiler lays them out for -fsanitize=signed-integer-overflow.
struct CheckedType {
  std::uint16_t kind;
  std::uint16_t info;  ///< twice the logarithm of its bits, and one more if it is signed
};
struct CheckedPlace {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const CheckedType* type;
};

template <typename Use>
void with_session(Use use) {
  Runtime& runtime = the_runtime();
  const std::lock_guard lock(runtime.mutex);
  if (tracer::Session* const session = runtime.tracing.session()) use(*session);
}

template <typename Compute>
void note_overflow(const CheckedPlace& place, const char* sign, std::uint64_t left,
                   std::uint64_t right, Compute compute,
                   evidence::OriginKind kind = evidence::OriginKind::wrap) {
  const int width = 1 << place.type->info / 2;
  if (width > 64 || place.file == nullptr) return;
  const auto number = [&](std::uint64_t bits) {
    return evidence::TraceValue{"", evidence::ValueType::signed_integer, width,
                                evidence::low_bits(bits, width)};
  };
  const __int128 exact = compute(__int128{evidence::sign_extended(left, width)},
                                 __int128{evidence::sign_extended(right, width)});
  evidence::facts::Turn turn{
      kind, sign, {number(left), number(right)}, number(static_cast<std::uint64_t>(exact))};
  turn.result.true_value = fmt::to_string(exact);
  with_session([&](tracer::Session& session) {
    session.note({{.file = place.file, .line = static_cast<int>(place.line)}, turn});
  });
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void __ubsan_handle_add_overflow(void* place, void* left, void* right) {
  note_overflow(*static_cast<CheckedPlace*>(place), "+", reinterpret_cast<std::uint64_t>(left),
                reinterpret_cast<std::uint64_t>(right), std::plus{});
}

void __ubsan_handle_sub_overflow(void* place, void* left, void* right) {
  note_overflow(*static_cast<CheckedPlace*>(place), "-", reinterpret_cast<std::uint64_t>(left),
                reinterpret_cast<std::uint64_t>(right), std::minus{});
}

void __ubsan_handle_mul_overflow(void* place, void* left, void* right) {
  note_overflow(*static_cast<CheckedPlace*>(place), "*", reinterpret_cast<std::uint64_t>(left),
                reinterpret_cast<std::uint64_t>(right), std::multiplies{});
}

void __ubsan_handle_negate_overflow(void* place, void* value) {
  __ubsan_handle_sub_overflow(place, nullptr, value);
}

/// The processor stops the program next.
void __ubsan_handle_divrem_overflow(void* place, void* left, void* right) {
  if (right != nullptr) return;
  note_overflow(*static_cast<CheckedPlace*>(place), "/", reinterpret_cast<std::uint64_t>(left), 0,
                std::multiplies{}, evidence::OriginKind::division_by_zero);
}

/// The harness calls it for each element that differs from the reference.
void casebook_wrong_output(const void* buffer, std::size_t size, std::size_t offset,
                           const char* name) {
  with_session([&](tracer::Session& session) {
    session.answer_for_output(reinterpret_cast<std::uint64_t>(buffer), size, offset, name);
  });
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace casebook::simulator
