#include "transform/scalar/mem2reg.h"

#include "analysis/frontiers.h"
#include "ir/address.h"
#include "transform/utils/accesses.h"

namespace hone {

namespace {

/// A step is an operand of a phi. Finding a join and making a phi count as so many more.
constexpr size_t StepsPerJoin = 2, StepsPerPhi = 8;
/// How many steps a slot may take for each block that reads or defines it.
constexpr size_t StepsPerAccess = 64;
/// What all slots together may take beyond that: for each instruction, and to start with.
constexpr size_t SharedStepsPerInstruction = 8, BaseSharedSteps = 1 << 19;

struct Slot {
  Value alloca;
  Type type;
  bool isSetOnlyInEntry = true;
  bool hasVariables = false;
  bool staysInMemory = false;
  uint32_t accesses = 0; ///< Its definitions and reads.
  /// During the walk, it holds `current` (none means undef) if the walk is still in `block`.
  Block block;
  Value current;
  uint32_t lastDefinition = 0, lastRead = 0;
};

/// What a block leaves in a slot; none means undef. Those of one slot form a list, which ends at index 0.
struct Definition {
  Block block;
  Value value;
  uint32_t previous = 0;
};

/// A load of what a slot holds on entry to the load's block. These form lists as well.
struct Read {
  Value load, answer;
  uint32_t previous = 0;
};

/// A definition or a possible phi, which holds for a range of the dominator tree's preorder.
struct Source {
  uint32_t begin, end;
  bool isJoin;
  Block block;
  Value value;
  uint32_t enclosing = 0;
};

/// From the preorder index `begin` up to the next segment, `source` is the innermost.
struct Segment {
  uint32_t begin, source;
};

struct Tables {
  std::vector<Slot> slots;
  std::vector<Definition> definitions;
  std::vector<Read> reads;
  SideTable<Value, uint32_t> numbers; ///< An alloca's index in `slots`; after the walk, a load's in `reads`.
  std::vector<Source> sources;
  std::vector<Segment> segments;
  std::vector<Value> phis;
  std::vector<Value> describedStores;
};

class Promoter {
public:
  Promoter(Function &fn, Context &context, SlotVariables &variables)
      : fn(fn), context(context), variables(variables), tables(context.scratch<Tables>()) {
    tables.slots.assign(1, {});
  }

  bool add(Value alloca, Aggregates aggregates);
  void run();

private:
  void walk();
  void visitLoad(Slot &slot, Value load, Block b);
  void define(Slot &slot, Value v, Block b);
  Block regionRoot(const Slot &slot, const Dominators &tree) const;
  bool mapSources(const Slot &slot, const Dominators &tree);
  uint32_t sourceOfRead(const Read &read, const Dominators &tree) const;
  bool canAffordPhis(const Slot &slot, const Dominators &tree);
  bool spend(size_t steps);
  void keepInMemory(Slot &slot);
  uint32_t sourceAtEnd(Block b, const Dominators &tree) const;
  Value valueOf(uint32_t source, const Slot &slot);
  void answerReads(const Slot &slot, const Dominators &tree);
  void replaceReads();
  void removeNeedlessPhis();

