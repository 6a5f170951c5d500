#include "transform/gvn/loads.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "ir/printer.h"
#include "transform/gvn/load_search.h"
#include "transform/gvn/report.h"
#include "transform/utils/edges.h"
#include "transform/utils/motion.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/MapVector.h"

namespace hone {

namespace {

/// Over how many blocks a load moves up at once, and how often it moves.
constexpr unsigned MaxBlocksPassed = 16, MaxMoves = 4;
/// How far into a block a twin is looked for.
constexpr unsigned MaxTwinDistance = 16;
/// How many instructions are copied to compute the address on an edge.
constexpr int MaxAddressCopies = 8;
/// How many uses are followed to find the accesses whose addresses are computed from a load.
constexpr int MaxAddressUses = 256;

/// What may happen between the start of a block and a load below it.
enum class Anticipation : uint8_t {
  Avoidable,  ///< A branch leads round the load.
  IfReturned, ///< Only a call that unwinds or never returns can keep the load from running.
  Certain,
};

class LoadEliminator {
public:
  LoadEliminator(Function &fn, Context &context, MemoryOracle &oracle, AliasAnalysis &aliases,
                 LoadOptions options)
      : fn(fn), context(context), aliases(aliases), options(options), tree(dominators(fn, context)),
        index(context.scratch<LoadIndex>()), search(fn, tree, aliases, oracle, index) {}

  void run();

private:
  Value eliminate(Value load);
  SmallVector<Value, 8> accessesAddressedBy(Value load) const;
  void remove(Value load, bool byPre, llvm::function_ref<void()> replace);
  void simplifyAll(SmallVectorImpl<Value> &pending);
  Value findTwin(Value load, Edge e);
  Value copyToEdge(Value load, Edge e, Value twin, Anticipation anticipated);
  Anticipation anticipation(Value load, Block merge);
  Value firstBarrier(Block b);
  bool canTranslate(Value v, Edge e, int &budget) const;
  Value existingOn(Edge e, Value v) const;
  Value translate(Value v, Edge e, Builder &builder);
  void reportKept(Value load);

