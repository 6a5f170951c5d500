// Regroups two operations, each with one invariant operand, so that the invariant operands meet in the
// preheader and one operation remains in the loop. Below, `x` varies and `a` and `b` do not.
#include "simplify/builder.h"
#include "simplify/compare.h"
#include "transform/loop/licm_summary.h"
#include "transform/utils/algebra.h"

#include "llvm/ADT/DenseMap.h"

namespace hone {

namespace {

class Regrouper {
public:
  Regrouper(LoopSummary &summary, Value inst) : summary(summary), fn(summary.fn), outer(fn, inst) {}

  bool run() {
    switch (outer.op()) {
    case Op::Add:
    case Op::Sub:
      return sum();
    case Op::And:
    case Op::Or:
      return associate() || bounds(outer[0], outer[1], outer.is(Op::And));
    case Op::Select:
      return outer.type().isBoolean() && ((outer[2].isZero() && bounds(outer[0], outer[1], true)) ||
                                          (outer[1].isOne() && bounds(outer[0], outer[2], false)));
    case Op::Mul:
    case Op::FMul:
      return associate() || distribute();
    case Op::Xor:
    case Op::SMin:
    case Op::SMax:
    case Op::UMin:
    case Op::UMax:
    case Op::FAdd:
      return associate();
    case Op::FDiv:
      return reciprocal();
    case Op::PtrAdd:
      return swapIndices() || splitIndex();
    case Op::ICmp:
      return comparison();
    default:
      return false;
    }
  }

private:
  /// The first two operands of an instruction, if just one of them varies.
  struct Parts {
    Term varying, fixed;
    bool fixedIsFirst = false;
    explicit operator bool() const { return static_cast<bool>(varying); }
  };

  Parts partsOf(Term t) const {
    bool first = summary.isInvariant(t[0]), second = summary.isInvariant(t[1]);
    if (first == second)
      return {t.none(), t.none()};
    return {t[first ? 1 : 0], t[first ? 0 : 1], first};
  }

  /// The same for an operand that dies with its user, if it has one of the opcodes.
  Parts innerParts(Term t, Op op, Op otherOp = Op::None) const {
    bool fits = t && (t.is(op) || t.is(otherOp)) && diesWithUser(t);
    return fits ? partsOf(t) : Parts{t.none(), t.none()};
  }

  bool diesWithUser(Term t) const { return t.once() && summary.forest.loopOf(fn.block(t)) == summary.loop; }
  Builder preheader() const { return {fn, summary.preheaderEnd()}; }

  bool finish(const Operation &operation, ArrayRef<Value> operands, ArrayRef<Value> dead) {
    fn.reshape(outer, operation, operands);
    fn.setNotes(outer, {});
    for (Value v : dead)
      fn.erase(v);
    return true;
  }

  /// `(x op a) op b` is `x op (a op b)`.
  bool associate() {
    Parts top = partsOf(outer), inner = innerParts(top.varying, outer.op());
    if (!inner)
      return false;
    Flags flags = outer.flags() & top.varying.flags();
    if (outer.type().isFloatOrVector() && !flags.has(Regroupable))
      return false;
    flags = flags.without(RangeFlags);
    Value fixed = preheader().binary(outer.op(), inner.fixed, top.fixed, flags);
    return finish(Operation::of(outer.op(), outer.type(), flags), {inner.varying, fixed}, {top.varying});
  }

  /// `(x * a + y * b) * c` is `x * (a * c) + y * (b * c)`, and likewise for more terms.
  bool distribute() {
    constexpr unsigned MaxNodes = 9;
    bool isFloat = outer.is(Op::FMul);
    Parts top = partsOf(outer);
    if (!top || (isFloat && !outer.has(Regroupable)))
      return false;
    SmallVector<Term, MaxNodes + 2> nodes = {top.varying};
    for (unsigned next = 0; next < nodes.size(); ++next) {
      Term node = nodes[next];
      if (next == MaxNodes || (isFloat && !node.has(Regroupable)))
        return false;
      if (node.is(isFloat ? Op::FAdd : Op::Add) && diesWithUser(node))
        nodes.append({node[0], node[1]});
      else if (!innerParts(node, outer.op()))
        return false;
    }
    // An undef factor must be the same in each term.
    Value factor = preheader().freeze(top.fixed);
    Builder builder(fn, outer);
    llvm::SmallDenseMap<Value, Value, 16> scaled;
    for (Term node : llvm::reverse(nodes)) {
      Flags flags = (node.flags() & outer.flags()).without(RangeFlags);
      Parts parts = partsOf(node);
      Value made = node.is(outer.op())
                       ? builder.binary(node.op(), parts.varying,
                                        preheader().binary(node.op(), parts.fixed, factor, flags), flags)
                       : builder.binary(node.op(), scaled.lookup(node[0]), scaled.lookup(node[1]), flags);
      scaled[node] = made;
    }
    fn.replaceAndErase(outer, scaled[top.varying]);
    for (Term node : nodes)
      fn.erase(node);
    return true;
  }

