#include "analysis/memory_oracle.h"
#include "simplify/builder.h"

#include "random_graph.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace hone {
namespace {

constexpr Type I8 = Type::integer(8), I32 = Type::integer(32), I64 = Type::integer(64), Ptr = Type::pointer();

/// An empty function with the given parameters.
class Fixture {
public:
  explicit Fixture(SmallVector<Type, 4> params) : fn(module, declare(std::move(params))) {}

  Module module;
  Function fn;

private:
  GlobalId declare(SmallVector<Type, 4> params) {
    module.types.addPointerLayout({});
    Global global;
    global.signature = module.signatures.add({{}, std::move(params)});
    return module.globals.add(std::move(global));
  }
};

/// Random addresses in one object, computed from three integers.
class AddressMaker {
public:
  AddressMaker(Function &fn, std::mt19937 &random) : fn(fn), random(random), end(fn.terminator(fn.entry())) {}

  Value address() {
    Value result = fn.argument(0);
    for (unsigned steps = random() % 3; steps-- > 0;) {
      constexpr uint64_t Scales[] = {1, 2, 4, 12, 12, 16};
      Flags flags = random() % 3 != 0 ? InBoundsFlags : Flags();
      result = fn.insert(Operation::ptrAdd(Ptr, Scales[random() % 6], flags), {result, index()}, end);
    }
    return result;
  }

private:
  Value arithmetic(Value v) {
    constexpr Op Ops[] = {Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::Or, Op::And};
    if (random() % 3 == 0)
      return v;
    Op op = Ops[random() % 7];
    Flags flags;
    flags.set(op == Op::Or ? Flag::Disjoint : Flag::NoSignedWrap, op != Op::And && random() % 2);
    flags.set(Flag::NoUnsignedWrap, op != Op::And && op != Op::Or && random() % 2);
    int64_t operand = static_cast<int64_t>(random() % 6) - (op == Op::Shl ? 0 : 2);
    return fn.insert(Operation::of(op, fn.type(v), flags), {v, fn.constInt(fn.type(v), operand)}, end);
  }

  Value index() {
    if (random() % 3 == 0)
      return fn.constInt(I64, static_cast<int64_t>(random() % 9) - 4);
    Value v = arithmetic(fn.argument(1 + random() % 2));
    if (fn.type(v) != I64) {
      Op extension = random() % 2 ? Op::SExt : Op::ZExt;
      Flags flags;
      flags.set(Flag::NonNegative, extension == Op::ZExt && random() % 3 == 0);
      v = fn.insert(Operation::of(extension, I64, flags), v, end);
    }
    return arithmetic(v);
  }

