#include "transform/loop/peel.h"

#include "simplify/compare.h"

namespace hone {

namespace {

constexpr unsigned MaxPeels = 3;

/// After how many iterations the header's phi is an invariant, and which; 0 if that takes more than `most`.
std::pair<unsigned, Value> settlePhi(const Function &fn, const Loops &forest, Loop loop, Value phi,
                                     unsigned most) {
  Value v = phi;
  for (unsigned peels = 1; peels <= most && fn.is(v, Op::Phi) && fn.block(v) == forest.header(loop);
       ++peels) {
    v = fn.incomingValue(v, forest.backEdge(loop));
    if (forest.isInvariant(loop, v))
      return {v == fn.incomingValue(phi, forest.entryEdge(loop)) ? 0 : peels, v};
  }
  return {};
}

/// The same for a compare of a counter that moves away from an invariant.
std::pair<unsigned, Value> settleCompare(Function &fn, ScalarEvolution &evolution, Loop loop, Term compare,
                                         unsigned most) {
  Expr moving = evolution.of(compare[0], loop), fixed = evolution.of(compare[1], loop);
  Polynomials::Affine motion =
      evolution.isInvariant(fixed, loop) ? evolution.asAffine(moving, loop) : Polynomials::Affine();
  int64_t step = motion ? evolution.asConstant(motion.step).value_or(0) : 0;
  std::optional<int64_t> gap =
      step != 0 ? evolution.asConstant(evolution.subtract(fixed, motion.start)) : std::nullopt;
  if (!gap || *gap == INT64_MIN || *gap / step < 0 || *gap / step > most)
    return {};
  IntPredicate p = compare.predicate();
  Outcome inTheEnd = step > 0 ? Greater : Less;
  bool outcome = holdsFor(p, inTheEnd);
  for (bool sign : {false, true}) {
    if ((!isEquality(p) && sign != isSigned(p)) ||
        !(evolution.neverWraps(compare[0], loop, sign) || evolution.extremes(moving, loop, sign)))
      continue;
    IntPredicate beyond = predicateOf(inTheEnd | (holdsFor(p, Equal) == outcome ? Equal : 0), sign);
    for (unsigned peels = 0; peels <= most; ++peels)
      if (evolution.isKnown(beyond, evolution.add(motion.start, motion.step, peels), fixed, loop))
        return {peels, fn.constBool(outcome)};
  }
  return {};
}

} // namespace

unsigned countUsefulPeels(Function &fn, const Loops &forest, ScalarEvolution &evolution, Loop loop,
                          unsigned most, SettledValues &settled) {
  most = std::min(most, MaxPeels);
  unsigned peels = 0;
  auto note = [&](Value v, std::pair<unsigned, Value> settles) {
    if (settles.first != 0)
      settled.emplace_back(v, settles.second);
    peels = std::max(peels, settles.first);
  };
  for (Value phi : fn.phis(forest.header(loop)))
    if (fn.isUsed(phi))
      note(phi, settlePhi(fn, forest, loop, phi, most));
  for (Block b : forest.blocks(loop)) {
    for (Value inst : fn.body(b)) {
      bool chooses = fn.is(inst, Op::Select) || (fn.is(inst, Op::Branch) && b != forest.latch(loop));
      if (Term condition(fn, chooses ? fn.operand(inst, 0) : Value());
          condition.is(Op::ICmp) && !forest.isInvariant(loop, condition))
        note(condition, settleCompare(fn, evolution, loop, condition, most));
    }
  }
  return peels;
}

} // namespace hone
