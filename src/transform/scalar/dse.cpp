#include "transform/scalar/dse.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "target/library.h"
#include "transform/gvn/forward.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// How many accesses and edges the search from one write looks at.
constexpr int SearchBudget = 120;
/// Memsets and copies are shortened in steps of this many bytes, which keeps their pieces wide and aligned.
constexpr uint64_t ShorteningStep = 16;

/// A set of the parts of a write. A part is a byte, or several if the write has more than 64.
using Parts = uint64_t;

class Partition {
public:
  Partition() = default;
  /// A write of unknown size is a single part.
  explicit Partition(const Location &written)
      : size(written.size <= INT32_MAX ? written.size : 0), each(llvm::divideCeil(size, 64)) {}

  Parts all() const { return size == 0 ? 1 : span(0, llvm::divideCeil(size, each)); }
  /// The parts that `bytes` bytes at `start` overlap, and those that they cover.
  Parts touchedBy(int64_t start, uint64_t bytes) const {
    if (size == 0 || bytes > INT32_MAX)
      return all();
    return span(clamp(start) / each, llvm::divideCeil(clamp(start + bytes), each));
  }
  Parts coveredBy(int64_t start, uint64_t bytes) const {
    if (size == 0 || bytes > INT32_MAX)
      return 0;
    uint64_t end = clamp(start + bytes);
    return all() & span(llvm::divideCeil(clamp(start), each), end == size ? 64 : end / each);
  }
  /// The first byte of the parts, and the one after the last.
  std::pair<uint64_t, uint64_t> hull(Parts parts) const {
    return {std::countr_zero(parts) * each, std::min(size, std::bit_width(parts) * each)};
  }

private:
  uint64_t clamp(int64_t offset) const { return std::clamp<int64_t>(offset, 0, size); }
  static Parts span(uint64_t first, uint64_t end) {
    return llvm::maskTrailingOnes<Parts>(end) & llvm::maskTrailingZeros<Parts>(first);
  }

  uint64_t size = 0, each = 0;
};

/// Where a search is, and what it carries there.
struct Path {
  Value at;
  Parts inMemory = 0;
  Repetition repetition;
};

struct Tables {
  /// An instruction that touches memory, may unwind, or ends its block.
  struct Event {
    Value next;
    Effects does;
  };
  struct Visit {
    Value write; ///< The search that the rest is about.
    Parts inMemory = 0;
    Repetition repetition;
  };
  /// The offsets that some writes from one base span.
  struct Hull {
    int64_t first = INT64_MAX, end = INT64_MIN;
  };
  SmallVector<Hull, 0> laterWrites; ///< By hashed address, so that bases may share one.
  SideTable<Value, bool> freed;
  SideTable<Value, Event> events;
  SideTable<Block, Value> firstEvents;
  SideTable<Block, Visit> visits;
  SmallVector<Value, 0> writes; ///< Last first.
};

class DeadStoreEliminator {
public:
  DeadStoreEliminator(Function &fn, Context &context)
      : fn(fn), context(context), aliases(aliasAnalysis(fn, context)), tables(context.scratch<Tables>()) {}

  void run();

private:
  bool linkEvents();
  bool noteWrite();
  Parts neededParts();
  void step(Path &path);
  bool endsLifetime(Value inst, Repetition repetition) const;
  Parts readBy(Value inst, Repetition repetition);
  Parts overwrittenBy(Value inst, Repetition repetition);
  void follow(Edge e, Path path, SmallVectorImpl<Path> &pending);
  bool changesNothing();
  void shorten(Parts kept);
  void erase(StringRef counter, const char *why);

  Function &fn;
  Context &context;
  AliasAnalysis &aliases;
  Tables &tables;

  // Of the write that is being examined.
  Value write, object;
  Footprint location;
  Partition partition;
  Parts needed = 0;
};

/// Returns false if control may come back to a call that returns twice, by a way that no edge shows.
bool DeadStoreEliminator::linkEvents() {
  tables.events.reset(fn.valueLimit());
  tables.firstEvents.reset(fn.blockLimit());
  tables.visits.reset(fn.blockLimit());
  tables.writes.clear();
  tables.freed.reset();
  for (Block b : llvm::reverse(fn.blocks())) {
    Value next;
    for (Value inst = fn.terminator(b); inst; inst = fn.previous(inst)) {
      Op op = fn.op(inst);
      if (isPure(op))
        continue;
      Effects does = effects(fn, inst);
      if (does.pinned && isCall(op) && callAttrs(fn, inst).has(Attr::ReturnsTwice))
        return false;
      if (Value pointer = isCall(op) && !does.mayUnwind ? freedPointer(fn, inst) : Value())
        tables.freed[pointer] = true;
      if (does.touchesMemory() || does.mayUnwind || !next)
        tables.events[inst] = {std::exchange(next, inst), does};
      if ((op == Op::Store || isMemIntrinsic(op)) && fn.access(inst).isSimple())
        tables.writes.push_back(inst);
    }
    tables.firstEvents[b] = next;
  }
  return true;
}

