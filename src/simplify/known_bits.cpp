#include "simplify/known_bits.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/term.h"

namespace hone {

namespace {

/// How many instructions one query looks into.
constexpr unsigned MaxSteps = 12;
/// Phis with more operands are not looked into.
constexpr unsigned MaxPhiOperands = 4;

/// A phi that is `start` at first, and then `next`: itself plus a constant.
struct Counter {
  Term start, next;
};

std::optional<Counter> asCounter(Term phi) {
  if (phi.function().operandCount(phi) == 2)
    for (unsigned side : {0, 1})
      if (phi[side].isByInt(Op::Add) && phi[side][0] == phi)
        return Counter{phi[1 - side], phi[side]};
  return std::nullopt;
}

bool mayHaveFacts(Op op) { return op == Op::Argument || op == Op::Load || isCall(op); }

class Query {
public:
  Query(const Function &fn, Trust trust) : fn(fn), hasFullTrust(trust == Trust::Full) {}

  KnownBits bits(Term v);
  ConstantRange range(Term v);
  bool nonZero(Term v);
  bool neverPoison(Term v);

private:
  bool step() { return ++steps <= MaxSteps; }
  Flags flags(Term v) const { return hasFullTrust ? v.flags() : Flags(); }
  ValueFacts facts(Term v) const {
    return hasFullTrust && mayHaveFacts(v.op()) ? factsOf(fn, v) : ValueFacts();
  }
  std::optional<ConstantRange> promisedRange(Term v) const;
  KnownBits shiftBits(Term v);
  ConstantRange computeRange(Term v);
  ConstantRange phiRange(Term phi);
  bool nonNull(Term v);

  /// Whether the operands of `phi` are worth a look. Phis behind a phi are not, which also ends cycles.
  bool enter(Term phi) { return !std::exchange(behindPhi, true) && fn.operandCount(phi) <= MaxPhiOperands; }
  template <typename Test> bool allOperands(Term v, Test test) {
    return llvm::all_of(fn.operands(v), [&](Value operand) {
      return operand && (v == operand || (this->*test)({fn, operand}));
    });
  }
  bool isComplete(Term phi) const {
    return fn.operandCount(phi) && fn.operandCount(phi) <= MaxPhiOperands &&
           !llvm::is_contained(fn.operands(phi), Value());
  }

