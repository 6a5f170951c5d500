#include "transform/gvn/load_search.h"

namespace hone {

namespace {

/// How many edges and merges the search for one load looks at.
constexpr int SearchBudget = 100;
/// How many selects deep an address is taken apart.
constexpr unsigned MaxChoices = 2;

} // namespace

LoadSearch::LoadSearch(Function &fn, const Dominators &tree, AliasAnalysis &aliases, MemoryOracle &oracle,
                       LoadIndex &index)
    : fn(fn), tree(tree), aliases(aliases), oracle(oracle), index(index) {
  if (tree.preorder().size() == 1)
    return;
  nearestMerge.reset(fn.blockLimit());
  for (Block b : tree.preorder())
    nearestMerge[b] = fn.incoming(b).size() > 1 ? b : nearestMerge.get(tree.parent(b));
}

LoadSearch::NodeId LoadSearch::addNode(Node node, size_t operandCount) {
  node.firstOperand = operands.size();
  operands.append(operandCount, {});
  nodes.push_back(std::move(node));
  return NodeId(nodes.size());
}

MemoryState LoadSearch::stateAt(Place place) {
  return place.before ? oracle.clobberBefore(place.before, read.location)
                      : oracle.clobberAtEnd(place.block, read.location);
}

/// Finds a value that needs no phi.
LoadSearch::NodeId LoadSearch::findDirectly(Place place, MemoryState state, unsigned choices) {
  Forwarding forwarding = forwardFrom(fn, aliases, read, state, oracle);
  if (!forwarding.existing(fn, read.type))
    if (Forwarding loaded = index.find(read, place, state); !forwarding || loaded.existing(fn, read.type))
      forwarding = std::move(loaded);
  if (forwarding)
    return addNode({.forwarding = std::move(forwarding)}, 0);
  if (choices < MaxChoices && fn.count(Op::Select) != 0)
    for (Value part : read.location.address.parts())
      if (fn.is(part, Op::Select))
        return findChoice(place, part, choices + 1);
  return {};
}

LoadSearch::NodeId LoadSearch::findChoice(Place place, Value select, unsigned choices) {
  LinearAddress selected = read.location.address;
  std::array<NodeId, 2> arms;
  for (unsigned arm = 0; arm < 2 && (arm == 0 || arms[0]); ++arm) {
    auto chosen = selected.substitute(
        fn, [&](Value part) { return part == select ? fn.operand(select, 1 + arm) : part; });
    if (!chosen)
      break;
    read.location.address = *chosen;
    arms[arm] = findDirectly(place, stateAt(place), choices);
  }
  read.location.address = selected;
  if (!arms[1])
    return {};
  NodeId choice = addNode({.condition = fn.operand(select, 0)}, 0);
  llvm::append_range(operands, arms);
  return choice;
}

/// Climbs from `below` to the first merge at which the paths may differ in what they know of the location.
LoadSearch::NodeId LoadSearch::findMerge(Block below, MemoryState state) {
  const LinearAddress &address = read.location.address;
  // The deepest block that defines a part of the address, and whether only its phis do.
  Block home = fn.entry();
  bool canTranslate = true;
  for (Value part : address.parts()) {
    Block b = fn.block(part);
    if (b && tree.dominates(home, b)) {
      canTranslate = (canTranslate || b != home) && fn.is(part, Op::Phi);
      home = b;
    }
  }
  for (Block merge = nearestMerge.get(below); merge && --budget >= 0;
       merge = nearestMerge.get(tree.parent(merge))) {
    if (index.isAfterStart(state, merge) || (merge == home ? !canTranslate : tree.dominates(merge, home)))
      break;
    if (merge != home && merge != state.merge() && !index.mayBeLoadedOnWayTo(address, merge))
      continue;
    if (NodeId known = nodeAt.get(merge); known && known.index <= nodes.size() && node(known).merge == merge)
      return node(known).address == address ? known : NodeId();
    if (fn.incoming(merge).size() > static_cast<size_t>(budget))
      break;
    return nodeAt[merge] =
               addNode({.merge = merge, .address = address, .state = state}, fn.incoming(merge).size());
  }
  if (state.instruction())
    lastObstacle = state.instruction();
  return {};
}

LoadSearch::NodeId LoadSearch::findOnEdge(NodeId merge, Edge e) {
  Block b = fn.target(e);
  bool isTranslated = false;
  std::optional<LinearAddress> address = node(merge).address.substitute(fn, [&](Value part) {
    isTranslated |= fn.block(part) == b;
    return fn.block(part) == b ? fn.incomingValue(part, e) : part;
  });
  if (!address || --budget < 0)
    return {};
  read.location.address = *address;
  // A scope may be declared anew on the way round a loop.
  if (fn.isBackEdge(e) && fn.count(Op::ScopeDecl) != 0)
    read.location.scopes = {};
  Place end = {fn.source(e)};
  MemoryState state = node(merge).state;
  if (isTranslated || state.merge() == b)
    state = stateAt(end);
  NodeId direct = findDirectly(end, state, 0);
  return direct ? direct : findMerge(end.block, state);
}

/// Completes the graph behind one edge of the root, or leaves it as it was.
bool LoadSearch::findAllOnEdge(Edge e) {
  size_t nodeCount = nodes.size(), operandCount = operands.size();
  auto fill = [&](NodeId merge, Edge in) {
    NodeId found = findOnEdge(merge, in);
    operands[node(merge).firstOperand + fn.incomingIndex(in)] = found;
    return static_cast<bool>(found);
  };
  bool isComplete = fill(root, e);
  for (size_t next = nodeCount; isComplete && next < nodes.size(); ++next)
    if (Block b = nodes[next].merge)
      isComplete = llvm::all_of(fn.incoming(b), [&](Edge in) { return fill(NodeId(next + 1), in); });
  if (!isComplete) {
    nodes.truncate(nodeCount);
    operands.truncate(operandCount);
  }
  return isComplete;
}

bool LoadSearch::run(Value load) {
  nodes.clear();
  operands.clear();
  missing = {};
  lastObstacle = {};
  budget = SearchBudget;
  read = readOf(fn, aliases, load);
  Place place = {fn.block(load), load};
  MemoryState state = stateAt(place);
  if ((root = findDirectly(place, state, 0)))
    return true;
  if (!(root = findMerge(place.block, state)))
    return false;
  for (Edge e : fn.incoming(node(root).merge))
    if (!findAllOnEdge(e) && std::exchange(missing, e))
      return false;
  return true;
}

Value LoadSearch::build(NodeId id, Builder &builder, Value replaced) {
  const Node &found = node(id);
  if (found.merge)
    return found.phi;
  if (!found.condition)
    return found.forwarding.build(builder, read.type, replaced);
  Value ifTrue = build(operands[found.firstOperand], builder, {});
  return builder.select(found.condition, ifTrue, build(operands[found.firstOperand + 1], builder, {}));
}

Value LoadSearch::replace(Value load, Value onMissingEdge) {
  for (Node &found : nodes)
    if (found.merge)
      found.phi = fn.addPhi(found.merge, read.type);
  for (const Node &found : nodes) {
    for (Edge e : fn.incoming(found.merge)) {
      Builder atEnd(fn, fn.terminator(fn.source(e)));
      NodeId operand = operands[found.firstOperand + fn.incomingIndex(e)];
      fn.setIncomingValue(found.phi, e, e == missing ? onMissingEdge : build(operand, atEnd, {}));
    }
  }
  Builder builder(fn, load);
  Value result = build(root, builder, load);
  if (node(root).merge)
    fn.setName(result, fn.name(load));
  fn.replaceAndErase(load, result);
  index.noteReplacement(load, result);
  removeTrivialPhis();
  return index.current(result);
}

void LoadSearch::removeTrivialPhis() {
  auto onlyOperand = [&](Value phi) {
    Value only;
    for (Value operand : fn.operands(phi))
      if (operand != phi && operand != only && std::exchange(only, operand))
        return Value();
    return only;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Node &found : llvm::reverse(nodes)) {
      if (Value only = found.phi ? onlyOperand(found.phi) : Value()) {
        fn.replaceAndErase(found.phi, only);
        index.noteReplacement(std::exchange(found.phi, {}), only);
        changed = true;
      }
    }
  }
}

} // namespace hone
