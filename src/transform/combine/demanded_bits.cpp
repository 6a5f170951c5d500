// Masks, shifts and truncations read only some bits of their operand. Work on the others can go.
#include "transform/combine/combiner.h"

namespace hone {

namespace {

/// How deep below the reader instructions are rebuilt.
constexpr unsigned MaxDepth = 3;

} // namespace

/// A simpler value that agrees with `v` on the demanded bits, or none. Since the other bits change, the
/// reader loses its flags. What has other users is bypassed, but never rebuilt.
Value Combiner::dropUndemanded(Term v, const APInt &demanded, unsigned depth) {
  if (!isBinary(v.op()) && !v.is(Op::SExt))
    return {};
  unsigned width = v.width();
  bool carries = v.is(Op::Add) || v.is(Op::Sub) || v.is(Op::Mul);
  APInt needed = carries ? APInt::getLowBitsSet(width, demanded.getActiveBits()) : demanded;

  // x op y → x, if y changes no demanded bit
  if (isBitwise(v.op()) || v.is(Op::Add))
    for (unsigned side : {1, 0}) {
      if (!v[side].isInt() && (v.is(Op::Add) ? !v[side].is(Op::Shl) : !fn.isInstruction(v[side])))
        continue;
      KnownBits known = knownBits(fn, v[side]);
      if (needed.isSubsetOf(v.is(Op::And) ? known.One : known.Zero))
        return v[1 - side];
    }
  // (x << n) >> n → x, if the top is not demanded
  unsigned right = v.shiftBy(Op::LShr) + v.shiftBy(Op::AShr);
  if (right && v[0].shiftBy(Op::Shl) == right && demanded.countl_zero() >= right)
    return v[0][0];
  if (!v.once() || depth == MaxDepth)
    return {};

  // sext x → zext x;  x >>s n → x >>u n, if no copy of the sign is demanded
  if (v.is(Op::SExt))
    return demanded.isIntN(v[0].width()) ? builder.cast(Op::ZExt, v[0], v.type()) : Value();
  if (v.is(Op::AShr) && right && demanded.countl_zero() >= right)
    return make(Op::LShr, v[0], v[1], v.flags());
  // x | C → x | (C & demanded). A mask stays, since a longer one may be the cheaper, and so does a
  // complement.
  if ((v.isByInt(Op::Or) || v.isByInt(Op::Xor)) && !v.rightBits().isSubsetOf(demanded) && !v.notOf())
    return make(v.op(), v[0], v.rightBits() & demanded);

  if (unsigned left = v.shiftBy(Op::Shl))
    needed.lshrInPlace(left);
  else if (v.is(Op::LShr) && right)
    needed <<= right;
  else if (v.isByInt(Op::And) || v.isByInt(Op::Or))
    needed &= v.is(Op::And) ? v.rightBits() : ~v.rightBits();
  else if (!carries && !isBitwise(v.op()))
    return {};
  if (Value simpler = dropUndemanded(v[0], needed, depth + 1))
    return make(v.op(), simpler, v[1]);
  if (Value simpler = dropUndemanded(v[1], needed, depth + 1))
    return make(v.op(), v[0], simpler);
  return {};
}

} // namespace hone
