#pragma once

#include <stdexcept>
#include <string_view>

#include "simulator/ptx/syntax.hpp"

namespace casebook::ptx {

class SyntaxError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Skips the functions' bodies: a program that uses CUB has far more of them than it runs.
Module parse_module(std::string_view text);

/// `text` is a Function::body.
Body parse_body(std::string_view text);

}  // namespace casebook::ptx