  Function &fn;
  Context &context;
  AliasAnalysis &aliases;
  LoadOptions options;
  const Dominators &tree;
  LoadIndex &index;
  LoadSearch search;
  SideTable<Block, Value> barriers;
  /// Edges are split at the end, so that the analyses stay right. Until then, what belongs on a critical edge
  /// waits at the end of its source.
  llvm::SmallMapVector<Edge, SmallVector<Value, 4>, 2> waiting;
  SmallVector<Value, 16> perhapsDead;
};

void LoadEliminator::run() {
  index.build(fn, tree, aliases);
  for (Value load : index.loads())
    for (unsigned moves = 0; moves < MaxMoves && isPlainLoad(fn, load) && fn.isUsed(load); ++moves)
      load = eliminate(load);
  for (const auto &[edge, instructions] : waiting) {
    Value jump = fn.terminator(fn.splitEdge(edge));
    for (Value inst : instructions)
      if (fn.isInstruction(inst))
        fn.moveBefore(inst, jump);
  }
  for (Value v : perhapsDead)
    eraseIfDead(fn, v);
}

/// Returns a load that is worth another try.
Value LoadEliminator::eliminate(Value load) {
  Anticipation anticipated = Anticipation::Avoidable;
  bool isFound = search.run(load, [&](Edge e) {
    if (options.loadPre && !fn.has(Attr::Sanitized) && (options.loadInLoopPre || !aliases.mayRepeat(load)))
      anticipated = anticipation(load, fn.target(e));
    return anticipated != Anticipation::Avoidable;
  });
  Edge missing = isFound ? search.missingEdge() : Edge();
  Value twin = missing ? findTwin(load, missing) : Value();
  Value copy = missing ? copyToEdge(load, missing, twin, anticipated) : Value();
  if (!isFound || (missing && !copy)) {
    reportKept(load);
    return {};
  }
  bool waits = copy && !twin && !fn.is(fn.terminator(fn.source(missing)), Op::Jump);
  if (copy && !waits)
    index.add(copy);
  if (twin) {
    mergeInto(fn, copy, twin);
    remove(twin, /*byPre=*/true, [&] {
      fn.replaceAndErase(twin, copy);
      index.noteReplacement(twin, copy);
    });
    return load;
  }
  remove(load, /*byPre=*/static_cast<bool>(copy), [&] { search.replace(load, copy); });
  return copy && !waits && !fn.isBackEdge(missing) ? copy : Value();
}

/// Does the bookkeeping around `replace`, which erases the load.
void LoadEliminator::remove(Value load, bool byPre, llvm::function_ref<void()> replace) {
  context.count(byPre ? "gvn.loads-moved" : "gvn.loads-removed");
  if (byPre)
    context.remark(Remark::Kind::Passed, "gvn", "LoadPRE", fn, load, [] { return "load eliminated by PRE"; });
  else
    reportEliminated(fn, context, load);
  SmallVector<Value, 8> dependents = accessesAddressedBy(load);
  perhapsDead.push_back(fn.operand(load, 0));
  SmallVector<Value, 8> users;
  for (Use use : fn.uses(load))
    users.push_back(use.user);
  replace();
  simplifyAll(users);
  for (Value dependent : dependents)
    index.add(dependent);
}

/// Simplifies the users of a load that has gone, since later addresses may be computed from them.
void LoadEliminator::simplifyAll(SmallVectorImpl<Value> &pending) {
  while (!pending.empty()) {
    Value inst = pending.pop_back_val();
    if (!isPure(fn.op(inst)))
      continue;
    Value simpler = simplifyInstruction(fn, inst);
    if (!simpler)
      continue;
    for (Use use : fn.uses(inst))
      pending.push_back(use.user);
    reportEliminated(fn, context, inst);
    llvm::append_range(perhapsDead, fn.operands(inst));
    fn.replaceAndErase(inst, simpler);
    index.noteReplacement(inst, simpler);
  }
}

/// A load like the one that the edge lacks, at the start of the other side of the branch. One load before the
/// branch then serves both sides.
Value LoadEliminator::findTwin(Value load, Edge e) {
  Block source = fn.source(e);
  if (!fn.is(fn.terminator(source), Op::Branch) || !fn.access(load).isSimple())
    return {};
  Block other = fn.target(otherEdge(fn, e));
  Value pointer = existingOn(e, fn.operand(load, 0));
  if (!fn.onlyPredecessor(other) || !pointer)
    return {};
  Value inst = fn.first(other);
  for (unsigned steps = 0; steps < MaxTwinDistance && inst && inst != load; ++steps, inst = fn.next(inst)) {
    if (Effects does = effects(fn, inst); does.writes || !does.alwaysContinues())
      break;
    if (fn.is(inst, Op::Load) && fn.type(inst) == fn.type(load) && fn.access(inst).isSimple() &&
        index.contains(inst) && fn.operand(inst, 0) == pointer)
      return inst;
  }
  return {};
}

SmallVector<Value, 8> LoadEliminator::accessesAddressedBy(Value load) const {
  SmallVector<Value, 8> accesses, pending = {load};
  for (int budget = MaxAddressUses; !pending.empty();) {
    for (Use use : fn.uses(pending.pop_back_val())) {
      if (--budget < 0)
        return accesses;
      Op op = fn.op(use.user);
      if ((op == Op::Load || op == Op::Store) && use.index == 0 && index.contains(use.user))
        accesses.push_back(use.user);
      else if (op == Op::PtrAdd || op == Op::SExt || op == Op::ZExt ||
               (isBinary(op) && fn.isConstant(fn.operand(use.user, 1))))
        pending.push_back(use.user);
    }
  }
  return accesses;
}

/// The first instruction of the block after which the next may not run, or else its terminator.
Value LoadEliminator::firstBarrier(Block b) {
  Value &barrier = barriers[b];
  if (!barrier)
    for (barrier = fn.first(b); fn.next(barrier) && effects(fn, barrier).alwaysContinues();)
      barrier = fn.next(barrier);
  return barrier;
}

Anticipation LoadEliminator::anticipation(Value load, Block merge) {
  // The blocks from `merge` to the load must have no cycle among them, and no way out.
  SmallVector<Block, MaxBlocksPassed> region = {fn.block(load)};
  for (size_t next = 0; next < region.size(); ++next) {
    if (region[next] == merge)
      continue;
    for (Edge e : fn.incoming(region[next])) {
      if (fn.isBackEdge(e) || region.size() == MaxBlocksPassed)
        return Anticipation::Avoidable;
      if (!llvm::is_contained(region, fn.source(e)))
        region.push_back(fn.source(e));
    }
  }
  bool isCertain = fn.comesBefore(load, firstBarrier(fn.block(load)));
  for (Block b : llvm::drop_begin(region)) {
    for (Edge e : fn.outgoing(b))
      if (fn.isBackEdge(e) || !llvm::is_contained(region, fn.target(e)))
        return Anticipation::Avoidable;
    isCertain &= firstBarrier(b) == fn.terminator(b) && effects(fn, fn.terminator(b)).alwaysContinues();
  }
  return isCertain ? Anticipation::Certain : Anticipation::IfReturned;
}

bool LoadEliminator::canTranslate(Value v, Edge e, int &budget) const {
  if (existingOn(e, v))
    return true;
  --budget;
  return budget >= 0 && isPure(fn.op(v)) && !fn.is(v, Op::Freeze) && canSpeculate(fn, v) &&
         llvm::all_of(fn.operands(v), [&](Value operand) { return canTranslate(operand, e, budget); });
}

/// What `v` is going to be if control takes the edge, unless that has yet to be computed.
Value LoadEliminator::existingOn(Edge e, Value v) const {
  if (!fn.block(v) || !tree.dominates(fn.target(e), fn.block(v)))
    return v;
  return fn.is(v, Op::Phi) && fn.block(v) == fn.target(e) ? fn.incomingValue(v, e) : Value();
}

/// As `existingOn`, but computes it if need be.
Value LoadEliminator::translate(Value v, Edge e, Builder &builder) {
  if (Value existing = existingOn(e, v))
    return existing;
  SmallVector<Value, 3> operands(fn.operands(v));
  for (Value &operand : operands)
    operand = translate(operand, e, builder);
  return builder.build(fn.operation(v), operands);
}

/// Makes a load on the edge that reads what `load` would, if that is safe and allowed.
Value LoadEliminator::copyToEdge(Value load, Edge e, Value twin, Anticipation anticipated) {
  Value pointer = fn.operand(load, 0), terminator = fn.terminator(fn.source(e));
  bool isCritical = !twin && !fn.is(terminator, Op::Jump);
  if (isCritical && (!fn.canSplit(e) || (fn.isBackEdge(e) && !options.splitBackedge)))
    return {};

  int budget = MaxAddressCopies;
  if (!canTranslate(pointer, e, budget))
    return {};
  if (anticipated != Anticipation::Certain) {
    Value base = stripConstantOffsets(fn, pointer).base;
    Value existing = existingOn(e, base) == base ? pointer : existingOn(e, pointer);
    if (!existing || !isDereferenceable(fn, existing, fn.types().size(fn.type(load)), fn.access(load).align))
      return {};
  }

  Value last = fn.previous(terminator);
  Builder builder(fn, terminator);
  builder.loc = fn.loc(load).withoutLine();
  Value copy = builder.build(fn.operation(load), translate(pointer, e, builder));
  fn.setName(copy, fn.name(load));
  fn.setNotes(copy, fn.notesId(load));
  // The scopes may be declared between here and the load.
  if (fn.count(Op::ScopeDecl) == 0)
    fn.setScopes(copy, fn.scopesId(load));
  // Other loads may come to use its value.
  weakenToMatch(fn, copy, {});
  if (anticipated != Anticipation::Certain)
    dropPlaceBoundFacts(fn, copy);
  if (isCritical)
    for (Value inst = last ? fn.next(last) : fn.first(fn.source(e)); inst != terminator; inst = fn.next(inst))
      waiting[e].push_back(inst);
  return copy;
}

void LoadEliminator::reportKept(Value load) {
  Value obstacle = search.obstacle();
  if (!obstacle)
    return;
  context.remark(Remark::Kind::Missed, "gvn", "LoadClobbered", fn, load, [&] {
    std::string text = "load of type " + toString(fn.types(), fn.type(load)) +
                       " not eliminated because it is clobbered by " + spelling(fn.op(obstacle)).str();
    if (GlobalId callee = isCall(fn.op(obstacle)) ? fn.directCallee(obstacle) : GlobalId())
      text += " to " + fn.module().globals[callee].name.str();
    return text;
  });
}

} // namespace

void eliminateLoads(Function &fn, Context &context, MemoryOracle &oracle, AliasAnalysis &aliases,
                    LoadOptions options) {
  if (fn.count(Op::Load) != 0)
    LoadEliminator(fn, context, oracle, aliases, options).run();
}

} // namespace hone
