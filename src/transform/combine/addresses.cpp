// Address arithmetic, and differences and comparisons of addresses that share a base.
#include "ir/address.h"
#include "transform/combine/combiner.h"

namespace hone {

namespace {

/// Scales stay below 2^31, and well within the index type.
bool isUsableScale(uint64_t scale, unsigned indexWidth) {
  return scale != 0 && llvm::isUIntN(std::min(indexWidth, 32U) - 1, scale);
}

Flags withoutSignedPromises(Flags flags) { return flags.without(InBoundsFlags); }

/// `base + index * scale`.
struct Displacement {
  Term base, index;
  uint64_t scale = 1;
  Flags flags;
};

/// Two addresses as displacements from one base by one scale, if they can be written so.
std::optional<std::pair<Displacement, Displacement>> fromCommonBase(Function &fn, Term a, Term b) {
  auto stepOf = [](Term p) { return Displacement{p[0], p[1], p.operation().scale(), p.flags()}; };
  auto itself = [&](Term p) {
    return Displacement{
        p, {fn, fn.zero(fn.types().indexType(p.type()))}, 1, InBoundsFlags | Flag::NoUnsignedWrap};
  };
  bool aSteps = a.is(Op::PtrAdd), bSteps = b.is(Op::PtrAdd);
  std::optional<std::pair<Displacement, Displacement>> both;
  if (aSteps && a[0] == b)
    both = {stepOf(a), itself(b)};
  else if (bSteps && b[0] == a)
    both = {itself(a), stepOf(b)};
  else if (aSteps && bSteps && a[0] == b[0])
    both = {stepOf(a), stepOf(b)};
  else
    return std::nullopt;
  auto &[left, right] = *both;
  uint64_t scale = std::max(left.scale, right.scale);
  if (!isUsableScale(scale, left.index.width()))
    return std::nullopt;
  for (Displacement *side : {&left, &right}) {
    if (side->scale == scale)
      continue;
    // A constant offset can be counted in the other side's elements.
    std::optional<int64_t> bytes = side->scale == 1 ? fn.smallInt(side->index) : std::nullopt;
    if (!bytes || *bytes % static_cast<int64_t>(scale) != 0 ||
        (*bytes < 0 && side->flags.has(Flag::NoUnsignedWrap)))
      return std::nullopt;
    side->index = {fn, fn.constInt(side->index.type(), *bytes / static_cast<int64_t>(scale))};
    side->scale = scale;
  }
  return both;
}

} // namespace

/// address (p + i * s) - address (p + j * s) → (i - j) * s
Value Combiner::pointerDifference(Term a, Term b) {
  if (a.type() != b.type() || type != fn.types().indexType(a.type()))
    return {};
  auto sides = fromCommonBase(fn, a, b);
  if (!sides)
    return {};
  auto [left, right] = *sides;
  if (left.scale != 1 && !right.index.isZero() && !inst[0].once() && !inst[1].once())
    return {};
  // No object is larger than the highest signed index.
  Flags flags = (left.flags & right.flags).has(Flag::InBounds) ? Flag::NoSignedWrap : Flags();
  return make(Op::Mul, make(Op::Sub, left.index, right.index, flags), left.scale, flags);
}

Value Combiner::comparePointers(IntPredicate p, Term a, Term b) {
  Type index = fn.types().indexType(a.type());
  if (isSigned(p) || index.width() != fn.types().bitSize(a.type()))
    return {};
  // inttoptr x == inttoptr y → x == y
  auto asInteger = [&](Term v) { return simplify(fn, Operation::of(Op::PtrToInt, index), {v}); };
  if (a.is(Op::IntToPtr) && (b.is(Op::IntToPtr) || b.is(Op::Address)))
    if (Value x = asInteger(a), y = asInteger(b); x && y)
      return icmp(p, x, y);
  // inttoptr (address p) == q → p == q
  for (unsigned side : {0, 1})
    if (Term v = inst[side];
        v.is(Op::IntToPtr) && v[0].is(Op::PtrToInt) && v[0].type() == index && v[0][0].type() == v.type())
      return editOperand(side, v[0][0]);
  if (!a.is(Op::PtrAdd) && !b.is(Op::PtrAdd))
    return {};
  if (isEquality(p)) {
    // p +inbounds i == null → p == null
    if (b.isZero() && a.has(Flag::InBounds) && nullIsInvalid(fn, a.type()))
      return icmp(p, a[0], b);
    // p + i == q + i → p == q
    if (a.operation().sameWork(b.operation()) && a[1] == b[1])
      return icmp(p, a[0], b[0]);
  }
  // p + i * s < p + j * s → i < j
  auto sides = fromCommonBase(fn, a, b);
  if (!sides)
    return {};
  auto [left, right] = *sides;
  Flags both = left.flags & right.flags;
  if (both.has(Flag::NoUnsignedWrap) || (isEquality(p) && left.scale % 2 == 1))
    return icmp(p, left.index, right.index);
  return both.has(Flag::NoSignedWrap) ? icmp(withSign(p, true), left.index, right.index) : Value();
}

Value Combiner::ptrAdd(Term base, Term index) {
  uint64_t scale = inst.operation().scale();
  Flags flags = inst.flags();
  if (index.isInt()) {
    // p + C * s → p + (C * s) * 1
    if (scale != 1)
      return edit(Operation::ptrAdd(type, 1, flags), {base, fn.constInt(index.type(), index.bits() * scale)});
    // (p + C1) + C2 → p + (C1 + C2)
    if (!base.isByInt(Op::PtrAdd) || base.operation().scale() != 1)
      return {};
    auto [sum, overflows] = checkedArithmetic(Op::Add, true, base.rightBits(), index.bits());
    flags &= base.flags();
    return edit(Operation::ptrAdd(type, 1, overflows ? withoutSignedPromises(flags) : flags),
                {base[0], fn.constInt(index.type(), sum)});
  }
  if (!isUsableScale(scale, index.width()))
    return {};
  // p + (i * C) * s → p + i * (C * s), unless that loses `inbounds` or repeats a multiplication
  if (Multiple m(index); m.x != index && m.factor.isStrictlyPositive() && m.factor.isIntN(31)) {
    uint64_t product = scale * m.factor.getZExtValue();
    bool keepsBounds = !flags.has(Flag::NoSignedWrap) || m.flags.has(Flag::NoSignedWrap);
    if (isUsableScale(product, index.width()) && keepsBounds && (index.once() || 8 % product == 0))
      return edit(Operation::ptrAdd(type, product, flags & (m.flags | Flag::InBounds)), {base, m.x});
  }
  // p + (i /exact C) * (C * s) → p + i * s
  if (std::optional<Quotient> q = index.has(Flag::Exact) ? Quotient::of(index) : std::nullopt;
      q && q->divisor == scale)
    return edit(Operation::ptrAdd(type, 1, flags), {base, q->x});
  // p + (address q - address p) → q, within one object
  if (scale == 1 && index.is(Op::Sub) && index[0].is(Op::PtrToInt) && index[1].is(Op::PtrToInt) &&
      index[1][0] == base && index[0][0].type() == type && fn.types().bitSize(type) == index.width() &&
      underlyingObject(fn, index[0][0]) == underlyingObject(fn, base))
    return index[0][0];
  // Constants move outward where the promises survive, which they do if no step goes backward.
  auto survives = [&](Flags all, Term variable, Term offset) {
    return all.has(Flag::NoUnsignedWrap) || (!offset.bits().isNegative() && isKnownNonNegative(fn, variable));
  };
  // (p + C) + i * s → (p + i * s) + C
  if (base.isByInt(Op::PtrAdd) && base.once()) {
    Flags both = flags & base.flags();
    if (both.empty() || survives(both, index, base[1]))
      return builder.ptrAdd(builder.ptrAdd(base[0], index, scale, both), base[1], base.operation().scale(),
                            both);
  }
  // p + (i + C) * s → (p + i * s) + C * s
  if (index.isByInt(Op::Add) && index.once()) {
    Flags both = flags & (index.flags() | Flag::InBounds);
    if (flags.empty() || (both == flags && survives(both, index[0], index[1])))
      return builder.ptrAdd(builder.ptrAdd(base, index[0], scale, flags), index[1], scale, flags);
  }
  return {};
}

} // namespace hone
