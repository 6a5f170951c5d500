// The walk, and the numbers of everything but phis.
#include "transform/gvn/numbering.h"

#include "ir/effects.h"
#include "simplify/term.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// How many instructions of one expression are asked whether they dominate the current one.
constexpr unsigned MaxDuplicatesTried = 16;
/// How many users of the values that one edge makes constant are looked at.
constexpr unsigned MaxEarlierUsers = 16;

} // namespace

const Findings &Numbering::run(Function &function, Context &context, const Options &settings) {
  fn = &function;
  tree = &dominators(function, context);
  options = settings;
  entered.clear();
  rollBack({});
  leaders.reset(fn->valueLimit());
  blocks.reset(fn->blockLimit());
  liveEdges.reset(fn->edgeLimit());
  phiIndex.reset(fn->count(Op::Phi) != 0 ? fn->valueLimit() : 0);
  phiStates.resize(1);
  incomingPool.clear();
  table.reset(function);
  lastExpression.reset(fn->hasCycles() ? fn->valueLimit() : 0);
  predicates.reset(function, &leaders);
  scopes.clear();
  if (fn->hasCycles())
    findCycles();

  for (Block b : tree->preorder()) {
    Block cycle = blocks[b].cycle;
    if (cycle == b)
      visitCycle(b);
    if (cycle)
      revisit(b);
    else
      visit(b);
  }
  return findings;
}

//===--- Facts ---===//

/// What the facts allow in the place of `leader` at `use`, or `leader` itself.
Value Numbering::equalFor(Value leader, Use use) const {
  Value equal = predicates.equalTo(leader);
  return equal && canSubstituteEqual(*fn, leader, equal, use) ? equal : leader;
}

Value Numbering::resolve(Use use) {
  Value leader = leaderOf(fn->operand(use.user, use.index));
  if (!predicates.knowsAbout(leader))
    return leader;
  Value equal = equalFor(leader, use);
  if (equal != leader)
    findings.substitutions.push_back({use, equal});
  return equal;
}

void Numbering::resolveOperands(Value inst) {
  unsigned count = fn->operandCount(inst);
  operands.resize_for_overwrite(count);
  for (unsigned index = 0; index < count; ++index)
    operands[index] = resolve({inst, index});
}

/// Finds the values computed before `at` that are constant, given the facts since `mark`.
void Numbering::foldEarlierValues(unsigned mark, Value at) {
  unsigned budget = MaxEarlierUsers;
  SmallVector<Value, 3> inputs;
  for (; mark < predicates.mark(); ++mark) {
    Predicates::Relation fact = predicates.since(mark).front();
    if (!fn->is(fact.equal, Op::Int))
      continue;
    for (Use use : fn->uses(fact.subject)) {
      if (budget-- == 0)
        return;
      Value user = use.user;
      if (!isPure(fn->op(user)) || !fn->type(user).isInteger() || !tree->isAvailableAt(user, at) ||
          leaderOf(user) != user || predicates.equalTo(user))
        continue;
      // Poison was frozen to some value already, which all uses must see.
      if (fact.mayBePoison && fn->is(user, Op::Freeze))
        continue;
      inputs.clear();
      for (unsigned index = 0; index < fn->operandCount(user); ++index)
        inputs.push_back(equalFor(leaderOf(fn->operand(user, index)), {user, index}));
      Value folded = simplify(*fn, fn->operation(user), inputs, Trust::Optimistic);
      if (fn->is(folded, Op::Int))
        predicates.assumeConstant(user, folded, /*mayBePoison=*/true);
    }
  }
}

void Numbering::assumeEdge(Edge e) {
  unsigned mark = predicates.mark();
  predicates.assumeEdge(e);
  foldEarlierValues(mark, fn->terminator(fn->source(e)));
}

void Numbering::assume(Value inst) {
  unsigned mark = predicates.mark();
  predicates.assume(fn->operand(inst, 0), true);
  foldEarlierValues(mark, inst);
}

//===--- Blocks ---===//

/// Leaves the scopes that do not hold `b`, and decides whether it can be reached.
void Numbering::openScope(Block b) {
  unsigned depth = tree->depth(b);
  if (depth < scopes.size()) {
    predicates.rewind(scopes[depth]);
    scopes.truncate(depth);
  }
  scopes.push_back(predicates.mark());

  BlockState &state = blocks[b];
  if (state.isIrreducible) {
    state.isLive = blocks[tree->parent(b)].isLive;
    return;
  }
  unsigned entries = 0;
  Edge entry;
  for (Edge e : fn->incoming(b))
    if (isLive(e) && !(state.isHeader && fn->isBackEdge(e))) {
      ++entries;
      entry = e;
    }
  state.isLive = entries != 0 || depth == 0;
  if (entries == 1)
    assumeEdge(entry);
}

