#include "transform/cfg/path_values.h"

#include "ir/address.h"
#include "simplify/compare.h"
#include "transform/utils/edges.h"

namespace hone {

namespace {

/// How many levels of an expression are evaluated.
constexpr unsigned MaxDepth = 5;
/// How many edges before the path are consulted, where there is only one way to its start.
constexpr unsigned MaxEarlierEdges = 3;
/// How many levels of `&&` and `||` in the condition of a branch are taken apart.
constexpr unsigned MaxConditionDepth = 2;
/// How many uses of a compared value are searched for facts about it.
constexpr unsigned MaxUses = 8;

/// The first answer that `ask(condition, truth)` has for the condition, or for a part that it implies.
template <typename Ask>
std::optional<bool> askParts(Term condition, bool truth, const Ask &ask, unsigned depth = 0) {
  if (std::optional<bool> answer = ask(condition, truth))
    return answer;
  auto parts = depth < MaxConditionDepth ? logicalOperands(condition, truth) : std::nullopt;
  if (!parts)
    return std::nullopt;
  std::optional<bool> answer = askParts(parts->first, truth, ask, depth + 1);
  return answer ? answer : askParts(parts->second, truth, ask, depth + 1);
}

/// The same for the condition of the branch that `e` leaves, if it leaves one.
template <typename Ask> std::optional<bool> askBranch(const Function &fn, Edge e, const Ask &ask) {
  Term branch(fn, fn.terminator(fn.source(e)));
  return branch.is(Op::Branch) ? askParts(branch[0], fn.outgoingIndex(e) == 0, ask) : std::nullopt;
}

bool isSwitchOn(const Function &fn, Value terminator, Value subject) {
  return fn.is(terminator, Op::Switch) && fn.operand(terminator, 0) == subject;
}

/// The integer that `v` is when `e` is taken; otherwise none.
Value constantOn(Function &fn, Edge e, Value v) {
  Value terminator = fn.terminator(fn.source(e)), found;
  if (isSwitchOn(fn, terminator, v))
    return fn.outgoingIndex(e) != 0 ? fn.operand(terminator, fn.outgoingIndex(e)) : Value();
  if (fn.type(v).isBoolean()) {
    auto truth = askBranch(fn, e, [&](Term known, bool is) { return impliedBy(known, is, Term(fn, v)); });
    return truth ? fn.constBool(*truth) : Value();
  }
  askBranch(fn, e, [&](Term known, bool truth) -> std::optional<bool> {
    if (!known.isByInt(Op::ICmp) || known[0] != v ||
        known.predicate() != (truth ? IntPredicate::Eq : IntPredicate::Ne))
      return std::nullopt;
    found = known[1];
    return true;
  });
  return found;
}

} // namespace

template <typename Ask> auto PathValues::findOnPath(Ask ask) const {
  for (Edge e : path)
    if (auto answer = ask(e))
      return answer;
  Block b = fn.source(path.back());
  for (unsigned steps = 0; steps < MaxEarlierEdges && fn.incoming(b).size() == 1; ++steps) {
    if (auto answer = ask(fn.incoming(b)[0]))
      return answer;
    b = fn.source(fn.incoming(b)[0]);
  }
  return decltype(ask(Edge())){};
}

Edge PathValues::edgeInto(Block b) const {
  const Edge *found = llvm::find_if(path, [&](Edge e) { return fn.target(e) == b; });
  return found != path.end() ? *found : Edge();
}

/// By an assume about `a`, or an access through it, in a block that has just run to its end.
std::optional<bool> PathValues::decideByUses(IntPredicate p, Value a, Value b) const {
  auto hasRun = [&](Value inst) {
    return findOnPath([&](Edge e) { return fn.source(e) == fn.block(inst); });
  };
  bool testsForNull =
      isEquality(p) && fn.type(b).isPointer() && fn.isZero(b) && nullIsInvalid(fn, fn.type(b));
  if (!testsForNull && fn.count(Op::Assume) == 0)
    return std::nullopt;
  unsigned steps = 0;
  for (Use use : fn.uses(a)) {
    if (++steps > MaxUses)
      break;
    Term user(fn, use.user);
    if (user.is(Op::Load) || user.is(Op::Store)) {
      if (testsForNull && use.index == 0 && !fn.access(user).isVolatile && hasRun(user))
        return p == IntPredicate::Ne;
    } else if (user.is(Op::ICmp) && fn.is(fn.firstUser(user), Op::Assume) && hasRun(fn.firstUser(user))) {
      if (std::optional<bool> answer = impliedBy(user, true, p, Term(fn, a), Term(fn, b)))
        return answer;
    }
  }
  return std::nullopt;
}

std::optional<bool> PathValues::decideCompare(IntPredicate p, Value a, Value b) const {
  if (std::optional<bool> answer = decideByUses(p, a, b))
    return answer;
  return findOnPath([&](Edge e) -> std::optional<bool> {
    Value terminator = fn.terminator(fn.source(e));
    if (isSwitchOn(fn, terminator, a) && fn.outgoingIndex(e) == 0 && isEquality(p) &&
        llvm::is_contained(fn.operands(terminator).drop_front(), b))
      return p == IntPredicate::Ne;
    return askBranch(
        fn, e, [&](Term known, bool truth) { return impliedBy(known, truth, p, Term(fn, a), Term(fn, b)); });
  });
}

/// For a value from before the path.
Value PathValues::refine(Value v) {
  if (fn.isConstant(v))
    return v;
  Block start = fn.source(path.back());
  // The condition of an earlier branch would be another use.
  bool mayBeTested = !fn.hasOneUse(v) || (fn.is(v, Op::ICmp) && !fn.hasOneUse(fn.operand(v, 0)));
  metOpenValue |=
      fn.block(v) == start ? fn.is(v, Op::Phi) || isPure(fn.op(v)) : mayBeTested || fn.is(v, Op::Phi);
  if (!mayBeTested || !fn.type(v).isInteger())
    return v;
  Value constant = findOnPath([&](Edge e) { return constantOn(fn, e, v); });
  return constant ? constant : v;
}

Value PathValues::evaluate(Value v, unsigned depth) {
  if (v == supposed.first)
    v = supposed.second;
  Edge entering = fn.isInstruction(v) ? edgeInto(fn.block(v)) : Edge();
  if (!entering)
    return refine(v);
  // Each evaluation of a freeze may choose anew, so it is looked through only for the branch alone.
  if (fn.is(v, Op::Phi))
    return evaluate(fn.incomingValue(v, entering), depth == 0 && !fn.hasOneUse(v) ? 1 : depth);
  bool isFrozen = fn.is(v, Op::Freeze) && (depth != 0 || !fn.hasOneUse(v));
  return isPure(fn.op(v)) && !isFrozen && depth < MaxDepth ? evaluateInstruction(v, depth + 1) : Value();
}

Value PathValues::evaluateInstruction(Value inst, unsigned depth) {
  Operation operation = fn.operation(inst);
  SmallVector<Value, 3> operands(fn.operands(inst));
  bool isComplete = true;
  for (Value &operand : operands) {
    operand = evaluate(operand, depth);
    isComplete &= static_cast<bool>(operand);
    if (!operand && operation.op != Op::And && operation.op != Op::Or && operation.op != Op::Select)
      return {};
    // One operand may decide alone.
    if (operation.op == Op::Select && &operand == operands.begin() && fn.is(operand, Op::Int))
      return evaluate(fn.operand(inst, fn.isZero(operand) ? 2 : 1), depth);
    if ((operation.op == Op::And && fn.isZero(operand)) || (operation.op == Op::Or && fn.isAllOnes(operand)))
      return operand;
  }
  if (operation.op == Op::Select && operands[1] == operands[2])
    return operands[1];
  if (!isComplete)
    return {};
  if (ArrayRef(operands) != fn.operands(inst))
    if (Value folded = simplify(fn, operation, operands))
      return refine(folded);
  if (operation.op == Op::ICmp && operation.type.isBoolean())
    if (std::optional<bool> truth = decideCompare(operation.intPredicate(), operands[0], operands[1]))
      return fn.constBool(*truth);
  return {};
}

Edge PathValues::exitEdge() {
  Block last = fn.target(path.front());
  Value condition = evaluate(fn.operand(fn.terminator(last), 0), 0);
  return fn.isUndefOrPoison(condition) ? fn.outgoing(last)[0] : edgeTakenFor(fn, last, condition);
}

} // namespace hone
