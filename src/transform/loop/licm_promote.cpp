// Keeps a location with an invariant address in a register for the length of the loop (Lu and Cooper,
// "Register Promotion in C Programs", 1997): it is loaded in the preheader, and stored in the exits.
//
// A store is invented only for memory that the thread owns. Elsewhere, an exit that may be reached both with
// and without a store tests a flag, which the stores set. That write-back happens only after an access has
// shown its type tag to be true. Where the stores must stay, the loads still go.
#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/loop/licm_summary.h"
#include "transform/utils/ssa_repair.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace hone {

namespace {

/// For each loop: the locations that may take a register, and the exits that may get a copy of each store.
constexpr unsigned MaxLocations = 32, MaxExits = 32;
/// Beyond so many type tags for one location, "no tag" stands for the rest.
constexpr unsigned MaxTags = 3;
/// A flag costs a branch in each exit.
constexpr unsigned MaxFlaggedExits = 4;

/// How many uses and edges are looked at to show that a stack slot is alive.
constexpr int LifetimeBudget = 512;

/// Whether the slot is certain to be alive at the end of `b`. If it is not, its memory may serve another.
bool isAliveAfter(const Function &fn, Value alloca, Block b) {
  int budget = LifetimeBudget - static_cast<int>(fn.useCount(alloca));
  if (budget < 0)
    return false;
  llvm::SmallDenseMap<Block, Value, 8> lastMarkers;
  for (Use use : fn.uses(alloca))
    if (isLifetimeMarker(fn.op(use.user)))
      if (Value &last = lastMarkers[fn.block(use.user)]; !last || fn.comesBefore(last, use.user))
        last = use.user;
  if (lastMarkers.empty())
    return true;
  llvm::SmallSetVector<Block, 16> above;
  above.insert(b);
  for (size_t next = 0; next < above.size(); ++next) {
    Block at = above[next];
    Value marker = lastMarkers.lookup(at);
    if (fn.is(marker, Op::LifetimeStart))
      continue;
    budget -= static_cast<int>(fn.incoming(at).size());
    if (marker || at == fn.entry() || budget < 0)
      return false;
    for (Edge e : fn.incoming(at))
      above.insert(fn.source(e));
  }
  return true;
}

/// The loads and stores of one address.
class Promoter {
public:
  Promoter(LoopSummary &summary, Value address, SmallVectorImpl<Value> &group, ArrayRef<Block> exits,
           bool allowSpeculation)
      : summary(summary), allowSpeculation(allowSpeculation), fn(summary.fn), forest(summary.forest),
        address(address), group(group), exits(exits), type(accessedType(fn, group[0])),
        location(locationOf(fn, group[0])), access(fn.access(group[0])) {}

  bool run() {
    if (!mergeAccesses())
      return false;
    isAccessed = llvm::any_of(group, [&](Value inst) { return summary.isCertain(inst); });
    bool canLoad =
        isAccessed || (allowSpeculation && summary.canLoadEarly(address, location.size, access.align));
    if (hasLoads && !canLoad)
      return false;
    storesAnyway = canLoad && isOwnedByThread();
    if (storesAnyway && !isAccessed) {
      access.tbaa = {};
      tags = {TbaaTag()};
      location.scopes = {};
    }
    footprint = summary.aliases().footprint(location);
    if (summary.anyWriter([&](Value other) { return interferes(other, &AliasAnalysis::mayWrite); }))
      return false;
    sinksStores = canDelayStores();
    if (!sinksStores && !hasLoads)
      return false;
    if (sinksStores)
      summary.report("licm.promoted", "PromoteLoopAccessesToScalar", "moved out of the loop, with its loads",
                     someStore);
    else
      summary.report("licm.loads-promoted", "PromoteLoopLoadsToScalar", "forwarded to the loop's loads",
                     someStore);
    rewrite();
    return true;
  }

private:
  bool isInGroup(Value inst) const {
    return (fn.is(inst, Op::Load) || fn.is(inst, Op::Store)) && fn.operand(inst, 0) == address;
  }

  /// Whether `inst` is none of the group, and may do to one of the group's accesses what `query` asks.
  bool interferes(Value inst, bool (AliasAnalysis::*query)(Value, const Footprint &, Repetition)) {
    return !isInGroup(inst) && llvm::any_of(tags, [&](TbaaTag tag) {
      footprint.tbaa = tag;
      return (summary.aliases().*query)(inst, footprint, summary.repetition());
    });
  }

  /// Finds what the accesses have in common. Returns false if they cannot share a register.
  bool mergeAccesses() {
    location.isInvariant = false;
    for (Value inst : group) {
      Access own = fn.access(inst);
      if (accessedType(fn, inst) != type || own.isVolatile || own.ordering != access.ordering ||
          own.syncScope != access.syncScope)
        return false;
      access.align = std::min(access.align, own.align);
      if (own.tbaa != access.tbaa)
        access.tbaa = {};
      if (tags.size() <= MaxTags && !llvm::is_contained(tags, own.tbaa))
        tags.push_back(tags.size() < MaxTags ? own.tbaa : TbaaTag());
      if (fn.scopesId(inst) != location.scopes)
        location.scopes = {};
      if (fn.is(inst, Op::Load))
        hasLoads = true;
      else
        someStore = inst;
    }
    return !llvm::isStrongerThanUnordered(access.atomicOrdering()) && !type.isOpaque();
  }

