// The walk, and the numbers of everything but phis.
#include "transform/gvn/numbering.h"

#include "ir/effects.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// How many instructions of one expression are asked whether they dominate the current one.
constexpr unsigned MaxDuplicatesTried = 8;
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
      inputs.clear();
      for (unsigned index = 0; index < fn->operandCount(user); ++index)
        inputs.push_back(equalFor(leaderOf(fn->operand(user, index)), {user, index}));
      Value folded = simplify(*fn, fn->operation(user), inputs, Trust::Optimistic);
      if (fn->is(folded, Op::Int))
        predicates.assumeConstant(user, folded);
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

void Numbering::visitPure(Value inst) {
  Operation operation = fn->operation(inst);
  if (Value simpler = simplify(*fn, operation, operands, Trust::Optimistic))
    return setLeader(inst, leaderOf(simpler));
  if (operation.op == Op::ICmp || operation.op == Op::FCmp) {
    std::optional<bool> result = predicates.decide(operation, operands[0], operands[1]);
    if (!result && !blocks[fn->block(inst)].isHeader)
      result = predicates.decideAtJoin(operation, operands[0], operands[1], fn->block(inst), *tree);
    if (result)
      return setLeader(inst, fn->constBool(*result));
  }
  if (options.findsDuplicates)
    numberAs(table.intern(operation, operands), inst);
  else
    leaders[inst] = inst;
}

void Numbering::visitLoad(Value load) {
  leaders[load] = load;
  if (!fn->access(load).isSimple())
    return;
  Value address = operands[0];
  if (fn->isConstant(address))
    if (Value constant = foldConstantLoad(*fn, fn->type(load), address))
      return setLeader(load, constant);
  if (!options.memory)
    return;
  MemoryState state = options.memory->clobber(load);
  Value writer = state.instruction();
  if (fn->is(writer, Op::Store) && !fn->access(writer).isVolatile &&
      leaderOf(fn->operand(writer, 0)) == address && fn->type(fn->operand(writer, 1)) == fn->type(load))
    return setLeader(load, leaderOf(fn->operand(writer, 1)));
  numberAs(table.intern(fn->operation(load), address, state.id()), load);
}

void Numbering::visitStore(Value store) {
  if (!options.memory || !fn->access(store).isSimple())
    return;
  Value address = operands[0], stored = operands[1];
  // Memory is asked only if this value was seen at this address before.
  ExpressionId id = table.intern(Operation::of(Op::Store), operands);
  Value earlier = findDominating(id, store);
  bool wasLoaded = fn->is(stored, Op::Load) && leaderOf(fn->operand(stored, 0)) == address;
  if (earlier || wasLoaded) {
    Location location = locationOf(*fn, store);
    location.tbaa = {}; // Memory may take on another type in between.
    MemoryState state = options.memory->clobberBefore(store, location);
    ExpressionId contents = table.find(Operation::of(Op::Load, fn->type(stored)), address, state.id());
    if ((earlier && state.instruction() == earlier) || findDominating(contents, store) == stored)
      findings.idle.push_back(store);
  }
  enter(id, store);
}

void Numbering::visitCall(Value call) {
  leaders[call] = call;
  Type type = fn->type(call);
  if (!options.findsDuplicates || type.isVoid() || fn->callSite(call).hasBundles)
    return;
  // A call that may unwind or hang does neither when it is repeated.
  Effects does = effects(*fn, call);
  if (does.writes || does.convergent || does.pinned || (does.reads && !options.memory) ||
      callAttrs(*fn, call).has(Attr::NoMerge) || factsOf(*fn, call).has(Fact::NoAlias))
    return;
  uint32_t state = does.reads ? options.memory->clobber(call).id() : 0;
  numberAs(table.intern(fn->operation(call), operands, state), call);
}

} // namespace hone