void Numbering::visit(Block b) {
  openScope(b);
  if (!blocks[b].isLive)
    return;
  for (Value phi : fn->phis(b))
    visitPhi(phi);
  for (Value inst : fn->body(b)) {
    Op op = fn->op(inst);
    if (isLifetimeMarker(op))
      continue;
    resolveOperands(inst);
    if (isPure(op))
      visitPure(inst);
    else if (op == Op::Load)
      visitLoad(inst);
    else if (op == Op::Store)
      visitStore(inst);
    else if (op == Op::Call)
      visitCall(inst);
    else if (op == Op::Assume && !visitAssume(inst))
      return;
  }
  visitTerminator(b);
}

/// Brings back the facts of a block of a cycle, for the blocks below it that lie outside.
void Numbering::revisit(Block b) {
  openScope(b);
  if (blocks[b].isLive && fn->count(Op::Assume) != 0)
    for (Value inst : fn->body(b))
      if (fn->is(inst, Op::Assume))
        assume(inst);
}

void Numbering::visitTerminator(Block b) {
  Op op = fn->op(fn->terminator(b));
  Edge taken;
  if ((op == Op::Branch || op == Op::Switch || op == Op::IndirectBr) && fn->isConstant(operands[0])) {
    findings.decided.push_back(b);
    if (fn->isUndefOrPoison(operands[0]))
      return;
    taken = op == Op::IndirectBr ? Edge() : edgeTakenFor(*fn, b, operands[0]);
  }
  for (Edge e : fn->outgoing(b)) {
    if (taken && e != taken)
      continue;
    liveEdges[e] = true;
    if (fn->firstPhi(fn->target(e)))
      passToPhis(e);
  }
}

/// Returns whether execution can go on.
bool Numbering::visitAssume(Value inst) {
  if (fn->isZero(operands[0]) || fn->isUndefOrPoison(operands[0])) {
    findings.unreached.push_back(inst);
    return false;
  }
  if (fn->isOne(operands[0]))
    findings.idle.push_back(inst);
  else
    assume(inst);
  return true;
}

//===--- Expressions ---===//

void Numbering::setLeader(Value inst, Value leader, bool isDuplicate) {
  leaders[inst] = leader;
  if (leader != inst)
    findings.replacements.push_back({inst, leader, isDuplicate});
}

Value Numbering::findDominating(ExpressionId id, Value inst) {
  Value known = table[id];
  for (unsigned tried = 0; known && tried < MaxDuplicatesTried; ++tried, known = olderDuplicate[known])
    if (tree->dominates(fn->block(known), fn->block(inst)))
      return known;
  return {};
}

void Numbering::enter(ExpressionId id, Value inst) {
  olderDuplicate[inst] = std::exchange(table[id], inst);
  entered.push_back(id);
}

void Numbering::numberAs(ExpressionId id, Value inst) {
  if (Value known = findDominating(id, inst))
    return setLeader(inst, known, true);
  enter(id, inst);
  leaders[inst] = inst;
}

/// The value of a compare by the facts, or none.
Value Numbering::decide(Value compare) {
  Operation operation = fn->operation(compare);
  Block b = fn->block(compare);
  std::optional<bool> result = predicates.decide(operation, operands[0], operands[1]);
  // What a back edge brings has no number yet.
  if (!result && !blocks[b].isHeader)
    result = predicates.decideAtJoin(operation, operands[0], operands[1], b, *tree);
  return result ? fn->constBool(*result) : Value();
}

