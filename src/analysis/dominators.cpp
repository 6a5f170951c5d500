#include "analysis/dominators.h"

namespace hone {

void Dominators::compute(const Function &function, Context &) {
  fn = &function;
  tree.assign(fn->blockLimit(), {});
  if (findParentsInOrder()) {
    numberTree();
    if (llvm::all_of(backEdges, [&](Edge e) { return dominates(fn->target(e), fn->source(e)); }))
      return;
  }
  tree.assign(fn->blockLimit(), {});
  search();
  findParents();
  numberTree();
}

/// Ignores the back edges, which is right if each leads to a dominator of its source. Returns false if the
/// climbs take too long.
bool Dominators::findParentsInOrder() {
  constexpr int64_t StepsPerBlock = 32;
  ArrayRef<Block> blocks = fn->blocks();
  int64_t stepsLeft = StepsPerBlock * blocks.size();
  backEdges.clear();
  parentIndices.resize(blocks.size() + 1);
  for (uint32_t index = 2; index <= blocks.size(); ++index) {
    uint32_t parent = 0;
    for (Edge e : fn->incoming(blocks[index - 1])) {
      uint32_t from = fn->orderIndex(fn->source(e));
      if (from >= index)
        backEdges.push_back(e);
      if (from >= index || from == 0)
        continue;
      for (parent = parent ? parent : from; from != parent; --stepsLeft)
        std::tie(parent, from) = std::pair(std::min(parent, from), parentIndices[std::max(parent, from)]);
      if (stepsLeft < 0)
        return false;
    }
    parentIndices[index] = parent;
    tree[blocks[index - 1].index].parent = blocks[parent - 1];
  }
  return true;
}

/// Numbers the blocks from 1 in depth-first preorder. The numbers are parked in `TreeNode::index`.
void Dominators::search() {
  found.assign(1, {});
  SmallVector<std::pair<Block, uint32_t>, 32> stack = {{fn->entry(), 0}};
  while (!stack.empty()) {
    auto [b, from] = stack.pop_back_val();
    if (tree[b.index].index)
      continue;
    uint32_t number = tree[b.index].index = found.size();
    found.push_back({b, from, number, from, number});
    for (Edge e : fn->outgoing(b))
      if (!tree[fn->target(e).index].index)
        stack.emplace_back(fn->target(e), number);
  }
}

/// The least semidominator on the search tree's path up from `from`, among the nodes that are numbered
/// `linkedFrom` or more. Compresses the path.
uint32_t Dominators::smallestSemi(uint32_t from, uint32_t linkedFrom) {
  for (uint32_t at = from; found[at].ancestor >= linkedFrom; at = found[at].ancestor)
    path.push_back(at);
  while (!path.empty()) {
    SearchNode &node = found[path.pop_back_val()];
    node.label = std::min(node.label, found[node.ancestor].label);
    node.ancestor = found[node.ancestor].ancestor;
  }
  return found[from].label;
}

void Dominators::findParents() {
  for (uint32_t number = found.size() - 1; number > 1; --number) {
    uint32_t semi = number;
    for (Edge e : fn->incoming(found[number].block))
      if (uint32_t from = tree[fn->source(e).index].index)
        semi = std::min(semi, smallestSemi(from, number + 1));
    found[number].semi = found[number].label = semi;
  }
  // From here on `ancestor` is a shortcut up the dominator tree, `label` levels long, which makes the climb
  // logarithmic (Myers, "An Applicative Random-Access Stack", 1983).
  found[1].ancestor = 1;
  found[1].label = 0;
  for (uint32_t number = 2; number < found.size(); ++number) {
    SearchNode &node = found[number];
    while (node.dominator > node.semi) {
      const SearchNode &passed = found[node.dominator];
      node.dominator = passed.ancestor > node.semi ? passed.ancestor : passed.dominator;
    }
    const SearchNode &parent = found[node.dominator], &beyond = found[parent.ancestor];
    bool joinsTwo = parent.label == beyond.label;
    node.ancestor = joinsTwo ? beyond.ancestor : node.dominator;
    node.label = joinsTwo ? 2 * parent.label + 1 : 1;
    tree[node.block.index].parent = parent.block;
  }
}

void Dominators::numberTree() {
  ArrayRef<Block> blocks = fn->blocks();
  for (Block b : llvm::reverse(blocks)) {
    TreeNode &node = tree[b.index];
    ++node.size;
    if (node.parent) {
      node.nextSibling = std::exchange(tree[node.parent.index].firstChild, b);
      tree[node.parent.index].size += node.size;
    }
  }
  order.resize(blocks.size());
  tree[fn->entry().index].index = 0;
  for (Block b : blocks) {
    order[preorderIndex(b)] = b;
    uint32_t next = preorderIndex(b) + 1;
    for (Block child = firstChild(b); child; child = nextSibling(child)) {
      tree[child.index].index = next;
      tree[child.index].depth = depth(b) + 1;
      next += tree[child.index].size;
    }
  }
}

bool Dominators::dominates(Edge e, Block b) const {
  Block target = fn->target(e);
  return target && dominates(target, b) && llvm::all_of(fn->incoming(target), [&](Edge other) {
           return other == e || dominates(target, fn->source(other));
         });
}

bool Dominators::isAvailableAt(Value v, Value at) const {
  Block home = fn->block(v), b = fn->block(at);
  if (!home)
    return true;
  if (fn->is(v, Op::Invoke))
    return dominates(fn->outgoing(home)[0], b);
  return home == b ? fn->comesBefore(v, at) : dominates(home, b);
}

bool Dominators::isAvailableOn(Value v, Edge e) const {
  Value terminator = fn->terminator(fn->source(e));
  if (v == terminator)
    return !fn->is(v, Op::Invoke) || fn->outgoingIndex(e) == 0;
  return (fn->block(v) == fn->source(e)) || isAvailableAt(v, terminator);
}

bool Dominators::isAvailableFor(Value v, Use use) const {
  if (fn->is(use.user, Op::Phi))
    return isAvailableOn(v, fn->incoming(fn->block(use.user))[use.index]);
  return isAvailableAt(v, use.user);
}

} // namespace hone
