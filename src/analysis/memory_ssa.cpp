#include "analysis/memory_ssa.h"

namespace hone {

namespace {

/// How many writes and edges one search looks at.
constexpr int SearchBudget = 150;

} // namespace

void MemorySsa::build(const Function &fn, const Dominators &tree, AliasAnalysis &aliases) {
  attach(fn, tree, aliases);
  accesses.reset(fn.valueLimit());
  blocks.reset(fn.blockLimit());
  visit = 0;
  for (Block b : fn.blocks()) {
    MemoryState state = blocks[b].start = mergeIncoming(b);
    for (Value inst : fn.body(b)) {
      if (isPure(fn.op(inst)))
        continue;
      bool writes = isWrite(inst);
      accesses[inst] = {.before = state, .isLinked = true, .isWrite = writes};
      if (writes)
        state = MemoryState::after(inst);
    }
    blocks[b].end = state;
  }
}

MemoryState MemorySsa::mergeIncoming(Block b) const {
  ArrayRef<Edge> incoming = fn->incoming(b);
  MemoryState first = incoming.empty() ? MemoryState() : stateAtEnd(fn->source(incoming[0]));
  for (Edge e : incoming)
    if (fn->isBackEdge(e) || stateAtEnd(fn->source(e)) != first)
      return MemoryState::mergeAt(b);
  return first;
}

MemoryState MemorySsa::stateBefore(Value inst) const {
  // The terminator is linked, unless it was replaced.
  for (Value at = inst; at; at = fn->next(at))
    if (AccessData access = accesses.get(at); access.isLinked)
      return access.before;
  return stateAtEnd(fn->block(inst));
}

MemoryState MemorySsa::clobber(Value reader) {
  if (!fn->is(reader, Op::Load))
    return MemoryOracle::clobber(reader);
  AccessData &known = accesses[reader];
  Value write = known.clobber.instruction();
  if (known.pointer != fn->operand(reader, 0) || (write && fn->is(write, Op::None))) {
    known.clobber = MemoryOracle::clobber(reader);
    known.pointer = fn->operand(reader, 0);
  }
  return known.clobber;
}

MemoryState MemorySsa::search(Block b, Value inst, Query query) {
  MemoryState state = inst ? stateBefore(inst) : stateAtEnd(b);
  for (int budget = SearchBudget; !state.isEntry();) {
    if (Value write = state.instruction()) {
      if (!fn->is(write, Op::None) && (--budget < 0 || clobbers(write, query)))
        break;
      state = accesses[write].before;
    } else if (canPass(state.merge(), query, budget)) {
      state = stateAtEnd(tree->parent(state.merge()));
    } else {
      break;
    }
  }
  return state;
}

bool MemorySsa::canPass(Block merge, Query query, int &budget) {
  Block dominator = tree->parent(merge);
  Repetition repetition = aliases->below(dominator);
  auto stops = [&](Value write) { return !fn->is(write, Op::None) && clobbers(write, query, repetition); };
  if (stops(blocks[merge].obstacle))
    return false;
  MemoryState goal = stateAtEnd(dominator);
  ++visit;
  // Breadth first, since a clobber is as likely to be near on one path as on another.
  pending.assign({MemoryState::mergeAt(merge)});
  for (size_t next = 0; next < pending.size(); ++next) {
    MemoryState state = pending[next];
    Value write = state.instruction();
    if (state == goal ||
        std::exchange(write ? accesses[write].visit : blocks[state.merge()].visit, visit) == visit)
      continue;
    budget -= write ? 1 : static_cast<int>(fn->incoming(state.merge()).size());
    if (budget < 0)
      return false;
    if (!write) {
      for (Edge e : fn->incoming(state.merge()))
        pending.push_back(stateAtEnd(fn->source(e)));
    } else if (stops(write)) {
      blocks[merge].obstacle = write;
      return false;
    } else {
      pending.push_back(accesses[write].before);
    }
  }
  return true;
}

} // namespace hone
