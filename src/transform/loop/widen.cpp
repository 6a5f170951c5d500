#include "transform/loop/widen.h"

#include "simplify/builder.h"
#include "simplify/compare.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/MapVector.h"

namespace hone {

namespace {

/// The most values that are derived from one counter.
constexpr unsigned MaxFamilySize = 64;

class Widener {
public:
  Widener(LoopRound &round, ScalarEvolution &evolution, Loop loop, Value phi, bool isSigned)
      : fn(round.fn), forest(round.forest), evolution(evolution), loop(loop), phi(phi),
        next(fn.incomingValue(phi, forest.backEdge(loop))), isSigned(isSigned) {}

  /// Whether the counter can be extended this way, and that saves an extension.
  bool plan() {
    family[phi] = {};
    for (unsigned index = 0; index < family.size(); ++index) {
      Value member = family.begin()[index].first;
      for (Use use : fn.uses(member)) {
        Term user(fn, use.user);
        if (!forest.contains(loop, fn.block(user)))
          continue;
        if (user.isExtension() && fn.types().isLegalInteger(user.width()) && agreesWithTwin(user)) {
          family[member].isWanted = true;
          if (wide.isVoid() || user.width() > wide.width())
            wide = user.type();
        } else if (family.size() < MaxFamilySize && commutesWithExtension(user)) {
          family.insert({user, {}});
        }
      }
    }
    if (wide.isVoid() || !family.contains(next))
      return false;
    family[next].isWanted = true;
    for (auto &[member, twin] : llvm::reverse(family))
      if (twin.isWanted && member != phi)
        for (Value operand : fn.operands(member))
          if (auto *found = family.find(operand); found != family.end())
            found->second.isWanted = true;
    family.remove_if([](const auto &entry) { return !entry.second.isWanted; });
    return true;
  }

  void widen() {
    for (auto &[member, twin] : family)
      twin.value = member == phi ? fn.addPhi(fn.block(phi), wide) : makeTwin({fn, member});
    Value widePhi = family[phi].value;
    fn.setName(widePhi, fn.name(phi));
    fn.setIncomingValue(widePhi, forest.entryEdge(loop),
                        widened(fn.incomingValue(phi, forest.entryEdge(loop))));
    fn.setIncomingValue(widePhi, forest.backEdge(loop), family[next].value);
    for (auto [member, twin] : family)
      rewriteUsers(member, twin.value);
    SmallVector<Value, 8> truncations;
    for (auto [member, twin] : family) {
      truncations.push_back(Builder(fn, member).resize(twin.value, fn.type(member)));
      fn.replaceAndErase(member, truncations.back());
    }
    for (Value truncation : truncations)
      eraseIfDead(fn, truncation);
  }

private:
  struct Twin {
    Value value;
    bool isWanted = false;
  };

  Op extension() const { return isSigned ? Op::SExt : Op::ZExt; }
  ConstantRange range(Value v) { return evolution.range(evolution.of(v, loop), loop); }
  bool isNonNegative(Value v) { return isKnownNonNegative(fn, v) || range(v).isAllNonNegative(); }
  bool hasTwin(Value v) const { return forest.isInvariant(loop, v) || family.contains(v); }

  bool agreesWithTwin(Term extended) {
    return extended.is(extension()) || extended.has(Flag::NonNegative) || isNonNegative(extended[0]);
  }

  /// Subtracting is spelled as adding a negative constant, for which there is no flag.
  bool countsDownToZero(Term inst) {
    return !isSigned && inst.isByInt(Op::Add) && inst.rightBits().isNegative() &&
           !inst.has(Flag::NoUnsignedWrap) && range(inst[0]).getUnsignedMin().uge(-inst.rightBits());
  }

  bool commutesWithExtension(Term inst) {
    if (!inst.is(Op::Add) && !inst.is(Op::Sub) && !inst.is(Op::Mul) && !inst.is(Op::Or) &&
        !inst.shiftBy(Op::Shl))
      return false;
    return hasTwin(inst[0]) && hasTwin(inst[1]) &&
           (inst.has(inst.is(Op::Or) ? Flag::Disjoint : noWrap(isSigned)) || countsDownToZero(inst));
  }

