#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "evidence/facts/trace_facts.hpp"

// The words that several stories share.
namespace casebook::evidence::story::phrases {

/// "kernel.cu:12"
std::string file_and_line(const Frame& frame);
/// "__global__"
std::string space(std::optional<Space> space);
/// "read", "write" or "atomic"
std::string_view noun(std::optional<Access> access);
/// "reads", "writes" or "atomically updates"
std::string_view verb(std::optional<Access> access);
/// "Thread (1,0,0) of block (35,0,0)"
std::string thread(const std::optional<Index3>& thread, const std::optional<Index3>& block);
/// "threads 0-31, 64-95", by their numbers in the block.
std::string threads(const facts::ThreadSet& set);
/// "an allocation of 64 bytes", or "the __shared__ variable tile (64 bytes)"
std::string object(const facts::MemoryObject& object);
/// "NaN" or "infinity"
std::string_view not_finite(const TraceValue& value);
/// "byte 8 of " the above.
std::string byte_of(const facts::MemoryObject& whole, std::uint64_t address);

}  // namespace casebook::evidence::story::phrases
