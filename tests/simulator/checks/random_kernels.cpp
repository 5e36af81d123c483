#include "simulator/checks/random_kernels.hpp"

#include <fmt/format.h>

#include <initializer_list>

namespace casebook::testing {
namespace {

class Writer {
 public:
  explicit Writer(std::mt19937& random) : random_(random) {}

  std::string arithmetic() {
    std::string text =
        "mov.u32 %r0, %thread; mov.u32 %r1, %block; mov.u32 %r2, %number; and.b32 %r10, %thread, 3;"
        "mov.u32 %r3, %r10; cvt.u64.u32 %rd0, %thread; cvt.u64.u32 %rd1, %number;\n";
    for (unsigned count = 2 + below(10); count > 0; --count) text += steered(operation());
    return text +
           "mad.wide.u32 %rd9, %number, 16, %words; mad.lo.u32 %r0, %r1, 65599, %r0;"
           "mad.lo.u32 %r2, %r3, 65599, %r2; mad.lo.u64 %rd0, %rd1, 65599, %rd0;"
           "st.global.v2.u32 [%rd9], {%r0, %r2}; st.global.u64 [%rd9+8], %rd0;";
  }

  std::string accesses() {
    std::string text = "mov.u32 %r0, %number; mov.u32 %r1, %thread; mov.u32 %r2, %block;\n";
    if (below(2) == 0) {
      text +=
          "mad.lo.u32 %r5, %thread, 16, %r19; st.shared.v4.u32 [%r5], {%r0, %r1, %r2, %r0};"
          "bar.sync 0;\n";
    }
    size_ = std::stoi(one_of({"4", "4", "4", "8", "1", "2", "16"}));
    for (unsigned count = 1 + below(4); count > 0; --count) {
      const std::string barrier = one_of({"", "bar.sync 0;"});
      text += fmt::format(".loc 1 {} 0\n", count);
      text += below(4) == 0 ? steered(access() + barrier) : steered(access()) + barrier + '\n';
    }
    return text;
  }