  Function &fn;
  std::mt19937 &random;
  Value end;
};

/// The constant that `v` is for the given arguments. A pointer is an `i64`.
Value evaluate(Function &fn, Value v, ArrayRef<Value> arguments) {
  Operation operation = fn.operation(v);
  if (fn.isConstant(v) || operation.op == Op::Argument)
    return fn.isConstant(v) ? v : arguments[operation.payload];
  SmallVector<Value, 2> operands(fn.operands(v));
  for (Value &operand : operands)
    operand = evaluate(fn, operand, arguments);
  if (llvm::any_of(operands, [&](Value operand) { return fn.is(operand, Op::Poison); }))
    return fn.poison(operation.type);
  if (operation.op == Op::PtrAdd) {
    // The object lies round address 0, and far from where addresses wrap.
    APInt base = fn.bits(operands[0]), index = fn.bits(operands[1]);
    if (operation.flags.has(Flag::InBounds) && !(base.isSignedIntN(32) && index.isSignedIntN(28)))
      return fn.poison(Ptr);
    return fn.constInt(I64, base + index * operation.scale());
  }
  return simplify(fn, operation, operands);
}

TEST(Alias, AnswersHoldForConcreteAddresses) {
  std::mt19937 random(1);
  std::map<AliasResult, int> answers;
  for (int round = 0; round < 8000; ++round) {
    Fixture fixture({Ptr, I8, I64});
    Function &fn = fixture.fn;
    AddressMaker maker(fn, random);
    Location a = {maker.address(), 1U << random() % 4}, b = {maker.address(), 1U << random() % 4};
    AliasAnalysis aliases;
    aliases.reset(fn);
    AliasResult answer = aliases.alias(a, b);
    ASSERT_EQ(answer, aliases.alias(b, a)) << "round " << round;
    ++answers[answer];
    for (int trial = 0; trial < 30 && answer != AliasResult::May; ++trial) {
      // Near zero, or near where the integers wrap.
      auto near = [&](uint64_t edge) { return static_cast<int64_t>(random() % 2 * edge + random() % 9 - 4); };
      Value arguments[] = {fn.constInt(I64, 0), fn.constInt(I8, near(128)),
                           fn.constInt(I64, near(uint64_t{1} << (60 + random() % 4)))};
      Value x = evaluate(fn, a.pointer, arguments), y = evaluate(fn, b.pointer, arguments);
      if (fn.is(x, Op::Poison) || fn.is(y, Op::Poison))
        continue;
      uint64_t distance = (fn.bits(x) - fn.bits(y)).getZExtValue();
      bool overlaps = distance < b.size || -distance < a.size;
      ASSERT_EQ(overlaps, answer != AliasResult::No) << "round " << round;
      ASSERT_EQ(distance == 0, answer == AliasResult::Must) << "round " << round;
    }
  }
  for (AliasResult answer : {AliasResult::No, AliasResult::May, AliasResult::Partial, AliasResult::Must})
    EXPECT_GT(answers[answer], 30);
}

/// Fills a random graph with loads and stores of an array, at constant indices and at changing ones.
void addRandomAccesses(Function &fn, Context &context, std::mt19937 &random) {
  addRandomGraph(fn, 8, random);
  const Dominators &tree = dominators(fn, context);
  SideTable<Block, Value> rows;
  for (Block b : tree.preorder()) {
    Builder builder(fn, fn.terminator(b));
    rows[b] = b == fn.entry() ? fn.argument(0) : rows.get(tree.parent(b));
    // Each run of a freeze of poison picks a value of its own.
    if (random() % 3 == 0)
      rows[b] = builder.ptrAdd(fn.argument(0),
                               fn.insert(Operation::of(Op::Freeze, I64), fn.poison(I64), builder.before), 4);
    for (unsigned count = random() % 4; count-- > 0;) {
      Value address = builder.ptrAdd(rows[b], static_cast<int64_t>(4 * (random() % 4)));
      if (random() % 2)
        builder.load(I32, address, {});
      else
        builder.store(address, fn.constInt(I32, 0), {});
    }
  }
}

/// Runs a random path, and checks that each load reads what was there at the latest occurrence of its state.
void checkOnRandomPath(const Function &fn, MemoryOracle &oracle, std::mt19937 &random) {
  using Memory = std::array<int, 8>; // When each element was last written.
  Memory memory = {};
  std::map<uint32_t, Memory> snapshots = {{MemoryState().id(), memory}};
  SideTable<Value, int64_t> values;
  auto valueOf = [&](Value v) { return fn.isConstant(v) ? *fn.smallInt(v) : values.get(v); };
  int time = 0;
  Block b = fn.entry();
  for (int steps = 0; steps < 30; ++steps, b = fn.successor(b, random() % 2)) {
    snapshots[MemoryState::mergeAt(b).id()] = memory;
    for (Value inst : fn.body(b)) {
      if (fn.is(inst, Op::Freeze)) {
        values[inst] = static_cast<int64_t>(random() % 4);
      } else if (fn.is(inst, Op::PtrAdd)) {
        values[inst] =
            valueOf(fn.operand(inst, 0)) + valueOf(fn.operand(inst, 1)) * fn.operation(inst).scale();
      } else if (fn.is(inst, Op::Store)) {
        memory[valueOf(fn.operand(inst, 0)) / 4] = ++time;
        snapshots[MemoryState::after(inst).id()] = memory;
      } else if (fn.is(inst, Op::Load)) {
        int64_t element = valueOf(fn.operand(inst, 0)) / 4;
        auto snapshot = snapshots.find(oracle.clobber(inst).id());
        ASSERT_NE(snapshot, snapshots.end());
        ASSERT_EQ(snapshot->second[element], memory[element]);
      }
    }
  }
}

TEST(MemoryOracle, BothAgreeWithEachOtherAndWithExecution) {
  std::mt19937 random(1);
  int entries = 0, merges = 0, writes = 0;
  for (int round = 0; round < 1000; ++round) {
    SCOPED_TRACE(round);
    Fixture fixture({Ptr});
    Function &fn = fixture.fn;
    Context context;
    addRandomAccesses(fn, context, random);
    AliasAnalysis &aliases = aliasAnalysis(fn, context);
    MemoryOracle &form = memoryOracle(OracleKind::MemorySsa, fn, context, aliases);
    MemoryOracle &scan = memoryOracle(OracleKind::MemDep, fn, context, aliases);
    for (Value load : IdRange<Value>{fn.valueLimit()}) {
      if (!fn.is(load, Op::Load))
        continue;
      MemoryState state = form.clobber(load);
      ASSERT_EQ(state.id(), scan.clobber(load).id());
      ++(state.isEntry() ? entries : state.merge() ? merges : writes);
      for (Block b : fn.blocks()) {
        if (Location location = locationOf(fn, load); dominators(fn, context).dominates(fn.block(load), b))
          ASSERT_EQ(form.clobberAtEnd(b, location).id(), scan.clobberAtEnd(b, location).id());
      }
    }
    ASSERT_NO_FATAL_FAILURE(checkOnRandomPath(fn, form, random));
  }
  EXPECT_GT(std::min({entries, merges, writes}), 200);
}

} // namespace
} // namespace hone
