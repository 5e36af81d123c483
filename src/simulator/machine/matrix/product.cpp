// The ISA leaves open how a tensor core rounds. This is how an H100's does.
#include "simulator/machine/matrix/product.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/matrix/sparse.hpp"

namespace casebook::simulator {
namespace {

/// Every shape's width is a multiple of this, so the loops over it are vectorised.
constexpr unsigned strip_width = 8;
using Strip = std::array<double, strip_width>;

/// A row of A, the strip of B that it is multiplied by, and the sums that they are added to.
struct StripTerms {
  const double* a;
  const double* b;
  std::size_t b_stride;
  unsigned count;
  double* sums;

  double factor(unsigned term, unsigned column) const { return b[term * b_stride + column]; }
};

double least_normal(Element element) { return element == Element::f16 ? 0x1p-14 : 0x1p-126; }

/// The power of two that its exponent field stands for; 0 for a zero.
double leading_place(double value, double least) {
  const auto power =
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & 0x7ff0'0000'0000'0000);
  return value == 0 ? 0 : std::max(power, least);
}

/// A float is cut off, and a half is left for `pack` to round. No zero has a sign.
double as_result(double sum, Element element) {
  if (element == Element::f16) return std::fabs(sum) <= 0x1p-25 ? 0 : sum;
  if (std::fabs(sum) < 0x1p-149) return 0;
  const double last_place = leading_place(sum, 0x1p-126) * 0x1p-23;
  return std::trunc(sum / last_place) * last_place;
}

double plain_sum(const StripTerms& terms, unsigned column) {
  double sum = terms.sums[column];
  for (unsigned term = 0; term < terms.count; ++term)
    sum += terms.a[term] * terms.factor(term, column);
  return sum;
}

/// The products are exact. They and the sum so far are cut off 25 places below the largest
/// exponent among them, and then added.
void add_as_tensor_core(const MatrixProduct& product, const StripTerms& terms, Element so_far) {
  const double least_factor = least_normal(product.a.element);
  Strip largest;
  for (unsigned column = 0; column < strip_width; ++column)
    largest[column] = std::max(leading_place(terms.sums[column], least_normal(so_far)), 0x1p-133);
  for (unsigned term = 0; term < terms.count; ++term) {
    const double of_a = leading_place(terms.a[term], least_factor);
    for (unsigned column = 0; column < strip_width; ++column) {
      largest[column] =
          std::max(largest[column], of_a * leading_place(terms.factor(term, column), least_factor));
    }
  }
  Strip scale, total;
  for (unsigned column = 0; column < strip_width; ++column) {
    scale[column] = 0x1p25 / largest[column];
    total[column] = std::trunc(terms.sums[column] * scale[column]);
  }
  for (unsigned term = 0; term < terms.count; ++term) {
    for (unsigned column = 0; column < strip_width; ++column)
      total[column] += std::trunc(terms.a[term] * terms.factor(term, column) * scale[column]);
  }
  for (unsigned column = 0; column < strip_width; ++column) {
    const double sum = total[column] / scale[column];
    // An infinity or a NaN among the terms has spoilt the scale.
    terms.sums[column] =
        std::isfinite(sum) ? as_result(sum, product.d.element) : plain_sum(terms, column);
  }
}

void add_whole_numbers(const MatrixProduct& product, const StripTerms& terms) {
  for (unsigned term = 0; term < terms.count; ++term) {
    for (unsigned column = 0; column < strip_width; ++column) {
      const double a = terms.a[term], b = terms.factor(term, column);
      terms.sums[column] += product.counts_differences ? std::fabs(a - b) : a * b;
    }
  }
  for (unsigned column = 0; product.saturates && column < strip_width; ++column)
    terms.sums[column] = std::clamp<double>(terms.sums[column], INT32_MIN, INT32_MAX);
}

void add_doubles(const MatrixProduct& product, const StripTerms& terms) {
  const RoundingScope rounding(product.rounding);
  for (unsigned term = 0; term < terms.count; ++term) {
    for (unsigned column = 0; column < strip_width; ++column)
      terms.sums[column] = std::fma(terms.a[term], terms.factor(term, column), terms.sums[column]);
  }
}

void add_strip(const MatrixProduct& product, StripTerms terms) {
  if (is_whole_number(product.d.element)) return add_whole_numbers(product, terms);
  if (product.d.element == Element::f64) return add_doubles(product, terms);
  terms.count = product.terms_at_once;
  for (unsigned done = 0; done < product.terms(); done += terms.count) {
    add_as_tensor_core(product, terms, done == 0 ? product.c.element : product.d.element);
    terms.a += terms.count;
    terms.b += terms.count * terms.b_stride;
  }
}

}  // namespace

void multiply(const MatrixProduct& product, std::span<const Lanes<std::uint64_t>> sources,
              LaneRegisters results) {
  std::array<double, MatrixProduct::largest_factor> a, b;
  std::array<double, MatrixProduct::largest_accumulator> sums;
  unpack(product.a, sources, a);
  unpack(product.b, sources.subspan(product.a.registers), b);
  unpack(product.c, sources.subspan(product.a.registers + product.b.registers), sums);
  const auto [m, n, k] = product.shape;
  for (unsigned row = 0; row < product.count * m; ++row) {
    if (product.is_sparse) {
      // A sparse product is one strip wide.
      std::array<double, 64 * strip_width> chosen;
      for (unsigned term = 0; term < product.terms(); ++term) {
        const unsigned column = sparse_term(product, sources, {row, term}).column;
        std::copy_n(&b[column * n], n, &chosen[term * n]);
      }
      add_strip(product,
                {&a[row * product.terms()], chosen.data(), n, product.terms(), &sums[row * n]});
      continue;
    }
    for (unsigned column = 0; column < n; column += strip_width)
      add_strip(product,
                {&a[row * k], &b[row / m * k * n + column], n, k, &sums[row * n + column]});
  }
  pack(product.d, sums, results);
}

}  // namespace casebook::simulator