  const Function &fn;
  bool hasFullTrust, behindPhi = false;
  unsigned steps = 0;
};

std::optional<ConstantRange> Query::promisedRange(Term v) const {
  RangeId id = facts(v).range;
  if (!id)
    return std::nullopt;
  const Module::Range &promised = fn.module().ranges[id];
  return ConstantRange::getNonEmpty(promised.lower, promised.upper);
}

KnownBits Query::shiftBits(Term v) {
  KnownBits known = bits(v[0]);
  unsigned amount = v.shiftBy(v.op());
  if (amount == 0) {
    KnownBits result(v.width());
    if (v.is(Op::Shl))
      result.Zero.setLowBits(known.countMinTrailingZeros());
    else
      result.Zero.setHighBits(known.countMinLeadingZeros());
    return result;
  }
  for (APInt *half : {&known.Zero, &known.One})
    *half = v.is(Op::Shl) ? half->shl(amount) : v.is(Op::LShr) ? half->lshr(amount) : half->ashr(amount);
  if (v.is(Op::Shl))
    known.Zero.setLowBits(amount);
  else if (v.is(Op::LShr))
    known.Zero.setHighBits(amount);
  return known;
}

KnownBits Query::bits(Term v) {
  if (v.isInt())
    return KnownBits::makeConstant(v.bits());
  if (v.type().isPointerOrVector()) {
    KnownBits known(fn.types().pointerLayout(v.type()).width);
    if (hasFullTrust && v.type().isPointer())
      known.Zero.setLowBits(std::min(llvm::Log2(knownAlignment(fn, v)), known.getBitWidth()));
    return known;
  }
  unsigned width = v.width();
  if (!step())
    return {width};
  if (isBitwise(v.op()) || v.is(Op::Add) || v.is(Op::Sub) || v.is(Op::Mul)) {
    KnownBits a = bits(v[0]), b = bits(v[1]);
    if (isBitwise(v.op()))
      return v.is(Op::And) ? a & b : v.is(Op::Or) ? a | b : a ^ b;
    if (v.is(Op::Mul))
      return KnownBits::mul(a, b);
    if (a.isUnknown() || b.isUnknown())
      return {width};
    KnownBits sum = KnownBits::computeForAddSub(v.is(Op::Add), flags(v).has(Flag::NoSignedWrap),
                                                flags(v).has(Flag::NoUnsignedWrap), a, b);
    return sum.hasConflict() ? KnownBits(width) : sum;
  }
  switch (v.op()) {
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return shiftBits(v);
  case Op::Trunc:
  case Op::ZExt:
  case Op::PtrToInt:
  case Op::PtrToAddr:
    return bits(v[0]).zextOrTrunc(width);
  case Op::SExt:
    return bits(v[0]).sext(width);
  case Op::BSwap:
    return bits(v[0]).byteSwap();
  case Op::Select: {
    KnownBits known = bits(v[1]);
    return known.isUnknown() ? known : known.intersectWith(bits(v[2]));
  }
  case Op::Phi: {
    if (!isComplete(v) || !enter(v))
      return {width};
    if (std::optional<Counter> counter = asCounter(v)) {
      KnownBits known(width);
      if (unsigned zeros = counter->next.rightBits().countr_zero())
        known.Zero.setLowBits(std::min(zeros, bits(counter->start).countMinTrailingZeros()));
      return known;
    }
    KnownBits known = bits(v[0]);
    for (unsigned index = 1; index < fn.operandCount(v) && !known.isUnknown(); ++index)
      known = known.intersectWith(bits(v[index]));
    return known;
  }
  default:
    ConstantRange values = range(v);
    return values.isFullSet() ? KnownBits(width) : values.toKnownBits();
  }
}

ConstantRange Query::phiRange(Term phi) {
  unsigned width = phi.width();
  if (!isComplete(phi) || !enter(phi))
    return ConstantRange::getFull(width);
  if (std::optional<Counter> counter = asCounter(phi)) {
    APInt lowest = APInt::getSignedMinValue(width);
    if (flags(counter->next).has(Flag::NoSignedWrap))
      return counter->next.rightBits().isNegative()
                 ? ConstantRange::getNonEmpty(lowest, range(counter->start).getSignedMax() + 1)
                 : ConstantRange::getNonEmpty(range(counter->start).getSignedMin(), lowest);
    if (flags(counter->next).has(Flag::NoUnsignedWrap))
      return ConstantRange::getNonEmpty(range(counter->start).getUnsignedMin(), APInt::getZero(width));
    return ConstantRange::getFull(width);
  }
  ConstantRange values = range(phi[0]);
  for (unsigned index = 1; index < fn.operandCount(phi) && !values.isFullSet(); ++index)
    values = values.unionWith(range(phi[index]));
  return values;
}

ConstantRange Query::computeRange(Term v) {
  unsigned width = v.width();
  auto upTo = [&](const APInt &highest) {
    return ConstantRange::getNonEmpty(APInt::getZero(width), highest + 1);
  };
  auto both = [&](ConstantRange (ConstantRange::*apply)(const ConstantRange &) const) {
    ConstantRange left = range(v[0]);
    return (left.*apply)(range(v[1]));
  };
  switch (v.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul: {
    ConstantRange a = range(v[0]);
    if (a.isFullSet() && !(v.is(Op::Add) && flags(v).has(Flag::NoUnsignedWrap)))
      return a;
    return arithmeticRange(v.op(), flags(v), a, range(v[1]));
  }
  case Op::And: {
    APInt mask = range(v[1]).getUnsignedMax();
    return upTo(llvm::APIntOps::umin(mask, range(v[0]).getUnsignedMax()));
  }
  case Op::Or:
  case Op::Xor:
  case Op::Shl:
    return ConstantRange::fromKnownBits(bits(v), /*IsSigned=*/false);
  case Op::UDiv:
    return both(&ConstantRange::udiv);
  case Op::SDiv:
    return v[1].isInt() ? both(&ConstantRange::sdiv) : ConstantRange::getFull(width);
  case Op::URem:
    return both(&ConstantRange::urem);
  case Op::SRem:
    return both(&ConstantRange::srem);
  case Op::LShr:
    return both(&ConstantRange::lshr);
  case Op::AShr:
    return both(&ConstantRange::ashr);
  case Op::SMin:
    return both(&ConstantRange::smin);
  case Op::SMax:
    return both(&ConstantRange::smax);
  case Op::UMin:
    return both(&ConstantRange::umin);
  case Op::UMax:
    return both(&ConstantRange::umax);
  case Op::UAddSat:
    return both(&ConstantRange::uadd_sat);
  case Op::USubSat:
    return both(&ConstantRange::usub_sat);
  case Op::Trunc:
    return range(v[0]).truncate(width);
  case Op::ZExt: {
    ConstantRange values = range(v[0]).zeroExtend(width);
    if (!flags(v).has(Flag::NonNegative))
      return values;
    return values.intersectWith(upTo(APInt::getLowBitsSet(width, v[0].width() - 1)));
  }
  case Op::SExt:
    return range(v[0]).signExtend(width);
  case Op::Abs:
    return range(v[0]).abs(hasFullTrust && v[1].isOne());
  case Op::CtPop:
    return upTo(APInt(width, width));
  case Op::Ctlz:
  case Op::Cttz:
    return upTo(APInt(width, width - (hasFullTrust && v[1].isOne())));
  case Op::SCmp:
  case Op::UCmp:
    return {APInt::getAllOnes(width), APInt(width, 2)};
  case Op::Select: {
    ConstantRange values = range(v[1]);
    return values.isFullSet() ? values : values.unionWith(range(v[2]));
  }
  case Op::Phi:
    return phiRange(v);
  default:
    return ConstantRange::getFull(width);
  }
}

ConstantRange Query::range(Term v) {
  if (v.isInt())
    return {v.bits()};
  if (mayHaveFacts(v.op())) {
    if (std::optional<ConstantRange> promised = promisedRange(v))
      return *promised;
  } else if (step()) {
    if (ConstantRange values = computeRange(v); !values.isEmptySet())
      return values;
  }
  return ConstantRange::getFull(v.width());
}

bool Query::nonNull(Term v) {
  bool invalid = nullIsInvalid(fn, v.type());
  switch (v.op()) {
  case Op::Address:
    return !v.isZero();
  case Op::Alloca:
    return invalid;
  case Op::Global: {
    auto [id, offset] = v.operation().globalAddress();
    const Global &global = fn.module().globals[id];
    bool inside =
        offset == 0 || (offset > 0 && global.isVariable() && global.size != TypeTable::UnknownSize &&
                        static_cast<uint64_t>(offset) <= global.size);
    return invalid && inside && global.linkage != Linkage::ExternalWeak;
  }
  case Op::PtrAdd:
    if (!flags(v).has(Flag::NoUnsignedWrap) && !(invalid && flags(v).has(Flag::InBounds)))
      return false;
    return nonZero(v[0]) || (v[1].isInt() && !v[1].isZero() && v.operation().scale() == 1);
  case Op::IntToPtr: // Only the address is compared with null, and it may be narrower than the pointer.
    return v[0].width() <= fn.types().indexType(v.type()).width() && nonZero(v[0]);
  default:
    ValueFacts promised = facts(v);
    return promised.has(Fact::NonNull) ||
           (invalid && (promised.dereferenceable || promised.has(Fact::ByVal)));
  }
}

bool Query::nonZero(Term v) {
  if (v.isInt())
    return !v.isZero();
  if (!step())
    return false;
  if (v.is(Op::Select))
    return nonZero(v[1]) && nonZero(v[2]);
  if (v.is(Op::Phi) && (v.type().isPointer() || !isComplete(v) || !asCounter(v)))
    return enter(v) && allOperands(v, &Query::nonZero);
  if (v.type().isPointerOrVector())
    return v.type().isPointer() && nonNull(v);
  switch (v.op()) {
  case Op::ZExt:
  case Op::SExt:
  case Op::Abs:
  case Op::BSwap:
  case Op::CtPop:
    return nonZero(v[0]);
  case Op::PtrToInt:
    return v.width() >= fn.types().pointerLayout(v[0].type()).width && nonZero(v[0]);
  case Op::Or:
  case Op::UMax:
    return nonZero(v[1]) || nonZero(v[0]);
  case Op::Shl:
    return (v[0].isInt() && v[0].bits()[0]) || (flags(v).hasAny(NoWrapFlags) && nonZero(v[0]));
  case Op::Mul:
    return flags(v).hasAny(NoWrapFlags) && nonZero(v[1]) && nonZero(v[0]);
  default:
    return flags(v).has(Flag::Exact) ? nonZero(v[0]) : !range(v).contains(APInt::getZero(v.width()));
  }
}

bool Query::neverPoison(Term v) {
  switch (v.op()) {
  case Op::Int:
  case Op::Float:
  case Op::Address:
  case Op::Global:
  case Op::Zero:
  case Op::Freeze:
  case Op::Alloca:
    return true;
  case Op::Aggregate:
    return step() && allOperands(v, &Query::neverPoison);
  case Op::Phi:
    return v.flags().empty() && enter(v) && allOperands(v, &Query::neverPoison);
  default:
    if (mayHaveFacts(v.op())) {
      ValueFacts promised = facts(v);
      return promised.has(Fact::NoUndef) || promised.dereferenceable;
    }
    return step() && v.flags().empty() && !makesPoisonWithoutFlags(fn, v) &&
           allOperands(v, &Query::neverPoison);
  }
}

/// How far `poisonImplies` looks into each of its values.
constexpr unsigned MaxPoisonDepth = 2;

bool poisonReaches(Term cause, Term effect, unsigned depth) {
  if (cause == effect)
    return true;
  if (depth == 0)
    return false;
  if (effect.is(Op::Select))
    return poisonReaches(cause, effect[0], depth - 1);
  const Function &fn = cause.function();
  return isStrictLanewise(effect.op()) && llvm::any_of(fn.operands(effect), [&](Value operand) {
           return poisonReaches(cause, {fn, operand}, depth - 1);
         });
}

bool poisonImplies(Term cause, Term effect, unsigned depth) {
  const Function &fn = cause.function();
  if (poisonReaches(cause, effect, MaxPoisonDepth))
    return true;
  if (depth == 0 || !isStrictLanewise(cause.op()) || !cause.flags().empty() ||
      makesPoisonWithoutFlags(fn, cause))
    return isNeverPoison(fn, cause);
  return llvm::all_of(fn.operands(cause),
                      [&](Value operand) { return poisonImplies({fn, operand}, effect, depth - 1); });
}

} // namespace

KnownBits knownBits(const Function &fn, Value v, Trust trust) { return Query(fn, trust).bits({fn, v}); }
ConstantRange rangeOf(const Function &fn, Value v, Trust trust) { return Query(fn, trust).range({fn, v}); }
bool isKnownNonZero(const Function &fn, Value v, Trust trust) { return Query(fn, trust).nonZero({fn, v}); }
bool isNeverPoison(const Function &fn, Value v) { return Query(fn, Trust::Full).neverPoison({fn, v}); }

bool poisonImplies(const Function &fn, Value cause, Value effect) {
  return poisonImplies({fn, cause}, {fn, effect}, MaxPoisonDepth);
}

bool makesPoisonWithoutFlags(const Function &fn, Value inst) {
  Term v(fn, inst);
  if (fn.notes(inst).facts.range)
    return true;
  switch (v.op()) {
  case Op::Shl:
  case Op::LShr:
  case Op::AShr:
    return v.shiftBy(v.op()) == 0;
  case Op::Abs:
  case Op::Ctlz:
  case Op::Cttz:
    return !v[1].isZero();
  case Op::FPToUI:
  case Op::FPToSI:
  case Op::AddrSpaceCast:
    return true;
  case Op::Select:
  case Op::Freeze:
  case Op::BitCast:
  case Op::ExtractValue:
  case Op::InsertValue:
    return false;
  default:
    return !isStrictLanewise(v.op());
  }
}

ConstantRange arithmeticRange(Op op, Flags flags, const ConstantRange &a, const ConstantRange &b) {
  // Most sums do not come near a signed overflow, and then `nsw` tells nothing that is worth its cost.
  if (op == Op::Add)
    if (ConstantRange sum = a.add(b);
        !flags.hasAny(NoWrapFlags) ||
        (!sum.isSignWrappedSet() && !sum.isFullSet() && !flags.has(Flag::NoUnsignedWrap)))
      return sum;
  // The encoding that `ConstantRange` takes.
  unsigned noWrapKind = (flags.has(Flag::NoUnsignedWrap) ? 1 : 0) | (flags.has(Flag::NoSignedWrap) ? 2 : 0);
  if (op == Op::Mul)
    return a.multiplyWithNoWrap(b, noWrapKind);
  return op == Op::Add ? a.addWithNoWrap(b, noWrapKind) : a.subWithNoWrap(b, noWrapKind);
}

bool neverOverflows(Op op, bool isSigned, const ConstantRange &a, const ConstantRange &b) {
  constexpr auto Never = ConstantRange::OverflowResult::NeverOverflows;
  if (op == Op::Add)
    return (isSigned ? a.signedAddMayOverflow(b) : a.unsignedAddMayOverflow(b)) == Never;
  if (op == Op::Sub)
    return (isSigned ? a.signedSubMayOverflow(b) : a.unsignedSubMayOverflow(b)) == Never;
  return isSigned ? a.getMinSignedBits() + b.getMinSignedBits() <= a.getBitWidth()
                  : a.unsignedMulMayOverflow(b) == Never;
}

} // namespace hone