  /// `±(±x ± a) ± b` is `±x + (±a ± b)`.
  bool sum() {
    Parts top = partsOf(outer), inner = innerParts(top.varying, Op::Add, Op::Sub);
    if (!inner)
      return false;
    Flags shared = outer.flags() & top.varying.flags();
    bool onlyAdds = outer.is(Op::Add) && top.varying.is(Op::Add);
    Flags flags = onlyAdds && shared.has(Flag::NoUnsignedWrap) ? shared : Flags();
    // An index that is known not to wrap can be widened, which saves more.
    if (outer.has(Flag::NoSignedWrap) && !flags.has(Flag::NoSignedWrap) && isSignExtended())
      return false;
    bool negatesInner = outer.is(Op::Sub) && top.fixedIsFirst,
         negatesB = outer.is(Op::Sub) && !top.fixedIsFirst;
    bool negatesX = negatesInner != (top.varying.is(Op::Sub) && inner.fixedIsFirst);
    bool negatesA = negatesInner != (top.varying.is(Op::Sub) && !inner.fixedIsFirst);
    if (negatesX && negatesA && negatesB)
      return false;
    Builder builder = preheader();
    Value fixed = negatesA == negatesB ? builder.binary(Op::Add, inner.fixed, top.fixed, flags)
                  : negatesB           ? builder.binary(Op::Sub, inner.fixed, top.fixed)
                                       : builder.binary(Op::Sub, top.fixed, inner.fixed);
    Operation operation =
        Operation::of(negatesX || (negatesA && negatesB) ? Op::Sub : Op::Add, outer.type(), flags);
    return negatesX ? finish(operation, {fixed, inner.varying}, {top.varying})
                    : finish(operation, {inner.varying, fixed}, {top.varying});
  }

  bool isSignExtended() const {
    for (Use use : fn.uses(outer))
      if (fn.is(use.user, Op::SExt))
        return true;
    return false;
  }

  /// `x / a` is `x * (1 / a)`.
  bool reciprocal() {
    if (!outer.has(Flag::Reciprocal) || !summary.isInvariant(outer[1]) || outer[1].isConstant())
      return false;
    Builder builder = preheader();
    Value one =
        builder.cast(Op::UIToFP, fn.constInt(outer.type().withScalar(Type::integer(8)), 1), outer.type());
    Value inverse = builder.binary(Op::FDiv, one, outer[1], Flag::Reciprocal);
    return finish(Operation::of(Op::FMul, outer.type(), outer.flags().without(RangeFlags)),
                  {outer[0], inverse}, {});
  }

  /// `(a + x) + b` is `(a + b) + x` for an address `a`. A constant `b` is free where it is.
  bool swapIndices() {
    Term first = outer[0], index = outer[1];
    if (!first.is(Op::PtrAdd) || !summary.isInvariant(index) || index.isConstant() || outer.type().isVector())
      return false;
    Parts inner = innerParts(first, Op::PtrAdd);
    if (!inner || !inner.fixedIsFirst)
      return false;
    // The new partial sum lies between the base and the whole if both steps go up.
    Flags flags = outer.flags() & first.flags();
    if (!flags.has(Flag::NoSignedWrap) || !goesUp(outer) || !goesUp(first))
      flags &= Flag::NoUnsignedWrap;
    Value base = preheader().ptrAdd(inner.fixed, index, outer.operation().scale(), flags);
    return finish(Operation::ptrAdd(outer.type(), first.operation().scale(), flags), {base, inner.varying},
                  {first});
  }

