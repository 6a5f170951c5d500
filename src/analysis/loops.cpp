#include "analysis/loops.h"

#include "ir/printer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/raw_ostream.h"

namespace hone {

void Loops::compute(const Function &function, Context &context) {
  fn = &function;
  members.assign(fn->blockLimit(), {});
  places.reset(fn->blockLimit());
  irreducible = fn->hasCycles() && !collapseLoops(nullptr);
  if (!irreducible)
    return layOut();
  const Dominators &tree = dominators(function, context);
  members.assign(fn->blockLimit(), {});
  pending.clear();
  collapseLoops(&tree);
  layOut();
  markIrreducibleCycles(tree);
}

/// Without `tree`, takes every edge against reverse post-order for a loop's back edge, and returns false if
/// one is not.
bool Loops::collapseLoops(const Dominators *tree) {
  for (Block b : llvm::reverse(fn->blocks())) {
    if (fn->incoming(b).size() < 2)
      continue;
    uint32_t index = fn->orderIndex(b);
    for (Edge e : fn->incoming(b))
      if (Block from = fn->source(e); fn->orderIndex(from) >= index && (!tree || tree->dominates(b, from)))
        pending.push_back(from);
    if (!pending.empty() && !collapseLoopAt(b))
      return false;
  }
  return true;
}

/// The header of the outermost loop found so far around `b`, or else `b`. Compresses the path.
Block Loops::outermostFound(Block b) {
  Block root = b;
  while (Block next = members[root.index].collapsedTo)
    root = next;
  while (b != root)
    b = std::exchange(members[b.index].collapsedTo, root);
  return root;
}

/// Searches back from the `pending` latches, given that all loops inside are collapsed. Returns false if the
/// search gets around the header, which then does not dominate them.
bool Loops::collapseLoopAt(Block header) {
  uint32_t size = 1;
  while (!pending.empty()) {
    Block b = outermostFound(pending.pop_back_val());
    if (b == header || !fn->isReachable(b))
      continue;
    if (fn->orderIndex(b) < fn->orderIndex(header))
      return false;
    Member &member = members[b.index];
    member.header = member.collapsedTo = header;
    size += std::max(member.size, 1U);
    for (Edge e : fn->incoming(b))
      if (members[fn->source(e).index].header != header)
        pending.push_back(fn->source(e));
  }
  members[header.index].size = size;
  return true;
}

/// Each header reserves a run for its loop, which the loop's blocks then fill in reverse post-order.
void Loops::layOut() {
  ArrayRef<Block> order = fn->blocks();
  layout.resize(order.size() + 1);
  members[0].nextFree = 1;
  for (Block b : order) {
    Member &member = members[b.index];
    uint32_t &nextFree = members[member.header.index].nextFree;
    layout[nextFree] = b;
    member.nextFree = nextFree + 1;
    nextFree += std::max(member.size, 1U);
  }
  forest.assign(1, {.begin = 1, .size = static_cast<uint32_t>(order.size())});
  for (uint32_t position = 1; position < layout.size(); ++position) {
    const Member &member = members[layout[position].index];
    Loop loop = loopOf(member.header);
    if (member.size != 0) {
      forest.push_back({loop, depth(loop) + 1, position, member.size});
      loop = Loop(forest.size() - 1);
    }
    places[layout[position]] = {loop, position};
  }
}

/// They are the strongly connected components that remain without the back edges of loops. Searching
/// backwards from each block in reverse post-order finds one component at a time, as in Kosaraju's algorithm.
void Loops::markIrreducibleCycles(const Dominators &tree) {
  std::vector<bool> seen(fn->blockLimit());
  for (Block root : fn->blocks()) {
    if (!seen[root.index])
      pending.push_back(root);
    seen[root.index] = true;
    while (!pending.empty()) {
      Block b = pending.pop_back_val();
      for (Edge e : fn->incoming(b)) {
        Block from = fn->source(e);
        if (seen[from.index] || !tree.contains(from) || tree.dominates(b, from))
          continue;
        seen[from.index] = places[from].isInIrreducibleCycle = places[b].isInIrreducibleCycle = true;
        pending.push_back(from);
      }
    }
    places[root].isInIrreducibleCycle |= isInIrreducibleCycle(members[root.index].header);
  }
}

Edge Loops::onlyEdgeIntoHeader(Loop loop, bool fromInside) const {
  Edge found;
  for (Edge e : fn->incoming(header(loop)))
    if (contains(loop, fn->source(e)) == fromInside && std::exchange(found, e))
      return {};
  return found;
}

Block Loops::preheader(Loop loop) const {
  Block from = fn->source(entryEdge(loop));
  return fn->is(fn->terminator(from), Op::Jump) ? from : Block();
}

SmallVector<Edge, 4> Loops::exitEdges(Loop loop) const {
  SmallVector<Edge, 4> exits;
  for (Block b : blocks(loop))
    for (Edge e : fn->outgoing(b))
      if (!contains(loop, fn->target(e)))
        exits.push_back(e);
  return exits;
}

SmallVector<Block, 4> Loops::exitBlocks(Loop loop) const {
  llvm::SmallSetVector<Block, 4> targets;
  for (Edge e : exitEdges(loop))
    targets.insert(fn->target(e));
  return targets.takeVector();
}

/// A loop lists only its own blocks, so that the output stays linear in the function's size.
void printLoops(Function &fn, Context &context) {
  const Loops &forest = loops(fn, context);
  std::vector<std::string> ownBlocks(forest.limit());
  std::string irreducible;
  for (Block b : forest.blocks(Loop())) {
    Loop loop = forest.loopOf(b);
    auto leadsTo = [&](auto test) {
      return llvm::any_of(fn.outgoing(b), [&](Edge e) { return test(fn.target(e)); });
    };
    std::string name = " " + toString(fn, b), &line = ownBlocks[loop.index];
    line += name;
    if (leadsTo([&](Block to) { return to == forest.header(loop); }))
      line += "<latch>";
    if (leadsTo([&](Block to) { return !forest.contains(loop, to); }))
      line += "<exiting>";
    if (forest.isInIrreducibleCycle(b))
      irreducible += name;
  }
  llvm::raw_string_ostream out(context.printed);
  out << "Loops of @" << fn.global().name << ":\n";
  for (Loop loop : forest.all()) {
    out << "  depth " << forest.depth(loop);
    if (Loop parent = forest.parent(loop))
      out << " in " << toString(fn, forest.header(parent));
    out << ":" << ownBlocks[loop.index] << '\n';
  }
  if (!irreducible.empty())
    out << "  in irreducible cycles:" << irreducible << '\n';
}

} // namespace hone
