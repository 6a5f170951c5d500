// Rules that gather tests of one value into a switch, and that turn a switch with little to decide back into
// a branch.
#include "simplify/builder.h"
#include "simplify/known_bits.h"
#include "simplify/term.h"
#include "transform/cfg/simplifier.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/DenseSet.h"

namespace hone {

namespace {

/// The most terms of a condition that are gathered into a switch.
constexpr unsigned MaxTerms = 64;
/// The sum of the weights of a switch that is put together from probabilities.
constexpr double WeightScale = 1 << 30;

/// `v` is `subject == constant`, or `subject != constant`.
bool isCaseTest(const Function &fn, Value v) {
  return fn.is(v, Op::ICmp) && isEquality(fn.operation(v).intPredicate()) && fn.is(fn.operand(v, 1), Op::Int);
}

/// The value that the terminator of `b` compares with constants; otherwise none.
Value testedValue(const Function &fn, Block b) {
  Value terminator = fn.terminator(b);
  if (fn.is(terminator, Op::Switch))
    return fn.operand(terminator, 0);
  if (!fn.is(terminator, Op::Branch))
    return {};
  Value test = fn.operand(terminator, 0);
  return isCaseTest(fn, test) && fn.hasOneUse(test) ? fn.operand(test, 0) : Value();
}

/// For a block that has a `testedValue`: the edge that it takes if no constant matches.
Edge defaultEdge(const Function &fn, Block b) {
  Value terminator = fn.terminator(b);
  bool isFalseEdge = fn.is(terminator, Op::Branch) &&
                     fn.operation(fn.operand(terminator, 0)).intPredicate() == IntPredicate::Eq;
  return fn.outgoing(b)[isFalseEdge];
}

/// For the other edges of such a block.
Value caseConstant(const Function &fn, Edge e) {
  Value terminator = fn.terminator(fn.source(e));
  return fn.is(terminator, Op::Switch) ? fn.operand(terminator, fn.outgoingIndex(e))
                                       : fn.operand(fn.operand(terminator, 0), 1);
}

/// Makes a branch a switch with one case, to which the edge `matching` belongs.
void becomeSwitch(Function &fn, Edge matching, Value subject, Value constant) {
  Block b = fn.source(matching);
  Value terminator = fn.terminator(b), condition = fn.operand(terminator, 0);
  if (fn.outgoingIndex(matching) == 0)
    fn.swapEdges(b);
  fn.reshape(terminator, Operation::of(Op::Switch), {subject, constant});
  eraseIfDead(fn, condition);
}

/// Gathers the comparisons of `a == 1 || a == 2 || ...`, or with `Ne` of `a != 1 && a != 2 && ...`.
bool gatherTerms(const Function &fn, Value condition, IntPredicate predicate, SmallVectorImpl<Value> &terms) {
  for (SmallVector<Value, 8> open = {condition}; !open.empty();) {
    Value v = open.pop_back_val();
    if (open.size() + terms.size() >= MaxTerms)
      return false;
    if (auto parts = logicalOperands({fn, v}, predicate == IntPredicate::Ne))
      open.append({parts->second, parts->first});
    else if (isCaseTest(fn, v) && fn.operation(v).intPredicate() == predicate &&
             (terms.empty() || fn.operand(v, 0) == fn.operand(terms[0], 0)))
      terms.push_back(v);
    else
      return false;
  }
  return true;
}

/// The first of `constants`, if they are consecutive numbers, perhaps wrapping around.
std::optional<APInt> startOfRange(SmallVectorImpl<APInt> &constants) {
  llvm::sort(constants, [](const APInt &a, const APInt &b) { return a.ult(b); });
  std::optional<APInt> start;
  for (auto [index, constant] : llvm::enumerate(constants)) {
    if (constants[(index + constants.size() - 1) % constants.size()] + 1 == constant)
      continue;
    if (start)
      return std::nullopt;
    start = constant;
  }
  return start;
}

} // namespace

bool CfgSimplifier::simplifySwitch(Block b) {
  return bypassDecidedBranch(b) || absorbCompareChain(b) || removeNeedlessCases(b) || branchOnSelect(b) ||
         branchOnRange(b) || (options.hoistCommonCode && hoistCommonCode(b)) ||
         ((options.switchArithmetic || options.switchTables) && switchToArithmetic(b)) || switchToSelects(b);
}

bool CfgSimplifier::formSwitchFromCondition(Block b) {
  Value condition = fn.operand(fn.terminator(b), 0);
  if (fn.is(condition, Op::ICmp) || !fn.hasOneUse(condition) || isUnpredictable(fn, b))
    return false;
  for (IntPredicate predicate : {IntPredicate::Eq, IntPredicate::Ne}) {
    SmallVector<Value, 8> terms, constants;
    if (!gatherTerms(fn, condition, predicate, terms) || terms.size() < 3)
      continue;
    for (Value term : terms)
      if (!llvm::is_contained(constants, fn.operand(term, 1)))
        constants.push_back(fn.operand(term, 1));
    Edge matching = fn.outgoing(b)[predicate == IntPredicate::Ne];
    if (hasWeights(fn, b))
      fn.setWeight(matching, llvm::divideCeil(fn.weight(matching), constants.size()));
    becomeSwitch(fn, matching, fn.operand(terms[0], 0), constants[0]);
    for (Value constant : llvm::drop_begin(constants))
      fn.setWeight(fn.addCase(b, constant, fn.target(matching), matching), fn.weight(matching));
    return applied("simplifycfg.switches-formed");
  }
  return false;
}

/// Takes over the cases of the blocks that do nothing but go on testing the same value when no case matches.
bool CfgSimplifier::absorbCompareChain(Block b) {
  Value subject = testedValue(fn, b);
  auto continuesChain = [&](Block next) {
    Value terminator = fn.terminator(next);
    if (!isExtension(next) || fn.firstPhi(next) || testedValue(fn, next) != subject ||
        isUnpredictable(fn, next))
      return false;
    return fn.first(next) == terminator ||
           (fn.first(next) == fn.operand(terminator, 0) && fn.next(fn.first(next)) == terminator);
  };
  if (!subject || !continuesChain(fn.target(defaultEdge(fn, b))))
    return false;
  Edge otherwise = defaultEdge(fn, b);
  if (fn.is(fn.terminator(b), Op::Branch)) {
    Edge matching = otherEdge(fn, otherwise);
    becomeSwitch(fn, matching, subject, caseConstant(fn, matching));
  }
  llvm::SmallDenseSet<Value, 16> seen(llvm::from_range, fn.operands(fn.terminator(b)).drop_front());
  auto probabilities = [&](Block of) {
    auto total = static_cast<double>(totalWeight(fn, of));
    SmallVector<double, 8> result;
    for (Edge e : fn.outgoing(of))
      result.push_back(total != 0 ? fn.weight(e) / total : 1.0 / fn.outgoing(of).size());
    return result;
  };
  SmallVector<double, 8> shares = probabilities(b);
  bool isWeighted = hasWeights(fn, b);
  for (Block next; continuesChain(next = fn.target(otherwise));) {
    Edge nextDefault = defaultEdge(fn, next);
    SmallVector<double, 8> nextShares = probabilities(next);
    isWeighted |= hasWeights(fn, next);
    for (auto [e, share] : llvm::zip_equal(SmallVector<Edge, 8>(fn.outgoing(next)), nextShares)) {
      if (e != nextDefault && seen.insert(caseConstant(fn, e)).second) {
        fn.addCase(b, caseConstant(fn, e), fn.target(e), e);
        shares.push_back(shares[0] * share);
      }
    }
    shares[0] *= nextShares[fn.outgoingIndex(nextDefault)];
    fn.redirect(otherwise, fn.target(nextDefault), nextDefault);
    touchSuccessors(next);
    fn.eraseBlock(next);
  }
  if (isWeighted)
    for (auto [e, share] : llvm::zip_equal(fn.outgoing(b), shares))
      fn.setWeight(e, 1 + static_cast<uint32_t>(share * WeightScale));
  return applied("simplifycfg.switches-formed");
}

/// Removes the cases that cannot match, or do what the default does, and a default that cannot be reached.
bool CfgSimplifier::removeNeedlessCases(Block b) {
  llvm::KnownBits known = knownBits(fn, fn.operand(fn.terminator(b), 0));
  Edge otherwise = fn.outgoing(b)[0];
  bool isWeighted = hasWeights(fn, b), changed = false;
  for (size_t index = fn.outgoing(b).size(); --index != 0;) {
    Edge e = fn.outgoing(b)[index];
    APInt constant = fn.bits(caseConstant(fn, e));
    if (!constant.intersects(known.Zero) && known.One.isSubsetOf(constant)) {
      if (!areInterchangeable(fn, e, otherwise))
        continue;
      if (isWeighted)
        fn.setWeight(otherwise, std::min<uint64_t>(uint64_t{fn.weight(otherwise)} + fn.weight(e),
                                                   Function::NoWeight - 1));
    }
    touch(fn.target(e));
    fn.removeCase(e);
    changed = applied("simplifycfg.cases-removed");
  }
  unsigned unknownBits = (~(known.Zero | known.One)).popcount();
  bool coversAll = unknownBits < 32 && fn.outgoing(b).size() - 1 == size_t{1} << unknownBits;
  if (coversAll && !isDeadEnd(fn, fn.target(otherwise))) {
    touch(fn.target(otherwise));
    fn.redirect(otherwise, fn.addBlock());
    if (isWeighted)
      fn.setWeight(otherwise, 0);
    changed = applied("simplifycfg.dead-defaults");
  }
  if (fn.outgoing(b).size() == 1)
    jumpAlong(otherwise);
  return changed;
}

/// Replaces a switch by a branch that leads where two of its edges do.
void CfgSimplifier::becomeBranch(Block b, Value condition, Edge ifTrue, Edge ifFalse) {
  Value terminator = fn.terminator(b), subject = fn.operand(terminator, 0);
  uint64_t total = totalWeight(fn, b), weights[2] = {};
  SmallVector<Value, 8> arriving;
  Block targets[] = {fn.target(ifTrue), fn.target(ifFalse)};
  for (unsigned side : {0, 1}) {
    Edge kept = side == 0 ? ifTrue : ifFalse;
    for (Value phi : fn.phis(targets[side]))
      arriving.push_back(fn.incomingValue(phi, kept));
    for (Edge e : fn.outgoing(b))
      weights[side] += areInterchangeable(fn, e, kept) ? fn.weight(e) : 0;
  }
  NotesId notes = fn.notesId(terminator);
  touchSuccessors(b);
  fn.setBranch(b, condition, targets[0], targets[1]);
  fn.setNotes(terminator, notes);
  const Value *value = arriving.begin();
  for (Edge e : fn.outgoing(b))
    for (Value phi : fn.phis(fn.target(e)))
      fn.setIncomingValue(phi, e, *value++);
  if (total != 0)
    setWeights(fn, b, weights);
  eraseIfDead(fn, subject);
  applied("simplifycfg.switches-made-branches");
}

bool CfgSimplifier::branchOnSelect(Block b) {
  Value select = fn.operand(fn.terminator(b), 0);
  if (!fn.is(select, Op::Select))
    return false;
  Edge ifTrue = edgeTakenFor(fn, b, fn.operand(select, 1)),
       ifFalse = edgeTakenFor(fn, b, fn.operand(select, 2));
  if (!ifTrue || !ifFalse)
    return false;
  if (areInterchangeable(fn, ifTrue, ifFalse))
    jumpAlong(ifTrue);
  else
    becomeBranch(b, fn.operand(select, 0), ifTrue, ifFalse);
  return true;
}

/// For a switch with two outcomes, one of which is for a range of values.
bool CfgSimplifier::branchOnRange(Block b) {
  if (fn.outgoing(b).size() == 1)
    return false;
  bool hasDefault = !isDeadEnd(fn, fn.successor(b, 0));
  Edge outcomes[2] = {fn.outgoing(b)[1], hasDefault ? fn.outgoing(b)[0] : Edge()};
  SmallVector<APInt, 8> constants[2];
  for (Edge e : fn.outgoing(b).drop_front()) {
    bool side = !areInterchangeable(fn, e, outcomes[0]);
    if (side && !outcomes[1])
      outcomes[1] = e;
    if (side && !areInterchangeable(fn, e, outcomes[1]))
      return false;
    constants[side].push_back(fn.bits(caseConstant(fn, e)));
  }
  if (!outcomes[1]) {
    jumpAlong(outcomes[0]);
    return applied("simplifycfg.terminators-folded");
  }
  bool smaller = !hasDefault && constants[1].size() < constants[0].size();
  for (bool side : {smaller, !smaller}) {
    size_t count = constants[side].size();
    if ((side && hasDefault) || (count > 1 && !options.switchRanges))
      continue;
    if (std::optional<APInt> start = startOfRange(constants[side])) {
      Builder builder(fn, fn.terminator(b));
      Value subject = fn.operand(fn.terminator(b), 0);
      Type type = fn.type(subject);
      Value condition =
          count == 1
              ? builder.icmp(IntPredicate::Eq, subject, fn.constInt(type, *start))
              : builder.icmp(IntPredicate::Ult, builder.binary(Op::Add, subject, fn.constInt(type, -*start)),
                             fn.constInt(type, count));
      becomeBranch(b, condition, outcomes[side], outcomes[!side]);
      return true;
    }
  }
  return false;
}

} // namespace hone