  /// Whether the location is certain to be writable, and out of the reach of other threads during the loop.
  bool isOwnedByThread() {
    Value object = underlyingObject(fn, address);
    if (fn.is(object, Op::Argument)) {
      ValueFacts facts = factsOf(fn, object);
      bool isWritable = facts.has(Fact::Writable) && isDereferenceable(fn, address, location.size, Align());
      // What a function promises not to read, it reads as poison.
      bool isReadable =
          isRefSet(facts.access & fn.global().attributes.memory.getModRef(llvm::IRMemLocation::ArgMem));
      if (!isReadable || (!facts.has(Fact::ByVal) && !(facts.has(Fact::NoAlias) && isWritable)))
        return false;
    } else if (isCall(fn.op(object))) {
      // Only an access shows that it has not been freed.
      if (!isAccessed || !callAttrs(fn, object).has(Attr::Allocates) ||
          !summary.aliases().isLocalObject(object))
        return false;
    } else if (!fn.is(object, Op::Alloca) || !isAliveAfter(fn, object, forest.preheader(summary.loop))) {
      return false;
    }
    return !summary.aliases().escapes().escapesBefore(object, fn.terminator(forest.header(summary.loop)));
  }

  /// Whether nobody can look at the location before the loop reaches an exit.
  bool canDelayStores() {
    if (exits.empty() || exits.size() > MaxExits)
      return false;
    AliasAnalysis &aliases = summary.aliases();
    Value object = underlyingObject(fn, address);
    if (summary.accesses().mayLeaveUnseen && aliases.isVisibleToCaller(object, /*unwinding=*/true))
      return false;
    // A fence in a callee orders the stores before it even to an object that is published only later.
    if (summary.accesses().maySynchronize && !aliases.isThreadPrivate(object))
      return false;
    auto reads = [&](Value other) { return interferes(other, &AliasAnalysis::mayRead); };
    if (summary.anyWriter(reads) || summary.anyReader(reads))
      return false;
    findLastBlocks();
    // A write of another type may reuse the memory, and the exits must not undo that.
    auto mayWriteLast = [&](Value other) {
      return !isInGroup(other) && mayLeaveUnstored(other) &&
             aliases.mayWrite(other, forReordering(footprint), summary.repetition());
    };
    return !summary.anyWriter(mayWriteLast) && findExitFlags();
  }

  /// Finds the blocks from whose end control can get to an exit without one of the group's stores.
  void findLastBlocks() {
    for (Value inst : group)
      if (fn.is(inst, Op::Store))
        if (Value &last = lastStores[fn.block(inst)]; !last || fn.comesBefore(last, inst))
          last = inst;
    for (SmallVector<Block, 16> pending(exits); !pending.empty();)
      for (Edge e : fn.incoming(pending.pop_back_val()))
        if (Block b = fn.source(e);
            forest.contains(summary.loop, b) && lastBlocks.insert(b).second && !lastStores.contains(b))
          pending.push_back(b);
  }

  /// Whether control can get from just before `inst` to an exit without one of the group's stores.
  bool mayLeaveUnstored(Value inst) const {
    Value last = lastStores.lookup(fn.block(inst));
    return lastBlocks.contains(fn.block(inst)) && (!last || fn.comesBefore(last, inst));
  }

  /// Finds for each exit whether to store there: a constant, or else a phi that says whether a store has run.
  bool findExitFlags() {
    if (anyStore([&](Value store) { return summary.isCertain(store); }) ||
        !mayLeaveUnstored(fn.first(forest.header(summary.loop)))) {
      storesAnyway = false;
    } else if (!storesAnyway) {
      if (isWorthAFlag())
        computeFlags();
      return !flags.empty();
    }
    flags.assign(exits.size(), fn.constBool(true));
    return true;
  }

  bool anyStore(llvm::function_ref<bool(Value)> test) const {
    return llvm::any_of(group, [&](Value inst) { return fn.is(inst, Op::Store) && test(inst); });
  }

  /// A store that is rare, and that no load waits for, is cheaper than two registers.
  bool isWorthAFlag() const {
    if (!allowSpeculation || fn.has(Attr::OptSize) || exits.size() > MaxFlaggedExits || !summary.isSmall())
      return false;
    return hasLoads || anyStore([&](Value store) {
             return summary.round.currentTree().dominates(fn.block(store), forest.latch(summary.loop));
           });
  }

  void computeFlags() {
    SsaRepair stored(fn, Type::boolean());
    stored.define(forest.preheader(summary.loop), fn.constBool(false));
    for (Value inst : group)
      if (fn.is(inst, Op::Store))
        stored.define(fn.block(inst), fn.constBool(true));
    for (Block exit : exits)
      flags.push_back(stored.atStart(exit));
  }

