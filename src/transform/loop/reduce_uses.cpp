#include "transform/loop/reduce_uses.h"

#include "simplify/term.h"
#include "transform/utils/accesses.h"
#include "transform/utils/edges.h"

namespace hone {

namespace {

/// A loop with more groups is left alone.
constexpr unsigned MaxGroups = 64;

bool isCounterArithmetic(Op op) {
  return op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Shl || op == Op::Or || op == Op::Xor ||
         op == Op::PtrAdd || op == Op::Trunc || op == Op::ZExt || op == Op::SExt;
}

class UseFinder {
public:
  UseFinder(const Function &fn, const Loops &forest, const Dominators &tree, ScalarEvolution &evolution,
            Loop loop)
      : fn(fn), forest(forest), tree(tree), evolution(evolution), loop(loop), latch(forest.latch(loop)) {}

  LoopUses run() {
    for (Value phi : fn.phis(forest.header(loop))) {
      if (admit(phi))
        found.counters.emplace_back(phi, progressions[phi]);
      else
        found.otherPhis += !fn.type(phi).isFloatOrVector() && !fn.type(phi).isVector();
    }
    if (found.counters.empty())
      return {};
    if (Term branch(fn, fn.terminator(latch)); branch.is(Op::Branch) && branch[0].is(Op::ICmp) &&
                                               branch[0].once() && !forest.isInvariant(loop, branch[0]))
      found.latchTest = branch[0];

    for (Block b : forest.blocks(loop)) {
      for (Value inst : fn.body(b)) {
        found.hasCalls |= isCall(fn.op(inst));
        auto moves = [&](Value operand) { return progressions.contains(operand); };
        if (llvm::none_of(fn.operands(inst), moves))
          continue;
        if (isCounterArithmetic(fn.op(inst)) && admit(inst))
          found.arithmetic.push_back(inst);
        else
          for (unsigned index = 0; index < fn.operandCount(inst); ++index)
            record({inst, index}, b);
      }
      for (Edge e : fn.outgoing(b))
        for (Value phi : fn.phis(fn.target(e)))
          if (!progressions.contains(phi))
            record({phi, fn.incomingIndex(e)}, b);
      if (found.groups.size() > MaxGroups)
        return {};
    }
    found.hasSeveralExits = forest.exitEdges(loop).size() > 1;
    if (testGroup)
      countLatchTest(found.groups[*testGroup]);
    return std::move(found);
  }

private:
  Expr frozen(Expr e) {
    if (!e || evolution.asConstant(e))
      return e;
    auto [entry, isNew] = frozenForms.try_emplace(e);
    return isNew ? entry->second = evolution.freezeAtoms(e, {}) : entry->second;
  }

  /// Notes `v` if it is a progression.
  bool admit(Value v) {
    if (evolution.widthOf(fn.type(v)) <= 1)
      return false;
    Polynomials::Affine motion = evolution.asAffine(evolution.of(v), loop);
    if (!motion || evolution.isZero(motion.step))
      return false;
    Value base = fn.type(v).isPointer() ? evolution.baseOf(v) : Value();
    if (base && !forest.isInvariant(loop, base))
      return false;
    Progression value = {base,
                         frozen(base ? evolution.subtract(motion.start, evolution.of(base)) : motion.start),
                         frozen(motion.step)};
    return value.start && value.step && progressions.try_emplace(v, value).second;
  }

  UseGroup::Kind kindOf(Use use) const {
    Term user(fn, use.user);
    if ((user.is(Op::Load) || user.is(Op::Store)) && use.index == 0)
      return UseGroup::Kind::Address;
    if (forest.isInvariant(loop, user))
      return UseGroup::Kind::Exit;
    bool testsEquality =
        user.is(Op::ICmp) && isEquality(user.predicate()) && forest.isInvariant(loop, user[1 - use.index]);
    return testsEquality ? UseGroup::Kind::Equality : UseGroup::Kind::Other;
  }

  /// `b` is the block in which the use happens.
  void record(Use use, Block b) {
    Term user(fn, use.user);
    auto entry = progressions.find(user[use.index]);
    if (entry == progressions.end())
      return;
    Progression value = entry->second;
    int64_t offset = evolution[value.start].constant;
    if (offset != 0)
      value.start = evolution.add(value.start, -static_cast<uint64_t>(offset));
    UseGroup group = {kindOf(use), user == found.latchTest || (b == latch && user.is(Op::Phi)), value};
    if (group.kind == UseGroup::Kind::Equality) {
      Expr difference = evolution.subtract(evolution.of(user[use.index]), evolution.of(user[1 - use.index]));
      group.gap = frozen(evolution.asAffine(difference, loop).start);
      if (!group.gap)
        group.kind = UseGroup::Kind::Other;
    }
    if (user == found.latchTest && forest.isInvariant(loop, user[1 - use.index]))
      testGroup = found.groups.size();

    // Whatever may be rewritten as a test has a group of its own.
    UseGroup *home = llvm::find_if(found.groups, [&](const UseGroup &other) {
      return other.value == value && other.kind == group.kind && other.isLate == group.isLate && !group.gap &&
             user != found.latchTest && other.members[0].use.user != found.latchTest;
    });
    if (home == found.groups.end())
      home = &found.groups.emplace_back(group);
    uint64_t size = group.kind == UseGroup::Kind::Address ? fn.types().size(accessedType(fn, user)) : 0;
    home->members.push_back({use, offset, size});
    home->isConditional &= !tree.dominates(b, latch);
  }

  void countLatchTest(UseGroup &group) {
    // Counting is slow, and an equality needs it only to move to a counter with another step.
    if (group.gap && llvm::all_of(found.groups, [&](const UseGroup &other) {
          return other.value.step == group.value.step;
        }))
      return;
    Edge exit = otherEdge(fn, forest.backEdge(loop));
    if (Expr count = evolution.tripCount(loop).countOf(exit)) {
      group.lastIteration = frozen(count);
      group.mostIterations = evolution.range(count, loop).getUnsignedMax().getZExtValue();
    }
  }

  const Function &fn;
  const Loops &forest;
  const Dominators &tree;
  ScalarEvolution &evolution;
  Loop loop;
  Block latch;
  llvm::SmallDenseMap<Value, Progression, 16> progressions;
  llvm::SmallDenseMap<Expr, Expr, 16> frozenForms;
  std::optional<size_t> testGroup;
  LoopUses found;
};

} // namespace

LoopUses findUses(const Function &fn, const Loops &forest, const Dominators &tree, ScalarEvolution &evolution,
                  Loop loop) {
  return UseFinder(fn, forest, tree, evolution, loop).run();
}

} // namespace hone
