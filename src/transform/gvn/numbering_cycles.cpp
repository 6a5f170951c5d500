// The numbers of phis, and the rounds in which the assumptions about them are tested.
#include "simplify/known_bits.h"
#include "simplify/term.h"
#include "transform/gvn/numbering.h"

namespace hone {

namespace {

/// How many optimistic rounds a cycle gets. An interpreter is one giant cycle, and seldom settles.
constexpr unsigned MaxRounds = 10, MaxRoundsIfLarge = 3, LargeCycleBlocks = 64;
/// How many of the newest facts are searched for a value that equals a phi's constant operand.
constexpr unsigned MaxAliasFacts = 4;

/// The expressions that are made for phis, which all carry their block.
enum class PhiKey : uint8_t { Operands, Group, Step };

Operation phiOperation(const Function &fn, Value phi, PhiKey key) {
  return {Op::Phi, static_cast<uint8_t>(key), {}, fn.type(phi), fn.block(phi).index};
}

} // namespace

//===--- Phis ---===//

Numbering::PhiState &Numbering::stateOf(Value phi) {
  uint32_t &index = phiIndex[phi];
  if (index == 0) {
    index = phiStates.size();
    phiStates.emplace_back().firstIncoming = incomingPool.size();
    incomingPool.resize(incomingPool.size() + fn->operandCount(phi));
  }
  return phiStates[index];
}

/// Resolves the operands that the edge gives to phis, with the facts that hold on it.
void Numbering::passToPhis(Edge e) {
  unsigned mark = predicates.mark(), index = fn->incomingIndex(e);
  assumeEdge(e);
  for (Value phi : fn->phis(fn->target(e))) {
    Incoming given = {resolve({phi, index}), leaderOf(fn->operand(phi, index))};
    if (fn->is(given.alias, Op::Int))
      for (const Predicates::Relation &fact : predicates.since(scopes.back()).take_back(MaxAliasFacts))
        if (fact.equal == given.value && !fn->type(phi).isBoolean() &&
            (!fact.mayBePoison || isNeverPoison(*fn, fact.subject)))
          given.alias = fact.subject;
    incoming(phi, index) = given;
  }
  predicates.rewind(mark);
}

bool Numbering::isAvailableAbove(Value v, Block b) const {
  return fn->block(v) != b && tree->isAvailableAt(v, fn->first(b));
}

/// Whether a phi of `b` may give `v` where an edge brings `given`.
bool Numbering::canStandFor(Value v, const Incoming &given, Block b) const {
  if (given.is(v))
    return true;
  if (!fn->isUndefOrPoison(given.value) || !isAvailableAbove(v, b))
    return false;
  return fn->is(given.value, Op::Poison) || fn->is(v, Op::Undef) || isNeverPoison(*fn, v);
}

/// The value that all the edges agree on which have one in `operands`, or none.
Value Numbering::commonValue(Value phi) {
  const PhiState &state = stateOf(phi);
  const Incoming *given = &incomingPool[state.firstIncoming];
  Block b = fn->block(phi);
  auto suitsAll = [&](Value v) {
    for (unsigned index = 0; index < operands.size(); ++index)
      if (operands[index] && !canStandFor(v, given[index], b))
        return false;
    return true;
  };
  Value undefined;
  for (unsigned index = 0; index < operands.size(); ++index) {
    if (!operands[index])
      continue;
    auto [value, alias] = given[index];
    if (!fn->isUndefOrPoison(value))
      return suitsAll(value) ? value : alias != value && suitsAll(alias) ? alias : Value();
    if (!fn->is(undefined, Op::Undef))
      undefined = value;
  }
  if (state.guess)
    return suitsAll(state.guess) ? state.guess : Value();
  return undefined;
}

void Numbering::visitPhi(Value phi) {
  Block b = fn->block(phi);
  bool isHeader = blocks[b].isHeader;
  leaders[phi] = phi;
  if (isHeader && !isOptimistic)
    return;
  PhiState &state = stateOf(phi);
  state.wasMerged = false;
  operands.clear();
  for (Edge e : fn->incoming(b)) {
    bool counts = isLive(e) && !(isHeader && fn->isBackEdge(e));
    operands.push_back(counts ? incomingPool[state.firstIncoming + operands.size()].value : Value());
  }
  if (Value common = state.varies ? Value() : commonValue(phi))
    return setLeader(phi, common);
  if (options.findsDuplicates && (fn->next(phi) || fn->previous(phi))) {
    numberAs(table.intern(phiOperation(*fn, phi, PhiKey::Operands), operands, state.group.index), phi);
    state.wasMerged = leaders[phi] != phi;
  }
}

//===--- Cycles ---===//

/// Finds the strongly connected components as the second pass of Kosaraju's algorithm does: what reaches a
/// block, and lies in no earlier component, lies in its component.
void Numbering::findCycles() {
  SmallVector<Block, 32> pending;
  for (Block b : fn->blocks()) {
    for (Edge e : fn->incoming(b)) {
      if (!fn->isBackEdge(e))
        continue;
      blocks[b].isHeader = true;
      blocks[b].isIrreducible |= !tree->dominates(b, fn->source(e));
    }
    if (!blocks[b].isHeader || blocks[b].cycle)
      continue;
    blocks[b].cycle = b;
    for (pending.push_back(b); !pending.empty();)
      for (Edge e : fn->incoming(pending.pop_back_val()))
        if (Block source = fn->source(e);
            !blocks[source].cycle && fn->orderIndex(source) > fn->orderIndex(b)) {
          blocks[source].cycle = b;
          pending.push_back(source);
        }
  }
  for (Block b : llvm::reverse(tree->preorder()))
    if (Block first = blocks[b].cycle; first && first != b)
      blocks[b].nextInCycle = std::exchange(blocks[first].nextInCycle, b);
}

Numbering::Checkpoint Numbering::checkpoint() const {
  return {findings.replacements.size(), findings.substitutions.size(), findings.idle.size(),
          findings.unreached.size(),    findings.decided.size(),       entered.size()};
}

void Numbering::rollBack(const Checkpoint &to) {
  findings.replacements.truncate(to.replacements);
  findings.substitutions.truncate(to.substitutions);
  findings.idle.truncate(to.idle);
  findings.unreached.truncate(to.unreached);
  findings.decided.truncate(to.decided);
  while (entered.size() > to.entered) {
    Value &newest = table[entered.pop_back_val()];
    newest = olderDuplicate[newest];
  }
}

/// Whether the back edges bring the value that the phi was assumed to keep.
bool Numbering::confirmFirstValue(Value phi, ArrayRef<unsigned> backEdges) {
  Value assumed = leaders[phi];
  for (unsigned index : backEdges) {
    Incoming given = incoming(phi, index);
    if (canStandFor(assumed, given, fn->block(phi)))
      continue;
    PhiState &state = stateOf(phi);
    if (fn->isUndefOrPoison(assumed) && !state.guess && isAvailableAbove(given.value, fn->block(phi)))
      state.guess = given.value;
    else
      state.varies = true;
    return false;
  }
  return true;
}

/// Whether the round has borne out what it assumed about the header's phis. Gives up what it has not.
bool Numbering::confirmAssumptions(Block header) {
  SmallVector<unsigned, 4> backEdges;
  for (Edge e : fn->incoming(header))
    if (isLive(e) && fn->isBackEdge(e))
      backEdges.push_back(fn->incomingIndex(e));
  bool confirmed = true;
  for (Value phi : fn->phis(header)) {
    // Phis stay in one group as long as their back edges have always brought the same values.
    operands.clear();
    for (unsigned index : backEdges)
      operands.push_back(incoming(phi, index).value);
    PhiState &state = stateOf(phi);
    state.group = table.intern(phiOperation(*fn, phi, PhiKey::Group), operands, state.group.index);
    if (state.wasMerged)
      confirmed &= state.group == stateOf(leaders[phi]).group;
    else if (leaders[phi] != phi)
      confirmed &= confirmFirstValue(phi, backEdges);
  }
  return confirmed;
}

/// Gives up at once on the phis that step by a constant or come from memory. Nearly every loop has one, and
/// would take a round to find that out.
void Numbering::giveUpOnCounters(Block header) {
  if (fn->incoming(header).size() != 2)
    return;
  Edge back = fn->incoming(header)[fn->isBackEdge(fn->incoming(header)[1])];
  for (Value phi : fn->phis(header)) {
    Term next(*fn, fn->incomingValue(phi, back));
    bool steps = (next.isByInt(Op::Add) || next.isByInt(Op::PtrAdd)) && !next[1].isZero();
    if (!steps && !next.is(Op::Load) && !isCall(next.op()))
      continue;
    PhiState &state = stateOf(phi);
    state.varies = true;
    if (steps)
      state.group = table.intern(phiOperation(*fn, phi, PhiKey::Step), {next[1]});
  }
}

void Numbering::visitCycle(Block first) {
  Checkpoint start = checkpoint();
  auto isSettledByRound = [&] {
    rollBack(start);
    for (Block b = first; b; b = blocks[b].nextInCycle)
      for (Edge e : fn->outgoing(b))
        liveEdges[e] = false;
    for (Block b = first; b; b = blocks[b].nextInCycle)
      visit(b);
    bool confirmed = true;
    for (Block b = first; b && isOptimistic; b = blocks[b].nextInCycle)
      if (blocks[b].isHeader && blocks[b].isLive)
        confirmed &= confirmAssumptions(b);
    return confirmed;
  };

  unsigned size = 0;
  for (Block b = first; b; b = blocks[b].nextInCycle) {
    ++size;
    if (blocks[b].isHeader && !options.findsSingleTrips)
      giveUpOnCounters(b);
  }
  for (unsigned round = size < LargeCycleBlocks ? MaxRounds : MaxRoundsIfLarge; round != 0; --round)
    if (isSettledByRound()) {
      assert(isFixedPoint(first));
      return;
    }
  isOptimistic = false;
  isSettledByRound();
  isOptimistic = true;
}

/// Checks the result of the rounds by the definition of a phi, with no regard to what was assumed.
bool Numbering::isFixedPoint(Block first) {
  for (Block b = first; b; b = blocks[b].nextInCycle)
    for (Edge e : fn->incoming(b)) {
      if (!isLive(e))
        continue;
      if (!blocks[b].isLive && blocks[tree->parent(b)].isLive)
        return false;
      for (Value phi : fn->phis(b)) {
        Value leader = leaderOf(phi);
        Incoming given = incoming(phi, fn->incomingIndex(e));
        bool isTwin = fn->is(leader, Op::Phi) && fn->block(leader) == b;
        if (blocks[b].isLive && (isTwin ? given.value != incoming(leader, fn->incomingIndex(e)).value
                                        : !canStandFor(leader, given, b)))
          return false;
      }
    }
  return true;
}

} // namespace hone
