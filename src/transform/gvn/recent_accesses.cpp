#include "transform/gvn/recent_accesses.h"

#include "simplify/reinterpret.h"
#include "transform/gvn/forward.h"

namespace hone {

/// The most entries of the log that one access looks at.
constexpr unsigned MaxEntriesPassed = 16;

void RecentAccesses::reset(const Function &function, const Dominators &dominators, Context &context) {
  fn = &function;
  tree = &dominators;
  aliases.emplace(function, context);
  log.assign(1, {});
  current = 0;
  latest.reset(fn->valueLimit());
  ends.reset(fn->blockLimit());
}

void RecentAccesses::enter(Block b) {
  bool sawAllPaths = llvm::all_of(
      fn->incoming(b), [&](Edge e) { return tree->preorderIndex(fn->source(e)) < tree->preorderIndex(b); });
  if (!sawAllPaths)
    return push({});
  if (Block only = fn->onlyPredecessor(b)) {
    current = ends[only].state;
    return;
  }
  BlockEnd above = ends[tree->parent(b)];
  current = above.state;
  if (b != fn->entry() && above.logSize != log.size())
    push({.first = above.logSize, .previous = current});
}

void RecentAccesses::record(Value inst, Effects does) {
  if (does.writes)
    push({.write = inst, .previous = current});
  if ((fn->is(inst, Op::Load) || fn->is(inst, Op::Store)) && fn->access(inst).isSimple())
    latest[fn->operand(inst, 0)] = {inst, current};
}

RecentAccesses::Latest RecentAccesses::latestBefore(Value access) const {
  Value pointer = fn->operand(access, 0);
  Latest found = latest.get(pointer);
  bool stillFits = (fn->is(found.access, Op::Load) || fn->is(found.access, Op::Store)) &&
                   found.access != access && fn->operand(found.access, 0) == pointer &&
                   tree->dominates(fn->block(found.access), fn->block(access));
  return stillFits ? found : Latest();
}

Value RecentAccesses::source(Value load) {
  auto [earlier, state] = latestBefore(load);
  bool fits = earlier && canReinterpret(fn->types(), accessedType(*fn, earlier), fn->type(load));
  if (fits && fn->is(earlier, Op::Load) && fn->type(earlier) != fn->type(load))
    fits = keepsBytesApart(*fn, earlier, 0, fn->type(load));
  return fits && isUnchangedSince(state, locationOf(*fn, load)) ? earlier : Value();
}

bool RecentAccesses::changesNothing(Value store) {
  auto [earlier, state] = latestBefore(store);
  if (!earlier || accessedValue(*fn, earlier) != fn->operand(store, 1))
    return false;
  // A store may give memory another type, so a write of any type may have come between.
  Location location = locationOf(*fn, store);
  location.tbaa = {};
  return fn->access(earlier).tbaa == fn->access(store).tbaa && isUnchangedSince(state, location);
}

bool RecentAccesses::isUnchangedSince(uint32_t state, const Location &location) {
  SmallVector<Value, MaxEntriesPassed> writes;
  unsigned passed = 0;
  auto pass = [&](const Entry &entry) {
    if (entry.write)
      writes.push_back(entry.write);
    return (entry.write || entry.first) && ++passed <= MaxEntriesPassed;
  };
  for (uint32_t at = current; at != state; at = log[at].previous) {
    if (!pass(log[at]) || (log[at].first && !std::all_of(&log[log[at].first], &log[at], pass)))
      return false;
  }
  if (writes.empty())
    return true;
  AliasAnalysis &analysis = (*aliases)();
  Footprint footprint = analysis.footprint(location);
  // A write that a rule has erased since may live on in another instruction.
  return llvm::none_of(
      writes, [&](Value write) { return fn->is(write, Op::None) || analysis.mayWrite(write, footprint); });
}

} // namespace hone