  void attachScopes(Value inst) {
    fn.setScopes(inst, location.scopes);
    summary.dropInnerScopes(inst);
  }

  /// Without loads, what was there before reaches no store.
  Value initialValue() {
    if (!hasLoads && !storesAnyway)
      return fn.poison(type);
    Access first = access;
    if (!isAccessed)
      first.tbaa = {};
    Value load = fn.insert(Operation::accessing(Op::Load, type, first), {address}, summary.preheaderEnd(),
                           fn.loc(group[0]).withoutLine());
    if (isAccessed)
      attachScopes(load);
    return load;
  }

  void rewrite() {
    llvm::sort(group, [&](Value a, Value b) {
      Block first = fn.block(a), second = fn.block(b);
      return first == second ? fn.comesBefore(a, b) : forest.position(first) < forest.position(second);
    });
    SsaRepair contents(fn, type);
    contents.define(forest.preheader(summary.loop), initialValue());
    for (Value inst : group)
      if (fn.is(inst, Op::Store))
        contents.define(fn.block(inst), fn.operand(inst, 1));

    SmallVector<std::pair<Value, Value>, 8> loaded;
    Value lastStore;
    for (Value inst : group) {
      if (fn.is(inst, Op::Store))
        lastStore = inst;
      else
        loaded.emplace_back(inst, fn.block(lastStore) == fn.block(inst) ? fn.operand(lastStore, 1)
                                                                        : contents.atStart(fn.block(inst)));
    }
    if (sinksStores)
      writeBack(contents);
    // A load's value may be an earlier load, which must outlive it.
    for (auto [load, value] : llvm::reverse(loaded))
      fn.replaceAndErase(load, value);
    for (Value phi : contents.newPhis())
      if (Value only = simplifyPhi(fn, phi))
        fn.replaceAndErase(phi, only);
  }

  void writeBack(SsaRepair &contents) {
    SmallVector<Value, 4> values;
    for (auto [exit, flag] : llvm::zip_equal(exits, flags))
      values.push_back(fn.isZero(flag) ? Value() : contents.atStart(exit));
    for (auto [exit, flag, value] : llvm::zip_equal(exits, flags, values)) {
      if (!value)
        continue;
      Value before = fn.isOne(flag) ? fn.insertionPoint(exit) : addGuardedBlock(exit, flag);
      attachScopes(fn.insert(Operation::accessing(Op::Store, {}, access), {address, value}, before,
                             fn.loc(someStore).withoutLine()));
    }
    for (Value inst : group)
      if (fn.is(inst, Op::Store))
        fn.erase(inst);
  }

  /// Makes `exit` start with `if (flag) {}`, and returns the jump of the new block.
  Value addGuardedBlock(Block exit, Value flag) {
    Block rest = fn.splitBefore(fn.insertionPoint(exit)), guarded = fn.addBlock();
    fn.setJump(guarded, rest);
    fn.setBranch(exit, flag, guarded, rest);
    summary.round.context.count("licm.flagged-stores");
    return fn.terminator(guarded);
  }

  LoopSummary &summary;
  bool allowSpeculation;
  Function &fn;
  const Loops &forest;
  Value address;
  SmallVectorImpl<Value> &group;
  ArrayRef<Block> exits;
  Type type;
  Location location;
  Footprint footprint;
  SmallVector<TbaaTag, 2> tags; ///< Those of the accesses.
  Access access;
  SmallVector<Value, 4> flags; ///< One for each exit.
  llvm::SmallDenseMap<Block, Value, 4> lastStores;
  llvm::SmallDenseSet<Block, 16> lastBlocks;
  Value someStore;
  bool hasLoads = false, sinksStores = false;
  bool storesAnyway = false; ///< The exits may store although the loop did not.
  bool isAccessed = false;   ///< One of the accesses is certain to run.
};

} // namespace

void promoteLocations(LoopSummary &summary, bool allowSpeculation) {
  Function &fn = summary.fn;
  if (summary.promotionCandidates.empty())
    return;
  llvm::SmallMapVector<Value, SmallVector<Value, 4>, 4> groups;
  for (Value inst : summary.accesses().writers)
    if (fn.is(inst, Op::Store) && !summary.isInvariant(inst) &&
        summary.promotionCandidates.contains(fn.operand(inst, 0)))
      groups[fn.operand(inst, 0)].push_back(inst);
  if (groups.empty())
    return;
  // An ordered load is listed among the writers.
  for (Value inst : llvm::concat<const Value>(summary.accesses().writers, summary.accesses().readers))
    if (fn.is(inst, Op::Load) && !summary.isInvariant(inst))
      if (auto *found = groups.find(fn.operand(inst, 0)); found != groups.end())
        found->second.push_back(inst);
  SmallVector<Block, 4> exits = summary.forest.exitBlocks(summary.loop);
  unsigned promoted = 0;
  for (auto &[address, group] : groups)
    if (promoted < MaxLocations && Promoter(summary, address, group, exits, allowSpeculation).run())
      ++promoted;
}

} // namespace hone