void DeadStoreEliminator::run() {
  if (!linkEvents())
    return;
  tables.laterWrites.assign(llvm::NextPowerOf2(2 * tables.writes.size()), {});
  for (Value candidate : tables.writes) {
    write = candidate;
    location = aliases.footprint(locationOf(fn, write));
    object = underlyingObject(fn, location.address.base);
    partition = Partition(location);
    bool mayDie =
        noteWrite() || tables.freed.get(object) || !aliases.isVisibleToCaller(object, /*unwinding=*/false);
    if (Parts kept = mayDie ? neededParts() : partition.all(); kept == 0)
      erase("dse.dead-writes", "nothing reads it");
    else if (fn.is(write, Op::Store) && changesNothing())
      erase("dse.idle-stores", "the value is already there");
    else if (kept != partition.all() && !fn.is(write, Op::Store))
      shorten(kept);
  }
}

/// Adds the write to `laterWrites`. Returns whether one of those may hide some of it.
bool DeadStoreEliminator::noteWrite() {
  Tables::Hull &hull =
      tables.laterWrites[location.address.hashWithoutOffset() & (tables.laterWrites.size() - 1)];
  int64_t first = location.address.offset, end = 0;
  if (!location.hasSize() || llvm::AddOverflow<int64_t>(first, location.size, end))
    end = INT64_MAX;
  bool overlaps = first < hull.end && hull.first < end;
  hull = {std::min(hull.first, first), std::max(hull.end, end)};
  return overlaps;
}

Parts DeadStoreEliminator::neededParts() {
  needed = 0;
  int budget = SearchBudget;
  bool anyPathEnds = false;
  SmallVector<Path, 8> pending = {{tables.events[write].next, partition.all()}};
  for (size_t next = 0; next < pending.size() && needed != partition.all(); ++next) {
    Path path = pending[next];
    Block b;
    for (; path.at && (path.inMemory &= ~needed) != 0; path.at = tables.events[path.at].next) {
      if (--budget < 0)
        return partition.all();
      if (fn.is(path.at, Op::None))
        continue;
      b = fn.block(path.at);
      step(path);
    }
    if (path.inMemory == 0 || fn.outgoing(b).empty()) {
      anyPathEnds = true;
      continue;
    }
    budget -= static_cast<int>(fn.outgoing(b).size());
    if (budget < 0)
      return partition.all();
    for (Edge e : fn.outgoing(b))
      follow(e, path, pending);
  }
  // What is written before an endless loop is there for a signal handler or a debugger.
  return anyPathEnds ? needed : partition.all();
}

void DeadStoreEliminator::follow(Edge e, Path path, SmallVectorImpl<Path> &pending) {
  Block to = fn.target(e);
  if (fn.isBackEdge(e))
    path.repetition = std::min(path.repetition, aliases.acrossIterations(to));
  Tables::Visit &visit = tables.visits[to];
  if (visit.write != write)
    visit = {write};
  if ((path.inMemory & ~visit.inMemory) == 0 && visit.repetition <= path.repetition)
    return;
  visit.inMemory |= path.inMemory;
  visit.repetition = std::min(visit.repetition, path.repetition);
  pending.push_back({tables.firstEvents[to], visit.inMemory, visit.repetition});
}

void DeadStoreEliminator::step(Path &path) {
  Value inst = path.at;
  Effects does = tables.events[inst].does;
  if (does.writes && endsLifetime(inst, path.repetition)) {
    path.inMemory = 0;
    return;
  }
  bool returns = fn.is(inst, Op::Return) || fn.is(inst, Op::TailCall);
  // A call that does not return may be a `longjmp` to a caller.
  if ((!does.alwaysContinues() && aliases.isVisibleToCaller(object, /*unwinding=*/true)) ||
      (returns && aliases.isVisibleToCaller(object, /*unwinding=*/false)))
    needed |= path.inMemory;
  else if (does.reads)
    needed |= path.inMemory & readBy(inst, path.repetition);
  if (does.writes)
    path.inMemory &= ~overwrittenBy(inst, path.repetition);
}

bool DeadStoreEliminator::endsLifetime(Value inst, Repetition repetition) const {
  if (!aliases.isStable(object, repetition))
    return false;
  if (isLifetimeMarker(fn.op(inst)))
    return fn.operand(inst, 0) == object;
  return isCall(fn.op(inst)) && tables.freed.get(object) && freedPointer(fn, inst) == object;
}

