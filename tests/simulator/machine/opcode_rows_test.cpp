// Runs every row of the opcode tables, and holds what it does to what it says.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <type_traits>

#include "simulator/machine/instructions/float_format.hpp"
#include "simulator/machine/instructions/opcodes.hpp"
#include "simulator/support/ptx_kernel.hpp"
#include "support/text.hpp"

namespace casebook::simulator {
namespace {

using casebook::testing::PtxKernel;

static_assert(!std::is_constructible_v<OpcodeRow, const char*, Domain, OpcodeRow::Decode>,
              "a row must state its opcode");

/// What follows the name, for the rows that do not have the form `name.type d, a, ...`.
const std::map<std::string_view, std::string_view> special_forms{
    {"activemask", ".b32 %r0"},
    {"applypriority", ".global.L2::evict_normal [%words], 128"},
    {"atom", ".global.add.u32 %r0, [%words], 1"},
    {"bar", ".sync 0"},
    {"bar.warp", ".sync 1"},
    {"barrier", ".sync 0"},
    {"bmsk", ".clamp.b32 %r0, %r1, %r2"},
    {"bra", " target"},
    {"brkpt", ""},
    {"brx", ".idx %thread, targets"},
    {"call", " callee, ()"},
    {"cp.async", ".ca.shared.global [cell], [%words], 4"},
    {"cp.async.commit_group", ""},
    {"cp.async.mbarrier.arrive", ".shared.b64 [cell]"},
    {"cp.async.wait_all", ""},
    {"cp.async.wait_group", " 1"},
    {"createpolicy", ".fractional.L2::evict_last.b64 %rd0, 0.5"},
    {"cvt", ".rn.f32.s32 %f0, %r1"},
    {"cvt.pack", ".sat.s16.s32 %r0, %r1, %r2"},
    {"cvt.tf32", ".rna.f32 %r0, %f1"},
    {"cvta", ".to.global.u64 %rd0, %words"},
    {"discard", ".global.L2 [%words], 128"},
    {"dp2a", ".lo.u32.u32 %r0, %r1, %r2, %r3"},
    {"dp4a", ".u32.u32 %r0, %r1, %r2, %r3"},
    {"exit", ""},
    {"fence", ".acq_rel.gpu"},
    {"isspacep", ".global %p0, %words"},
    {"ld", ".global.u32 %r0, [%words]"},
    {"ldmatrix.deal", " {%r0}, {%r1, %r2, %r3, %r4}"},
    {"ldu", ".global.u32 %r0, [%words]"},
    {"match", ".any.sync.b32 %r0, %r1, 1"},
    {"mbarrier.arrive", ".shared.b64 %rd0, [cell]"},
    {"mbarrier.arrive_drop", ".shared.b64 %rd0, [cell]"},
    {"mbarrier.init", ".shared.b64 [cell], 9"},
    {"mbarrier.inval", ".shared.b64 [cell]"},
    {"mbarrier.pending_count", ".b64 %r0, %rd0"},
    {"mbarrier.test_wait", ".parity.shared.b64 %p0, [cell], 0"},
    {"membar", ".gl"},
    {"mma", ".sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r4, %r5}, {%r1}, {%r2}, {%r3, %r3}"},
    {"movmatrix", ".sync.aligned.m8n8.trans.b16 %r0, %r1"},
    {"nanosleep", ".u32 5"},
    {"prefetch", ".global.L2 [%words]"},
    {"prefetchu", ".L1 [%words]"},
    {"red", ".global.add.u32 [%words], 1"},
    {"redux", ".sync.add.s32 %r0, %r1, 1"},
    {"ret", ""},
    {"selp", ".b32 %r0, %r1, %r2, %p1"},
    {"set", ".lt.u32.s32 %r0, %r1, %r2"},
    {"setp", ".lt.s32 %p0, %r1, %r2"},
    {"shf", ".l.wrap.b32 %r0, %r1, %r2, %r3"},
    {"shfl", ".sync.idx.b32 %r0, %r1, 0, 31, 1"},
    {"slct", ".b32.s32 %r0, %r1, %r2, %r3"},
    {"st", ".global.u32 [%words], 1"},
    {"szext", ".clamp.u32 %r0, %r1, %r2"},
    {"testp", ".finite.f32 %p0, %f1"},
    {"trap", ""},
    {"vabsdiff2", ".u32.u32.u32 %r0, %r1, %r2, %r3"},
    {"vabsdiff4", ".u32.u32.u32 %r0, %r1, %r2, %r3"},
    {"vote", ".sync.any.pred %p0, %p1, 1"},
    {"wmma.meet", ".b64 %words, 16, 16, 32"},
    {"wmma.mma",
     ".sync.aligned.row.col.m8n8k4.f64.f64.f64.f64 {%rd0, %rd1}, {%rd2}, {%rd3}, {%rd0, %rd1}"},
};

std::vector<std::string> forms_to_try(const OpcodeRow& row) {
  if (const auto special = special_forms.find(row.name); special != special_forms.end()) {
    return {fmt::format("{}{}", row.name, special->second)};
  }
  std::vector<std::string_view> types{"s32", "lo.s32"};
  char bank = 'r';
  if (row.domain == Domain::floating) types = {"f32"}, bank = 'f';
  if (row.domain == Domain::half) types = {"f16"}, bank = 'h';
  std::vector<std::string> forms;
  for (const std::string_view type : types) {
    std::string form = fmt::format("{}.{} %{}0", row.name, type, bank);
    for (int source = 1; source <= 4; ++source)
      forms.push_back(form += fmt::format(", %{}{}", bank, source));
  }
  return forms;
}

/// What one thread was seen to do at the sample, which is on line 1.
struct Behaviour {
  Instruction instruction;
  Effects effects{.flow = Effects::Flow::leave};
  bool changed_memory = false;
  std::optional<std::uint64_t> result;
};

class Witness final : public Observer {
 public:
  Behaviour seen;