  /// For a member of the family, or an invariant.
  Value widened(Value v) {
    if (auto *found = family.find(v); found != family.end())
      return found->second.value;
    Value &extended = invariants[v];
    if (!extended)
      extended = Builder(fn, fn.terminator(forest.preheader(loop))).cast(extension(), v, wide);
    return extended;
  }

  Value makeTwin(Term inst) {
    Flags flags = inst.is(Op::Or) ? inst.flags() : inst.flags() | Flag::NoSignedWrap;
    Value a = widened(inst[0]);
    bool keepsSign = inst.is(Op::Add) && !inst.has(noWrap(isSigned));
    Value b = keepsSign ? fn.constInt(wide, inst.rightBits().sext(wide.width())) : widened(inst[1]);
    Value twin = fn.insert(Operation::of(inst.op(), wide, flags), {a, b}, inst, fn.loc(inst));
    fn.setName(twin, fn.name(inst));
    return twin;
  }

  /// Sign extension keeps both orders, and zero extension the unsigned one.
  bool canWiden(Term compare) {
    return forest.contains(loop, fn.block(compare)) && hasTwin(compare[0]) && hasTwin(compare[1]) &&
           (isSigned || !hone::isSigned(compare.predicate()) ||
            (isNonNegative(compare[0]) && isNonNegative(compare[1])));
  }

  void rewriteUsers(Value member, Value twin) {
    SmallVector<Value, 8> users;
    for (Use use : fn.uses(member))
      users.push_back(use.user);
    for (Value each : users) {
      Term user(fn, each);
      if (user.isExtension() && user.width() <= wide.width() && agreesWithTwin(user)) {
        fn.replaceAndErase(user, Builder(fn, user).resize(twin, user.type()));
      } else if (user.is(Op::ICmp) && user[0].type() != wide && canWiden(user)) {
        Value a = widened(user[0]), b = widened(user[1]);
        fn.reshape(user, user.operation(), {a, b});
      } else if (user.is(Op::ICmp) && user[0].type() != wide &&
                 forest.isInvariant(loop, user[user[0] == member]) && isNonNegative(member)) {
        // A signed compare. The twin is the sign extension too.
        std::array operands = {twin, twin};
        operands[user[0] == member] =
            Builder(fn, fn.terminator(forest.preheader(loop))).cast(Op::SExt, user[user[0] == member], wide);
        fn.reshape(user, user.operation(), operands);
      }
    }
  }

  Function &fn;
  const Loops &forest;
  ScalarEvolution &evolution;
  Loop loop;
  Value phi, next;
  bool isSigned;
  Type wide;
  llvm::SmallMapVector<Value, Twin, 8> family; ///< Each comes after its operands.
  llvm::SmallDenseMap<Value, Value, 4> invariants;
};

} // namespace

void widenCounters(LoopRound &round, ScalarEvolution &evolution, Loop loop) {
  Function &fn = round.fn;
  // A GPU adds wide integers in two steps.
  if (fn.count(Op::SExt) + fn.count(Op::ZExt) == 0 || fn.module().isGpu())
    return;
  SmallVector<Value, 8> phis;
  for (Value phi : fn.phis(round.forest.header(loop)))
    if (fn.type(phi).isInteger() && fn.type(phi).width() < Polynomials::MaxWidth &&
        fn.incomingValue(phi, round.forest.backEdge(loop)) != phi)
      phis.push_back(phi);
  for (Value phi : phis) {
    for (bool isSigned : {true, false}) {
      if (Widener widener(round, evolution, loop, phi, isSigned); fn.is(phi, Op::Phi) && widener.plan()) {
        widener.widen();
        round.context.count("indvars.counters-widened");
        break;
      }
    }
  }
}

} // namespace hone