Parts DeadStoreEliminator::readBy(Value inst, Repetition repetition) {
  bool isLoad = fn.is(inst, Op::Load);
  if ((!isLoad && !isMemTransfer(fn.op(inst))) || !fn.access(inst).isSimple())
    return aliases.mayRead(inst, location, repetition) ? partition.all() : 0;
  Footprint source = aliases.footprint(isLoad ? locationOf(fn, inst) : sourceOf(fn, inst));
  AliasResult overlap = aliases.alias(source, location, repetition);
  if (overlap == AliasResult::No || overlap == AliasResult::May)
    return overlap == AliasResult::No ? 0 : partition.all();
  return partition.touchedBy(source.address.distanceFrom(location.address), source.size);
}

Parts DeadStoreEliminator::overwrittenBy(Value inst, Repetition repetition) {
  bool isIntrinsic = isMemIntrinsic(fn.op(inst));
  if ((!isIntrinsic && !fn.is(inst, Op::Store)) || fn.access(inst).isVolatile)
    return 0;
  Footprint later = aliases.footprint(locationOf(fn, inst));
  if (!later.address.hasSameBase(location.address))
    return 0;
  // A write of a whole alloca covers any index.
  if (later.address.offset == 0 && later.address.terms().empty() && later.address.base == object &&
      isStaticAlloca(fn, object) && later.size == allocaSize(fn, object))
    return partition.all();
  AliasResult overlap = aliases.alias(later, location, repetition);
  if (overlap == AliasResult::Must && isIntrinsic && !fn.is(write, Op::Store) &&
      fn.operand(inst, 2) == fn.operand(write, 2) && aliases.isStable(fn.operand(inst, 2), repetition))
    return partition.all();
  if (overlap == AliasResult::No || overlap == AliasResult::May)
    return 0;
  return partition.coveredBy(later.address.distanceFrom(location.address), later.size);
}

/// Whether the store writes back what was loaded there, or what a memset or a zeroing allocation left.
bool DeadStoreEliminator::changesNothing() {
  Value value = fn.operand(write, 1);
  bool writesBack = isPlainLoad(fn, value) && fn.access(value).tbaa == location.tbaa &&
                    aliases.address(fn.operand(value, 0)) == location.address;
  if (!writesBack && !(fn.isZero(value) && (isCall(fn.op(object)) || fn.count(Op::MemSet) != 0)))
    return false;
  MemoryOracle &oracle = memoryOracle(OracleKind::MemDep, fn, context, aliases);
  // Memory may take on another type in between.
  Footprint untyped = location;
  untyped.tbaa = {};
  MemoryState state = oracle.clobberBefore(write, untyped);
  if (writesBack)
    return state == oracle.clobberBefore(value, untyped);
  return !fn.is(state.instruction(), Op::Store) && !fn.is(state.instruction(), Op::Load) &&
         forwardFrom(fn, aliases, {location, fn.type(value)}, state.instruction())
                 .existing(fn, fn.type(value)) == value;
}

void DeadStoreEliminator::shorten(Parts kept) {
  auto [first, end] = partition.hull(kept);
  first = llvm::alignDown(first, ShorteningStep);
  end = std::min(llvm::alignTo(end, ShorteningStep), location.size);
  if (end - first == location.size)
    return;
  Builder builder(fn, write);
  for (unsigned index = 0; index < (fn.is(write, Op::MemSet) ? 1U : 2U); ++index)
    fn.setOperand(write, index, builder.ptrAdd(fn.operand(write, index), first, InBoundsFlags));
  fn.setOperand(write, 2, fn.constInt(fn.type(fn.operand(write, 2)), end - first));
  Access access = fn.access(write);
  access.align = llvm::commonAlignment(access.align, first);
  access.sourceAlign = llvm::commonAlignment(access.sourceAlign, first);
  access.tbaa = {};
  fn.setAccess(write, access);
  fn.setNotes(write, {});
  context.count("dse.shortened");
}

void DeadStoreEliminator::erase(StringRef counter, const char *why) {
  context.count(counter);
  context.remark(Remark::Kind::Passed, "dse", "StoreElim", fn, write,
                 [&] { return spelling(fn.op(write)).str() + " eliminated: " + why; });
  eraseWithOperands(fn, write);
}

} // namespace

void eliminateDeadStores(Function &fn, Context &context) {
  if (fn.count(Op::Store) + fn.count(Op::MemSet) + fn.count(Op::MemCopy) + fn.count(Op::MemMove) != 0)
    DeadStoreEliminator(fn, context).run();
}

} // namespace hone