  bool watches(const Warp&) override { return true; }
  void before_instruction(const Warp& warp, const Instruction& instruction, LaneMask) override {
    const int line = warp.running().frames().front().line;
    if (line == 1) seen.instruction = instruction;
    if (at_sample_) {
      seen.effects.flow = warp.running().activation->caller != nullptr ? Effects::Flow::call
                          : line == 2                                  ? Effects::Flow::next
                                                                       : Effects::Flow::branch;
    }
    at_sample_ = line == 1;
  }
  void after_instruction(const Warp& warp, const Instruction& instruction, LaneMask) override {
    if (at_sample_ && !instruction.destinations().empty())
      seen.result = warp.read(instruction.destinations()[0], 0);
    if (at_sample_) seen.changed_memory = !std::equal(before_.begin(), before_.end(), accessed_);
  }
  void on_access(const MemoryAccess& access) override {
    if (!at_sample_) return;
    seen.effects.memory = access.access;
    accessed_ = access.storage + access.offsets[0];
    before_.assign(accessed_, accessed_ + access.size);
  }
  void on_fence(const Warp&, const Instruction&, LaneMask) override {
    seen.effects.sync = Effects::Sync::fence;
  }
  void on_barrier(const Block&, std::span<const Arrival>) override {
    seen.effects.sync = Effects::Sync::block_barrier;
  }
  void on_warp_sync(const Warp&, std::span<const Strand> strands, LaneMask, LaneMask) override {
    seen.effects.sync = strands[0].at->meeting == Meeting::barrier ? Effects::Sync::warp_barrier
                                                                   : Effects::Sync::warp_exchange;
  }
  void on_abort(const Abort&) override { seen.effects.flow = Effects::Flow::abort; }