 private:
  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  std::string one_of(std::initializer_list<std::string> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  std::string word() { return fmt::format("%r{}", below(4)); }
  std::string wide() { return fmt::format("%rd{}", below(2)); }
  std::string word_source() {
    return one_of({word(), word(), word(), "%number", "%block", "1", "5", "31", "32", "-1", "-20",
                   "2147483630", "2147483648", "16777216", "134217727"});
  }
  std::string wide_source() {
    return one_of({wide(), wide(), wide(), "3", "-30", "4294967280", "9223372036854775790"});
  }

  std::string condition() {
    const std::string comparison = one_of({"lt", "le", "gt", "ge", "eq", "ne"});
    const std::string sign = one_of({"s", "u"});
    return one_of(
        {fmt::format("setp.{}.{}32 %p1, {}, {};", comparison, sign, word(), word_source()),
         fmt::format("setp.{}.{}32 %p1, %number, {};", comparison, sign, 8 * below(25)),
         fmt::format("setp.{}.{}32 %p1, %thread, {};", comparison, sign, one_of({"0", "32"})),
         fmt::format("setp.{}.{}64 %p1, {}, {};", comparison, sign, wide(), wide_source())});
  }

  /// Mostly as it is; else skipped by some threads, repeated, or after some have returned.
  std::string steered(const std::string& body) {
    const std::string label = fmt::format("label{}", ++labels_);
    switch (below(12)) {
      case 0:
      case 1:
        return fmt::format("{} @%p1 bra {}; {} {}:\n", condition(), label, body, label);
      case 2:
        return fmt::format("{} @{}%p1 {}\n", condition(), one_of({"", "!"}), body);
      case 3:
        return fmt::format(
            "and.b32 %r9, {}, 3; {}: {} sub.s32 %r9, %r9, 1; setp.ge.s32 %p2, %r9, 0;"
            "@%p2 bra {};\n",
            one_of({"%thread", "%block"}), label, body, label);
      case 4:
        return fmt::format("setp.ge.u32 %p1, %number, {}; @%p1 ret; {}\n", 90 + below(170), body);
      default:
        return body + '\n';
    }
  }

  std::string operation() {
    const std::string sign = one_of({"s", "u"});
    const std::string name = one_of({"add", "add", "sub", "mul.lo", "mul.hi", "min", "rem"});
    return one_of(
        {fmt::format("{}.{}32 {}, {}, {};", name, sign, word(), word_source(), word_source()),
         fmt::format("add.s32 {}, {}, {};", word(), word(), word_source()),
         fmt::format("{}.{}64 {}, {}, {};", name, sign, wide(), wide_source(), wide_source()),
         fmt::format("mad.lo.s32 {}, {}, {}, {};", word(), word(), word_source(), word_source()),
         fmt::format("mul.wide.{}32 {}, {}, {};", sign, wide(), word(), word_source()),
         fmt::format("mad.wide.{}32 {}, {}, {}, {};", sign, wide(), word_source(), word(), wide()),
         fmt::format("shl.b32 {}, {}, {};", word(), word(), word_source()),
         fmt::format("shl.b64 {}, {}, {};", wide(), wide(), word_source()),
         fmt::format("cvt.{}64.{}32 {}, {};", one_of({"s", "u"}), sign, wide(), word()),
         fmt::format("cvt.{0}32.{0}64 {1}, {2};", sign, word(), wide()),
         fmt::format("cvt.s32.s8 {}, {};", word(), word()),
         fmt::format("neg.s32 {}, {};", word(), word()),
         fmt::format("mov.b64 {}, {{{}, {}}};", wide(), word(), word()),
         fmt::format("add.cc.u32 %r0, {}, {}; addc.u32 %r1, %r1, 0;", word(), word_source()),
         fmt::format("{} selp.u32 {}, {}, 7, %p1;", condition(), word(), word())});
  }

  /// Into %r6.
  std::string index(const std::string& own) {
    return one_of({"mov.u32 %r6, " + own + ";", "mov.u32 %r6, " + own + ";",
                   "mov.u32 %r6, " + own + ";", "xor.b32 %r6, " + own + ", 1;",
                   "xor.b32 %r6, " + own + ", 32;", "sub.u32 %r6, 63, %thread;",
                   fmt::format("add.u32 %r6, {}, {};", own, one_of({"1", "-1", "64", "192"})),
                   "shl.b32 %r6, " + own + ", 1;", "mov.u32 %r6, %block;",
                   "and.b32 %r6, %r0, 15;"});
  }

  std::string access() {
    if (below(12) == 0) return "shfl.sync.down.b32 %r0, %r0, 3, 31, -1;";
    const bool is_shared = below(2) == 0;
    const bool is_generic = below(4) == 0;
    const unsigned kind = below(5);
    const int size = kind == 4 ? 4 : below(6) == 0 ? 1 << below(5) : size_;
    const int stride = below(6) == 0 ? size_ : size;
    std::string text = index(is_shared ? "%thread" : "%number");
    if (!is_shared) {
      text += fmt::format("mad.wide.s32 %rd6, %r6, {}, %words;", stride);
    } else {
      text += fmt::format("mad.lo.s32 %r6, %r6, {}, %r19;", stride);
      if (is_generic) text += "cvt.u64.u32 %rd6, %r6; cvta.shared.u64 %rd6, %rd6;";
    }
    const std::string space = is_generic ? "" : is_shared ? ".shared" : ".global";
    const std::string address = is_shared && !is_generic ? "[%r6]" : "[%rd6]";
    if (kind == 4) {
      return text + fmt::format("atom{}.{} {}, {}, %r1;", space,
                                one_of({"add.u32", "add.u32", "max.s32", "inc.u32"}),
                                one_of({"%r8", "%r8", "%r0"}), address);
    }
    const std::string type = size == 16  ? "v4.u32"
                             : size == 8 ? "v2.u32"
                                         : one_of({"s", "u"}) + std::to_string(8 * size);
    const std::string data = size == 16 ? "{%r0, %r1, %r2, %r3}" : size == 8 ? "{%r0, %r1}" : "%r0";
    return text + (kind < 2 ? fmt::format("ld{}.{} {}, {}; add.u32 %r0, %r0, %number;", space, type,
                                          data, address)
                            : fmt::format("st{}.{} {}, {};", space, type, address, data));
  }

  std::mt19937& random_;
  unsigned labels_ = 0;
  int size_ = 4;  ///< of most accesses
};

}  // namespace

std::string random_arithmetic(std::mt19937& random) { return Writer(random).arithmetic(); }
std::string random_accesses(std::mt19937& random) { return Writer(random).accesses(); }

}  // namespace casebook::testing