  Function &fn;
  Context &context;
  SlotVariables &variables;
  Tables &tables;
  unsigned usesLeft = 0;
  size_t ownSteps = 0; ///< Of the current slot.
  size_t sharedSteps = BaseSharedSteps + SharedStepsPerInstruction * fn.instructionCount();
};

bool Promoter::add(Value alloca, Aggregates aggregates) {
  Slot slot = {.alloca = alloca, .block = fn.entry()};
  for (Use use : fn.uses(alloca)) {
    Op op = fn.op(use.user);
    if (op == Op::Load || (op == Op::Store && use.index == 0)) {
      // Atomic accesses order nothing, since no other thread can see the slot.
      Type type = accessedType(fn, use.user);
      if (fn.access(use.user).isVolatile || (type != slot.type && !slot.type.isVoid()))
        return false;
      slot.type = type;
    } else if (!isLifetimeMarker(op)) {
      return false;
    }
    if ((op == Op::Store || op == Op::LifetimeStart) && fn.block(use.user) != fn.entry())
      slot.isSetOnlyInEntry = false;
  }
  if (slot.type.isAggregate() && aggregates == Aggregates::Leave)
    return false;
  slot.hasVariables = fn.hasRecords() && variables.anyIn(alloca);
  // A value that fills only part of the slot would not describe its variable.
  if (slot.hasVariables && slot.type != fn.operation(alloca).allocation().contents)
    slot.hasVariables = fn.types().size(slot.type) == allocaSize(fn, alloca);
  usesLeft += fn.useCount(alloca);
  tables.slots.push_back(slot);
  return true;
}

void Promoter::run() {
  if (tables.slots.size() == 1)
    return;
  tables.definitions.assign(1, {});
  tables.reads.assign(1, {});
  tables.describedStores.clear();
  tables.numbers.reset(fn.valueLimit());
  for (uint32_t index = 1; index < tables.slots.size(); ++index)
    tables.numbers[tables.slots[index].alloca] = index;
  walk();
  if (tables.reads.size() > 1) {
    const Dominators &tree = dominators(fn, context);
    for (Slot &slot : tables.slots) {
      if (!slot.lastRead)
        continue;
      ownSteps = StepsPerAccess * slot.accesses;
      if (mapSources(slot, tree) && canAffordPhis(slot, tree))
        answerReads(slot, tree);
      else
        keepInMemory(slot);
    }
    replaceReads();
    removeNeedlessPhis();
  }
  // These come last so that their records follow those of the phis.
  for (Value store : tables.describedStores) {
    if (!tables.slots[tables.numbers[fn.operand(store, 0)]].staysInMemory)
      variables.assign(fn.operand(store, 0), fn.operand(store, 1), store);
    fn.erase(store);
  }
  unsigned promoted = 0;
  for (const Slot &slot : llvm::drop_begin(tables.slots)) {
    if (slot.staysInMemory)
      continue;
    ++promoted;
    if (fn.hasRecords())
      variables.forget(slot.alloca);
    fn.erase(slot.alloca);
  }
  context.count("mem2reg.slots-promoted", promoted);
}

void Promoter::walk() {
  for (Block b : fn.blocks()) {
    if (usesLeft == 0)
      return;
    for (Value inst : fn.body(b)) {
      Op op = fn.op(inst);
      if (op != Op::Load && op != Op::Store && !isLifetimeMarker(op))
        continue;
      uint32_t number = tables.numbers.get(fn.operand(inst, 0));
      if (!number)
        continue;
      --usesLeft;
      Slot &slot = tables.slots[number];
      if (op == Op::Load) {
        visitLoad(slot, inst, b);
        continue;
      }
      if (op != Op::LifetimeEnd)
        define(slot, op == Op::Store ? fn.operand(inst, 1) : Value(), b);
      if (op == Op::Store && slot.hasVariables)
        tables.describedStores.push_back(inst);
      else
        fn.erase(inst);
    }
  }
}

void Promoter::visitLoad(Slot &slot, Value load, Block b) {
  if (slot.block == b || slot.isSetOnlyInEntry)
    return fn.replaceAndErase(load, slot.current ? slot.current : fn.undef(slot.type));
  slot.block = b;
  slot.current = load;
  tables.reads.push_back({load, {}, slot.lastRead});
  slot.lastRead = tables.reads.size() - 1;
  ++slot.accesses;
}

void Promoter::define(Slot &slot, Value v, Block b) {
  slot.block = b;
  slot.current = v;
  if (slot.isSetOnlyInEntry)
    return;
  if (tables.definitions[slot.lastDefinition].block != b) {
    tables.definitions.push_back({b, {}, slot.lastDefinition});
    slot.lastDefinition = tables.definitions.size() - 1;
    ++slot.accesses;
  }
  tables.definitions[slot.lastDefinition].value = v;
}

/// The deepest block that defines the slot and strictly dominates all its reads, or else the entry. Nothing
/// outside its subtree can reach a read.
Block Promoter::regionRoot(const Slot &slot, const Dominators &tree) const {
  uint32_t lowest = UINT32_MAX, highest = 0;
  for (uint32_t at = slot.lastRead; at; at = tables.reads[at].previous) {
    uint32_t index = tree.preorderIndex(fn.block(tables.reads[at].load));
    lowest = std::min(lowest, index);
    highest = std::max(highest, index);
  }
  // The list runs against reverse post-order, so deeper blocks come first.
  for (uint32_t at = slot.lastDefinition; at; at = tables.definitions[at].previous) {
    Block b = tables.definitions[at].block;
    if (tree.preorderIndex(b) < lowest && highest < tree.subtreeEnd(b))
      return b;
  }
  return fn.entry();
}

/// Fills `sources`, whose first is the root's, and `segments`. Returns false if there are too many joins.
bool Promoter::mapSources(const Slot &slot, const Dominators &tree) {
  std::vector<Source> &sources = tables.sources;
  auto addSource = [&](Block b, bool isJoin, Value v) {
    sources.push_back({tree.preorderIndex(b), tree.subtreeEnd(b), isJoin, b, v});
  };
  Block root = regionRoot(slot, tree);
  sources.clear();
  addSource(root, false, {});
  SmallVector<Block, 16> blocks;
  for (uint32_t at = slot.lastDefinition; at; at = tables.definitions[at].previous) {
    const Definition &definition = tables.definitions[at];
    if (definition.block == root) {
      sources[0].value = definition.value;
    } else if (tree.dominates(root, definition.block)) {
      addSource(definition.block, false, definition.value);
      blocks.push_back(definition.block);
    }
  }
  tables.segments.assign(1, {0, 0});
  if (blocks.empty())
    return true;
  bool isComplete = frontiers(fn, context).iterate(blocks, root, (ownSteps + sharedSteps) / StepsPerJoin);
  if (!spend(StepsPerJoin * blocks.size()) || !isComplete)
    return false;
  for (Block join : blocks)
    addSource(join, true, {});
  std::sort(sources.begin() + 1, sources.end(), [](const Source &a, const Source &b) {
    return a.begin != b.begin ? a.begin < b.begin : a.isJoin > b.isJoin;
  });

  uint32_t open = 0;
  auto closeUpTo = [&](uint32_t index) {
    for (; open != 0 && sources[open].end <= index; open = sources[open].enclosing)
      tables.segments.push_back({sources[open].end, sources[open].enclosing});
  };
  for (uint32_t index = 1; index < sources.size(); ++index) {
    closeUpTo(sources[index].begin);
    sources[index].enclosing = std::exchange(open, index);
    tables.segments.push_back({sources[index].begin, index});
  }
  closeUpTo(UINT32_MAX);
  return true;
}

bool Promoter::spend(size_t steps) {
  size_t own = std::min(steps, ownSteps), rest = steps - own;
  if (rest > sharedSteps)
    return false;
  ownSteps -= own;
  sharedSteps -= rest;
  return true;
}

uint32_t Promoter::sourceOfRead(const Read &read, const Dominators &tree) const {
  Block b = fn.block(read.load);
  uint32_t index = sourceAtEnd(b, tree);
  const Source &source = tables.sources[index];
  return source.block == b && !source.isJoin ? source.enclosing : index;
}

/// Pays for the operands of the phis that the reads ask for.
bool Promoter::canAffordPhis(const Slot &slot, const Dominators &tree) {
  size_t most = 0;
  for (const Source &source : tables.sources)
    most += source.isJoin ? StepsPerPhi + fn.incoming(source.block).size() : 0;
  if (most <= ownSteps)
    return true;
  std::vector<bool> isAskedFor(tables.sources.size());
  SmallVector<Block, 16> joins;
  auto ask = [&](uint32_t source) {
    if (tables.sources[source].isJoin && !isAskedFor[source])
      joins.push_back(tables.sources[source].block);
    isAskedFor[source] = true;
  };
  for (uint32_t at = slot.lastRead; at; at = tables.reads[at].previous)
    ask(sourceOfRead(tables.reads[at], tree));
  while (!joins.empty()) {
    ArrayRef<Edge> edges = fn.incoming(joins.pop_back_val());
    if (!spend(StepsPerPhi + edges.size()))
      return false;
    for (Edge e : edges)
      ask(sourceAtEnd(fn.source(e), tree));
  }
  return true;
}

/// The reads stay as loads, and each definition becomes a store again.
void Promoter::keepInMemory(Slot &slot) {
  slot.staysInMemory = true;
  Operation store =
      Operation::accessing(Op::Store, {}, {.align = fn.operation(slot.alloca).allocation().align});
  for (uint32_t at = slot.lastDefinition; at; at = tables.definitions[at].previous) {
    const Definition &definition = tables.definitions[at];
    Value end = fn.terminator(definition.block),
          v = definition.value ? definition.value : fn.undef(slot.type);
    fn.insert(store, {slot.alloca, v}, end, fn.loc(end).withoutLine());
  }
  context.count("mem2reg.slots-too-costly");
}

uint32_t Promoter::sourceAtEnd(Block b, const Dominators &tree) const {
  uint32_t index = tree.preorderIndex(b);
  auto after = llvm::partition_point(tables.segments, [&](Segment s) { return s.begin <= index; });
  return std::prev(after)->source;
}

/// A join gets its phi here, still without operands.
Value Promoter::valueOf(uint32_t source, const Slot &slot) {
  Source &from = tables.sources[source];
  if (from.value)
    return from.value;
  if (!from.isJoin)
    return from.value = fn.undef(slot.type);
  from.value = tables.phis.emplace_back(fn.addPhi(from.block, slot.type));
  fn.setName(from.value, fn.name(slot.alloca));
  if (slot.hasVariables)
    variables.assign(slot.alloca, from.value, fn.insertionPoint(from.block));
  return from.value;
}

void Promoter::answerReads(const Slot &slot, const Dominators &tree) {
  size_t unfilled = tables.phis.size();
  for (uint32_t at = slot.lastRead; at; at = tables.reads[at].previous)
    tables.reads[at].answer = valueOf(sourceOfRead(tables.reads[at], tree), slot);
  for (; unfilled < tables.phis.size(); ++unfilled) {
    Value phi = tables.phis[unfilled];
    for (Edge e : fn.incoming(fn.block(phi)))
      fn.setIncomingValue(phi, e, valueOf(sourceAtEnd(fn.source(e), tree), slot));
  }
}

/// An answer may itself be a read. That one dominates, so it was replaced earlier.
void Promoter::replaceReads() {
  for (uint32_t index = 1; index < tables.reads.size(); ++index) {
    Read &read = tables.reads[index];
    if (!read.answer)
      continue;
    if (fn.is(read.answer, Op::None))
      read.answer = tables.reads[tables.numbers[read.answer]].answer;
    tables.numbers[read.load] = index;
    fn.replaceAndErase(read.load, read.answer);
  }
}

/// The one value other than itself that a phi merges, or none.
Value onlyIncomingValue(const Function &fn, Value phi) {
  Value only;
  for (Value operand : fn.operands(phi)) {
    if (operand == phi || operand == only)
      continue;
    if (only)
      return {};
    only = operand;
  }
  return only;
}

/// Along a chain of phis the same uses would move again and again, so what is left of one is left to GVN.
void Promoter::removeNeedlessPhis() {
  std::vector<Value> &pending = tables.phis;
  int64_t movesLeft = BaseSharedSteps + SharedStepsPerInstruction * fn.instructionCount();
  while (!pending.empty()) {
    Value phi = pending.back();
    pending.pop_back();
    if (movesLeft < 0 && fn.useCount(phi) + fn.operandCount(phi) > StepsPerAccess)
      continue;
    movesLeft -= fn.operandCount(phi);
    Value only = fn.is(phi, Op::Phi) ? onlyIncomingValue(fn, phi) : Value();
    if (!only)
      continue;
    movesLeft -= fn.useCount(phi);
    for (Use use : fn.uses(phi))
      if (fn.is(use.user, Op::Phi))
        pending.push_back(use.user);
    fn.replaceAndErase(phi, only);
  }
}

} // namespace

SmallVector<Value, 32> entryAllocas(const Function &fn) {
  SmallVector<Value, 32> allocas;
  for (Value inst = fn.first(fn.entry()); inst && allocas.size() < fn.count(Op::Alloca); inst = fn.next(inst))
    if (fn.is(inst, Op::Alloca))
      allocas.push_back(inst);
  return allocas;
}

void promoteSlots(Function &fn, Context &context, SlotVariables &variables, SmallVectorImpl<Value> &slots,
                  Aggregates aggregates) {
  Promoter promoter(fn, context, variables);
  llvm::erase_if(slots,
                 [&](Value slot) { return !fn.is(slot, Op::Alloca) || promoter.add(slot, aggregates); });
  promoter.run();
}

void promoteStackSlots(Function &fn, Context &context) {
  if (fn.count(Op::Alloca) == 0)
    return;
  // A slot whose address was kept in another is freed by that one's promotion.
  constexpr unsigned MaxRounds = 8;
  SlotVariables variables(fn);
  SmallVector<Value, 32> slots = entryAllocas(fn);
  for (unsigned round = 0; round < MaxRounds && !slots.empty(); ++round) {
    size_t before = slots.size();
    promoteSlots(fn, context, variables, slots, Aggregates::Promote);
    if (slots.size() == before)
      return;
  }
}

} // namespace hone