 private:
  bool at_sample_ = false;
  const std::byte* accessed_ = nullptr;
  std::vector<std::byte> before_;
};

// No two of the arithmetic opcodes give the same result for these.
constexpr int first_source = 13, second_source = 6, third_source = 3;

Behaviour behaviour_of(const std::string& sample) {
  std::string setup = "mbarrier.init.shared.b64 [cell], 5;";
  int number = 0;
  for (const int value : {first_source, second_source, third_source}) {
    setup +=
        fmt::format("mov.u32 %r{0}, {1}; cvt.rn.f32.s32 %f{0}, {1}; cvt.rn.f16.s32 %h{0}, {1};\n",
                    ++number, value);
  }
  PtxKernel kernel(fmt::format(R"({}
    targets: .branchtargets target;
    .loc 1 1 0
    {};
    .loc 1 2 0
    mov.u32 %r9, 0;
    .loc 1 3 0
    target: exit;)",
                               setup, sample),
                   ".shared .align 8 .b64 cell; .func callee() { ret; }");
  Witness witness;
  kernel.machine.add_observer(witness);
  kernel.run(contains(sample, "matrix") || contains(sample, "mma") ? warp_size : 1);
  witness.seen.changed_memory |= kernel.words(1)[0] != 0;
  return witness.seen;
}

std::optional<Behaviour> behaviour_of(const OpcodeRow& row) {
  for (const std::string& form : forms_to_try(row)) {
    try {
      return behaviour_of(form);
    } catch (const Unsupported&) {
      continue;
    }
  }
  return std::nullopt;
}

/// None for an opcode that names no one function.
std::optional<double> result_by_opcode(const Instruction& instruction) {
  constexpr int a = first_source, b = second_source, c = third_source;
  const std::map<Opcode, double> results{
      {Opcode::add, a + b},
      {Opcode::subtract, a - b - (instruction.reads_carry ? 1 : 0)},
      {Opcode::multiply, a * b},
      {Opcode::multiply_add, a * b + c},
      {Opcode::divide, instruction.type.is_float() ? 13.0 / 6 : 2},
      {Opcode::remainder, a % b},
      {Opcode::negate, -a},
      {Opcode::absolute, a},
      {Opcode::minimum, b},
      {Opcode::maximum, a},
      {Opcode::shift_left, a << b},
      {Opcode::shift_right, a >> b},
      {Opcode::bit_and, a & b},
      {Opcode::bit_or, a | b},
      {Opcode::bit_xor, a ^ b},
      {Opcode::bit_not, ~a},
      {Opcode::select, b},
      {Opcode::convert, a},
      {Opcode::move, a},
  };
  const auto found = results.find(instruction.opcode);
  return found == results.end() ? std::nullopt : std::optional(found->second);
}

double number_in(std::uint64_t bits, ptx::Type type) {
  if (type.is_half()) return half_value(static_cast<std::uint16_t>(bits));
  if (type.is_float()) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return static_cast<std::int32_t>(bits);
}

TEST(OpcodeRows, EachDoesWhatItsOpcodeSays) {
  for (const OpcodeRow* row : all_opcode_rows()) {
    SCOPED_TRACE(forms_to_try(*row).front());
    const std::optional<Behaviour> seen = behaviour_of(*row);
    if (!seen) {
      ADD_FAILURE() << "No form of this row runs. Check its opcode, or add to special_forms.";
      continue;
    }
    EXPECT_EQ(seen->instruction.name.shown(), row->name);
    EXPECT_EQ(seen->instruction.opcode, row->opcode);
    const Effects stated = seen->instruction.effects;
    EXPECT_EQ(seen->effects.memory, stated.memory);
    EXPECT_EQ(seen->changed_memory, stated.writes_memory());
    EXPECT_EQ(seen->effects.sync, stated.sync);
    EXPECT_EQ(seen->effects.flow, stated.flow);
    if (const std::optional<double> expected = result_by_opcode(seen->instruction)) {
      EXPECT_NEAR(number_in(seen->result.value_or(~0ULL), seen->instruction.type), *expected, 1e-5);
    }
  }
}

TEST(OpcodeRows, NoneHidesAnother) {
  const std::vector<const OpcodeRow*> rows = all_opcode_rows();
  for (const OpcodeRow* row : rows) {
    const auto takes_the_same = [row](const OpcodeRow* other) {
      return std::string_view(other->name) == row->name &&
             (other->domain == row->domain || other->domain == Domain::any);
    };
    EXPECT_EQ(std::ranges::count_if(rows, takes_the_same), 1) << row->name;
  }
}

TEST(OpcodeRows, EveryOpcodeHasOne) {
  // The row of `mov` turns into read_state when its source is a clock.
  std::set<Opcode> used{Opcode::unsupported, Opcode::read_state};
  for (const OpcodeRow* row : all_opcode_rows()) used.insert(row->opcode);
  EXPECT_EQ(used.size(), static_cast<std::size_t>(*used.rbegin()) + 1);
}

}  // namespace
}  // namespace casebook::simulator