void Numbering::visitPure(Value inst) {
  Operation operation = fn->operation(inst);
  if ((operation.op == Op::Fma || operation.op == Op::FMulAdd) && operands[1] < operands[0])
    std::swap(operands[0], operands[1]);
  // What did not simplify in an earlier round is not tried again on the same operands.
  if (ExpressionId last = lastExpression.get(inst); last && table.operands(last) == ArrayRef(operands))
    return numberAs(last, inst);

  // A leader may promise more than the operand that it stands for.
  bool isAsWritten = true, wasTried = fn->isSettled(inst);
  for (auto [resolved, written] : llvm::zip(operands, fn->operands(inst))) {
    isAsWritten &= resolved == written || fn->isConstant(resolved);
    wasTried &= resolved == written;
  }
  if (!wasTried)
    if (Value simpler = simplify(*fn, operation, operands, isAsWritten ? Trust::Full : Trust::Optimistic))
      return setLeader(inst, leaderOf(simpler));
  if (operation.op == Op::ICmp || operation.op == Op::FCmp)
    if (Value decided = decide(inst))
      return setLeader(inst, decided);
  if (!options.findsDuplicates)
    return setLeader(inst, inst);
  if (operation.op == Op::ExtractValue && operation.member() == 0 && isOverflowCheck(fn->op(operands[0]))) {
    std::array<Value, 2> inputs = {leaderOf(fn->operand(operands[0], 0)),
                                   leaderOf(fn->operand(operands[0], 1))};
    return numberAs(table.intern(Operation::of(checkedOp(fn->op(operands[0])), operation.type), inputs),
                    inst);
  }
  ExpressionId id = table.intern(operation, operands);
  // The table may have swapped a compare, and then it cannot tell whether the operands are the same.
  if (blocks[fn->block(inst)].cycle && table.operands(id) == ArrayRef(operands))
    lastExpression[inst] = id;
  numberAs(id, inst);
}

/// Whether the location of `access` is still as `earlier`, a dominating access of it, left it.
bool Numbering::isIntact(Value earlier, Value access) {
  Location location = locationOf(*fn, access);
  if (fn->is(access, Op::Store)) {
    // A store also gives memory its type, which may have been another before, or in between.
    if (location.tbaa != fn->access(earlier).tbaa)
      return false;
    location.tbaa = {};
  }
  MemoryState state = options.memory->clobberBefore(access, location);
  Value writer = state.instruction();
  if (state.isEntry() || writer == earlier)
    return true;
  Block home = writer ? fn->block(writer) : state.merge();
  return writer && home == fn->block(earlier) ? fn->comesBefore(writer, earlier)
                                              : tree->dominates(home, fn->block(earlier));
}

Value Numbering::contentsAfter(Value access) const {
  return fn->is(access, Op::Store) ? leaderOf(fn->operand(access, 1)) : access;
}

/// The constant that has the same address as `pointer`, or none. Its provenance may differ, which is no
/// matter for reading a constant global: no other object has those bytes.
Value Numbering::constantAddress(Value pointer) {
  if (fn->isConstant(pointer))
    return pointer;
  bool hasOffset = fn->is(pointer, Op::PtrAdd) && fn->is(fn->operand(pointer, 1), Op::Int);
  Value base = predicates.equalTo(hasOffset ? leaderOf(fn->operand(pointer, 0)) : pointer);
  if (!fn->is(base, Op::Global))
    return {};
  if (!hasOffset)
    return base;
  return simplify(*fn, Operation::ptrAdd(fn->type(pointer), fn->operation(pointer).scale()),
                  {base, fn->operand(pointer, 1)});
}

void Numbering::visitLoad(Value load) {
  leaders[load] = load;
  if (!fn->access(load).isSimple())
    return;
  if (Value address = constantAddress(operands[0]))
    if (Value constant = foldConstantLoad(*fn, fn->type(load), address))
      return setLeader(load, constant);
  if (!options.memory)
    return;
  ExpressionId location = table.intern(fn->operation(load), operands[0]);
  Value earlier = findDominating(location, load);
  if (earlier && fn->operand(earlier, 0) != fn->operand(load, 0) && isIntact(earlier, load))
    setLeader(load, contentsAfter(earlier), fn->is(earlier, Op::Load));
  else
    enter(location, load);
}

void Numbering::visitStore(Value store) {
  if (!options.memory || !fn->access(store).isSimple())
    return;
  ExpressionId location = table.intern(Operation::of(Op::Load, fn->type(operands[1])), operands[0]);
  Value earlier = findDominating(location, store), contents = contentsAfter(earlier);
  if ((contents == operands[1] || contents == contentsAfter(store)) && isIntact(earlier, store))
    findings.idle.push_back(store);
  else
    enter(location, store);
}

void Numbering::visitCall(Value call) {
  leaders[call] = call;
  Type type = fn->type(call);
  if (!options.findsDuplicates || type.isVoid() || fn->callSite(call).hasBundles)
    return;
  Effects does = effects(*fn, call);
  if (!isRepeatableCall(*fn, call, does) || (does.reads && !options.memory))
    return;
  uint32_t state = does.reads ? options.memory->clobber(call).id() : 0;
  numberAs(table.intern(fn->operation(call), operands, state), call);
}

} // namespace hone