  bool goesUp(Term step) const {
    return step.operation().scale() <= INT32_MAX && isKnownNonNegative(fn, step[1]);
  }

  /// `a + (x + b)` is `(a + b) + x` for an address `a`.
  bool splitIndex() {
    Term index = outer[1];
    if (!summary.isInvariant(outer[0]) || outer.type().isVector() ||
        index.type() != fn.types().indexType(outer.type()))
      return false;
    Parts inner = innerParts(index, Op::Add);
    if (!inner || inner.fixed.isConstant())
      return false;
    bool staysWithin = outer.has(Flag::NoSignedWrap) && index.has(Flag::NoSignedWrap) &&
                       isKnownNonNegative(fn, inner.fixed) && isKnownNonNegative(fn, inner.varying);
    Flags flags = (outer.flags() & index.flags() & Flag::NoUnsignedWrap) |
                  (staysWithin ? outer.flags() & InBoundsFlags : Flags());
    uint64_t scale = outer.operation().scale();
    Value base = preheader().ptrAdd(outer[0], inner.fixed, scale, flags);
    return finish(Operation::ptrAdd(outer.type(), scale, flags), {base, inner.varying}, {index});
  }

  /// The predicate of a comparison, read with its varying operand first.
  static IntPredicate predicateFromVarying(Term compare, Parts parts) {
    return parts.fixedIsFirst ? swapped(compare.predicate()) : compare.predicate();
  }

  /// `x + a < b` is `x < b - a` if neither side wraps, and likewise with `x - a` and `a - x`.
  bool comparison() {
    Parts top = partsOf(outer), inner = innerParts(top.varying, Op::Add, Op::Sub);
    if (!inner)
      return false;
    IntPredicate predicate = predicateFromVarying(outer, top);
    bool negatesX = top.varying.is(Op::Sub) && inner.fixedIsFirst;
    Op op = top.varying.is(Op::Sub) && !negatesX ? Op::Add : Op::Sub;
    Value left = negatesX ? inner.fixed : top.fixed, right = negatesX ? top.fixed : inner.fixed;
    Flags flags;
    if (!isEquality(predicate)) {
      flags = noWrap(isSigned(predicate));
      if (!top.varying.has(flags) ||
          !neverOverflows(op, isSigned(predicate), rangeOf(fn, left), rangeOf(fn, right)))
        return false;
    }
    Value bound = preheader().binary(op, left, right, flags);
    return finish(Operation::icmp(negatesX ? swapped(predicate) : predicate, fn.type(bound)),
                  {inner.varying, bound}, {top.varying});
  }

  /// `x < a && x < b` is `x < min(a, b)`, and likewise for the other orders and for `||`.
  bool bounds(Term first, Term second, bool isAnd) {
    Parts a = innerParts(first, Op::ICmp), b = innerParts(second, Op::ICmp);
    if (!a || !b || a.varying != b.varying || !a.varying.type().isIntegerOrVector())
      return false;
    IntPredicate predicate = predicateFromVarying(first, a);
    IntPredicate other = predicateFromVarying(second, b);
    if (first.has(Flag::SameSign))
      predicate = withSign(predicate, isSigned(other));
    else if (second.has(Flag::SameSign))
      other = withSign(other, isSigned(predicate));
    if (isEquality(predicate) || predicate != other)
      return false;
    bool takesLeast = holdsFor(predicate, Less) == isAnd;
    Op op = isSigned(predicate) ? (takesLeast ? Op::SMin : Op::SMax) : (takesLeast ? Op::UMin : Op::UMax);
    Builder builder = preheader();
    // A select does not look at its second condition, poison or not, once the first has decided.
    Value bound =
        builder.binary(op, a.fixed, outer.is(Op::Select) ? builder.freeze(b.fixed) : Value(b.fixed));
    return finish(Operation::icmp(predicate, a.varying.type()), {a.varying, bound}, {first, second});
  }

  LoopSummary &summary;
  Function &fn;
  Term outer;
};

} // namespace

void regroup(LoopSummary &summary, Value inst) {
  if (Regrouper(summary, inst).run())
    summary.round.context.count("licm.regrouped");
}

} // namespace hone
