#include "transform/gvn/load_search.h"

namespace hone {

namespace {

/// How many edges and merges the search for one load looks at.
constexpr int SearchBudget = 100;
/// How many selects deep an address is taken apart.
constexpr unsigned MaxChoices = 2;
/// How many writes in a row are shown to be harmless.
constexpr unsigned MaxHarmlessWrites = 4;
/// How many of a block's phis are compared with a new one.
constexpr unsigned MaxPhisCompared = 32;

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
  return pastHarmlessWrites(place.before ? oracle.clobberBefore(place.before, read.location)
                                         : oracle.clobberAtEnd(place.block, read.location));
}

MemoryState LoadSearch::pastHarmlessWrites(MemoryState state) {
  for (unsigned passed = 0; passed < MaxHarmlessWrites && isHarmless(state.instruction()); ++passed)
    state = oracle.clobberBefore(state.instruction(), read.location);
  return state;
}

/// Whether a load after `write` may take the value from before it, although alias analysis cannot say so.
bool LoadSearch::isHarmless(Value write) {
  // A load may move up past a release, though not down.
  if (fn.is(write, Op::Fence))
    return fn.access(write).atomicOrdering() == llvm::AtomicOrdering::Release;
  // An aligned copy of the location goes either somewhere else or onto itself.
  if (!fn.is(write, Op::Store) || !fn.access(write).isSimple() || read.isAtomic)
    return false;
  Value copied = fn.operand(write, 1);
  return fn.is(copied, Op::Load) && fn.type(copied) == read.type && index.contains(copied) &&
         std::min(read.align, fn.access(write).align).value() >= read.location.size &&
         aliases.address(fn.operand(copied, 0)) == read.location.address &&
         index.isAfter(copied, oracle.clobberBefore(write, read.location));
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

LoadSearch::Home LoadSearch::homeOf(const LinearAddress &address) const {
  Home home = {fn.entry(), false};
  for (Value part : address.parts())
    if (Block b = fn.block(part); b && tree.dominates(home.block, b))
      home = {b, (home.hasOnlyPhis || b != home.block) && fn.is(part, Op::Phi)};
  return home;
}

LoadSearch::NodeId LoadSearch::mergeAt(Block b) {
  NodeId known = nodeAt.get(b);
  return known && known.index <= nodes.size() && node(known).merge == b ? known : NodeId();
}

/// Whether the search for the current address is bound to fail. Asks nothing of the oracle.
bool LoadSearch::isHopeless() {
  const LinearAddress &address = read.location.address;
  bool mayBeFresh =
      fn.is(address.base, Op::Alloca) || (isCall(fn.op(address.base)) && aliases.isLocalObject(address.base));
  bool mayBeConstant = fn.module().globals[address.global].isConstant || fn.isUndefOrPoison(address.base);
  if (mayBeFresh || mayBeConstant ||
      index.isAccessedBefore(address, aliases.mayRepeat(sought) ? Value() : sought) ||
      llvm::any_of(address.parts(), [&](Value part) { return fn.is(part, Op::Select); }))
    return false;
  Home home = homeOf(address);
  NodeId known = mergeAt(home.block);
  return !home.hasOnlyPhis || (known && node(known).address != address);
}

/// Climbs from `below` to the first merge at which the paths may differ in what they know of the location.
LoadSearch::NodeId LoadSearch::findMerge(Block below, MemoryState state) {
  const LinearAddress &address = read.location.address;
  auto [home, canTranslate] = homeOf(address);
  for (Block merge = nearestMerge.get(below); merge && --budget >= 0;
       merge = nearestMerge.get(tree.parent(merge))) {
    if (index.isAfterStart(state, merge) || (merge == home ? !canTranslate : tree.dominates(merge, home)))
      break;
    if (merge != home && merge != state.merge() && !index.mayBeLoadedOnWayTo(address, merge))
      continue;
    if (NodeId known = mergeAt(merge))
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

std::optional<LinearAddress> LoadSearch::translate(const LinearAddress &address, Edge e) const {
  return address.substitute(
      fn, [&](Value part) { return fn.block(part) == fn.target(e) ? fn.incomingValue(part, e) : part; });
}

LoadSearch::NodeId LoadSearch::findOnEdge(NodeId merge, Edge e) {
  std::optional<LinearAddress> address = translate(node(merge).address, e);
  if (!address || --budget < 0)
    return {};
  read.location.address = *address;
  if (*address != node(merge).address && isHopeless())
    return {};
  // A scope may be declared anew on the way round a loop.
  if (fn.isBackEdge(e) && fn.count(Op::ScopeDecl) != 0)
    read.location.scopes = {};
  Place end = {fn.source(e)};
  MemoryState state = node(merge).state;
  if (state.merge() == fn.target(e) || *address != node(merge).address)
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

/// All accesses through one pointer that have `!invariant.group` carry the same value.
LoadSearch::NodeId LoadSearch::findInInvariantGroup(Value load) {
  for (Use use : fn.uses(fn.operand(load, 0))) {
    if (--budget < 0)
      break;
    Value other = use.user;
    if (use.index == 0 && other != load && fn.notes(other).invariantGroup && index.contains(other) &&
        tree.isAvailableAt(other, load))
      if (Forwarding forwarding = forwardFrom(fn, aliases, read, other))
        return addNode({.forwarding = std::move(forwarding)}, 0);
  }
  return {};
}

bool LoadSearch::run(Value load, llvm::function_ref<bool(Edge)> mayBeMissing) {
  nodes.clear();
  operands.clear();
  missing = {};
  lastObstacle = {};
  budget = SearchBudget;
  sought = load;
  read = readOf(fn, aliases, load);
  root = fn.notes(load).invariantGroup ? findInInvariantGroup(load) : NodeId();
  if (root || isHopeless())
    return static_cast<bool>(root);
  Place place = {fn.block(load), load};
  MemoryState state = pastHarmlessWrites(oracle.clobber(load));
  root = findDirectly(place, state, 0);
  if (root)
    return true;
  root = findMerge(place.block, state);
  if (!root)
    return false;
  for (Edge e : fn.incoming(node(root).merge))
    if (!findAllOnEdge(e) && (std::exchange(missing, e) || !mayBeMissing(e)))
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
  removeNeedlessPhis();
  return index.current(result);
}

/// The one value that a new phi merges, or another phi that merges the same; or none.
Value LoadSearch::equivalentOf(Value phi) const {
  auto others = llvm::make_filter_range(fn.operands(phi), [&](Value operand) { return operand != phi; });
  if (llvm::all_equal(others))
    return *others.begin();
  unsigned compared = 0;
  for (Value other : fn.phis(fn.block(phi))) {
    auto agree = [&](Value ours, Value theirs) { return ours == theirs || (ours == phi && theirs == other); };
    if (other != phi && fn.flags(other).empty() &&
        std::ranges::equal(fn.operands(phi), fn.operands(other), agree))
      return other;
    if (++compared == MaxPhisCompared)
      break;
  }
  return {};
}

void LoadSearch::removeNeedlessPhis() {
  for (bool changed = true; std::exchange(changed, false);) {
    for (Node &found : llvm::reverse(nodes)) {
      if (Value equivalent = found.phi ? equivalentOf(found.phi) : Value()) {
        fn.replaceAndErase(found.phi, equivalent);
        index.noteReplacement(std::exchange(found.phi, {}), equivalent);
        changed = true;
      }
    }
  }
}

} // namespace hone
