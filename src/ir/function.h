// A function in SSA form, and the primitive edits that keep it consistent.
//
// Instructions, arguments and the function's own constants are 64-byte nodes in one array, named by `Value`.
// Constants are interned, so equal constants are equal ids. Each block links its phis and its body in two
// lists. Use lists are exact. Erasing leaves a tombstone, and `compact` squeezes those out.
//
// Edges have identity: operand i of a phi arrives by incoming edge i, and two edges from one block may carry
// different values. A block has a terminator from birth (`unreachable`), which is reshaped, never erased.
//
// Between passes every block is reachable, and the entry has no incoming edge.
//
// References and `ArrayRef`s from this class last only until the next node, edge or block is made, and making
// a constant counts. Copy what you need first.
#pragma once

#include "ir/debug_info.h"
#include "ir/module.h"
#include "ir/operation.h"

#include <array>

namespace hone {

/// One operand of one instruction.
struct Use {
  Value user;
  unsigned index;
};

/// The noalias scopes of an access, each list sorted.
struct Scopes {
  SmallVector<Scope, 2> in, notIn;
};

class Function {
  struct Node;

public:
  /// The weight of an edge for which there is no profile.
  static constexpr uint32_t NoWeight = ~0U;

  /// Makes the arguments, and an entry block.
  Function(const Module &module, GlobalId id);

  const Module &module() const { return *owner; }
  const TypeTable &types() const { return owner->types; }
  GlobalId id() const { return self; }
  const Global &global() const { return owner->globals[self]; }
  bool has(Attr attr) const { return global().attributes.has(attr); }
  unsigned argumentCount() const { return arguments; }
  Value argument(unsigned position) const { return Value(position + 1); }

  /// Counts the edits. An edit of the control-flow graph also advances `cfgVersion`.
  uint32_t version() const { return edits; }
  uint32_t cfgVersion() const { return cfgEdits; }
  /// How many instructions there are of one opcode, and in all: passes skip functions by these.
  unsigned count(Op op) const { return opCounts[static_cast<unsigned>(op)]; }
  unsigned instructionCount() const { return instructionTotal; }
  /// One more than the highest id, for sizing side tables.
  uint32_t valueLimit() const { return nodes.limit(); }
  uint32_t blockLimit() const { return blockPool.limit(); }
  uint32_t edgeLimit() const { return edges.limit(); }

  //===--- Values ---===//

  Operation operation(Value v) const { return nodes[v].operation; }
  /// `Op::None` for no value, and for an erased instruction.
  Op op(Value v) const { return nodes[v].operation.op; }
  bool is(Value v, Op op) const { return this->op(v) == op; }
  bool isConstant(Value v) const { return hone::isConstant(op(v)); }
  bool isInstruction(Value v) const { return hone::isInstruction(op(v)); }
  Type type(Value v) const { return nodes[v].operation.type; }
  Flags flags(Value v) const { return nodes[v].operation.flags; }
  Access access(Value v) const { return nodes[v].operation.access(); }
  unsigned operandCount(Value v) const { return nodes[v].operandCount; }
  Value operand(Value v, unsigned index) const {
    assert(index < operandCount(v));
    return slots[nodes[v].firstSlot + index];
  }
  ArrayRef<Value> operands(Value v) const { return {slots.data() + nodes[v].firstSlot, operandCount(v)}; }

  unsigned useCount(Value v) const { return nodes[v].useCount; }
  bool isUsed(Value v) const { return useCount(v) != 0; }
  bool hasOneUse(Value v) const { return useCount(v) == 1; }

  /// Walks a use list. The loop body may change the current use, but no other use of that value.
  class UseIterator {
  public:
    UseIterator(const Function &fn, uint32_t slot) : fn(&fn), slot(slot), following(fn.links[slot].next) {}
    Use operator*() const {
      Value user = fn->links[slot].user;
      return {user, slot - fn->nodes[user].firstSlot};
    }
    void operator++() { *this = {*fn, following}; }
    bool operator!=(std::default_sentinel_t) const { return slot != 0; }
    UseIterator begin() const { return *this; }
    std::default_sentinel_t end() const { return {}; }

  private:
    const Function *fn;
    uint32_t slot, following;
  };
  /// The uses of an instruction or an argument. Those of constants are counted, but not listed.
  UseIterator uses(Value v) const { return {*this, nodes[v].firstUse}; }
  /// The user of the first of `uses`.
  Value firstUser(Value v) const { return links[nodes[v].firstUse].user; }

  //===--- Constants (constants.cpp) ---===//

  /// For a vector type these make splats. `value` is truncated or sign-extended to the width.
  Value constInt(Type type, int64_t value);
  Value constInt(Type type, const APInt &value);
  Value constBool(bool value) { return constInt(Type::boolean(), value); }
  Value constFloat(Type type, const APInt &bits);
  Value constAddress(Type pointer, uint64_t address);
  Value constGlobal(GlobalId global, int32_t offset = 0);
  /// A struct, an array or a vector, as a splat, `Zero`, `Undef` or `Poison` if it is one.
  Value constAggregate(Type type, ArrayRef<Value> elements);
  /// The address of a constant array of scalars whose size is a power of two, and which are aligned to it.
  Value constTable(ArrayRef<Value> elements) {
    return intern(Operation::of(Op::Table, Type::pointer()), elements);
  }
  Value constCarried(Type type, CarriedId id) { return intern({Op::Carried, 0, {}, type, id.index}); }
  /// The value of any type whose bits are all zero.
  Value zero(Type type);
  Value undef(Type type) { return intern(Operation::of(Op::Undef, type)); }
  Value poison(Type type) { return intern(Operation::of(Op::Poison, type)); }
  /// This function's copy of a constant of `source`.
  Value copyConstant(const Function &source, Value constant);
  /// A member or a lane of a constant, or none if the constant is `Carried`.
  Value constElement(Value constant, uint64_t index);

  /// The bits of an `Int` or a `Float`, or of each lane of a splat.
  APInt bits(Value constant) const {
    unsigned width = type(constant).width();
    uint64_t payload = nodes[constant].operation.payload;
    return width <= 64 ? APInt(width, payload) : wideBits[payload];
  }
  /// The sign-extended value of an `Int` that fits; otherwise nothing.
  std::optional<int64_t> smallInt(Value v) const {
    const Operation &constant = nodes[v].operation;
    if (constant.op != Op::Int)
      return std::nullopt;
    unsigned width = constant.type.width();
    return width <= 64 ? llvm::SignExtend64(constant.payload, width)
                       : wideBits[constant.payload].trySExtValue();
  }
  /// Whether `v` is a constant whose bits are all zero: 0, +0.0, null or `Zero`.
  bool isZero(Value v) const {
    const Operation &constant = nodes[v].operation;
    if (constant.op == Op::Int || constant.op == Op::Float)
      return constant.type.width() <= 64 ? constant.payload == 0 : wideBits[constant.payload].isZero();
    return (constant.op == Op::Address || constant.op == Op::Zero) && constant.payload == 0;
  }
  bool isOne(Value v) const { return is(v, Op::Int) && bits(v).isOne(); }
  bool isAllOnes(Value v) const { return is(v, Op::Int) && bits(v).isAllOnes(); }
  bool isUndefOrPoison(Value v) const { return is(v, Op::Undef) || is(v, Op::Poison); }
  /// The global into which an `Op::Global` points.
  const Global &globalOf(Value address) const {
    return owner->globals[operation(address).globalAddress().global];
  }
  /// All constants that were made, used or not.
  ArrayRef<Value> constants() const { return constantList; }

  //===--- Instructions ---===//

  /// The block of an instruction; none for other values.
  Block block(Value v) const { return nodes[v].block; }
  /// The neighbours among the block's phis, or in its body; none at the ends.
  Value next(Value inst) const { return nodes[inst].next; }
  Value previous(Value inst) const { return nodes[inst].previous; }
  /// For two instructions of one block. Phis come before the body, and no phi before another.
  bool comesBefore(Value a, Value b) const;

  /// Whether no rule found anything to do when the instruction was last tried, and it is unchanged since. Its
  /// operands may have changed. This only steers what is tried again.
  bool isSettled(Value inst) const { return nodes[inst].isSettled; }
  void setSettled(Value inst, bool settled = true) { nodes[inst].isSettled = settled; }

  /// Makes an instruction, without folding, just before `before`, which is no phi.
  Value insert(const Operation &operation, ArrayRef<Value> operands, Value before, DebugLoc loc = {});
  /// Makes a phi whose operands are `incoming`; without any, they are all unset (none) for now.
  Value addPhi(Block block, Type type, ArrayRef<Value> incoming = {});
  void setOperand(Value inst, unsigned index, Value operand);
  void setFlags(Value inst, Flags flags);
  void setAccess(Value inst, Access access);
  /// Changes an instruction in place, keeping its id, uses, location and metadata. No edge is touched.
  void reshape(Value inst, const Operation &operation, ArrayRef<Value> operands);
  /// Moves an instruction without asking whether it may: see transform/utils/motion.h.
  void moveBefore(Value inst, Value before);
  /// Makes all uses of `from`, and the debug records, refer to `to`. `to` itself is not weakened: see
  /// transform/utils/replace.h.
  void replaceAllUses(Value from, Value to);
  /// Erases an unused instruction that is no terminator.
  void erase(Value inst);
  void replaceAndErase(Value inst, Value replacement) {
    replaceAllUses(inst, replacement);
    erase(inst);
  }

  //===--- Calls ---===//

  const CallSite &callSite(Value call) const {
    const CallSite &site = owner->callSites[operation(call).callSite()];
    return flags(call).has(Flag::SiteFacts) ? site : owner->callSites[site.plain];
  }
  Value calledValue(Value call) const { return operands(call).back(); }
  ArrayRef<Value> callArguments(Value call) const {
    return operands(call).drop_back(1 + callSite(call).bundleOperands);
  }
  /// The function that is called, if that is known and has the signature and convention of the call.
  GlobalId directCallee(Value call) const;

  //===--- Blocks and edges (cfg.cpp) ---===//

  /// Walks instructions in order. The loop body may erase or move the current one, but not the next.
  class InstructionIterator {
  public:
    InstructionIterator(const Function &fn, Value at) : fn(&fn), at(at), following(fn.next(at)) {}
    Value operator*() const { return at; }
    void operator++() { *this = {*fn, following}; }
    bool operator!=(std::default_sentinel_t) const { return static_cast<bool>(at); }
    InstructionIterator begin() const { return *this; }
    std::default_sentinel_t end() const { return {}; }

  private:
    const Function *fn;
    Value at, following;
  };

  Block entry() const { return Block(1); }
  /// False once the block is erased.
  bool isLive(Block b) const { return static_cast<bool>(terminator(b)); }
  InstructionIterator phis(Block b) const { return {*this, firstPhi(b)}; }
  /// The instructions after the phis, the terminator included.
  InstructionIterator body(Block b) const { return {*this, first(b)}; }
  Value firstPhi(Block b) const { return blockPool[b].phis.first; }
  Value first(Block b) const { return blockPool[b].body.first; }
  Value terminator(Block b) const { return blockPool[b].body.last; }
  bool isLandingPad(Block b) const { return is(first(b), Op::LandingPad); }
  /// The first instruction before which others may be inserted.
  Value insertionPoint(Block b) const { return isLandingPad(b) ? next(first(b)) : first(b); }

  ArrayRef<Edge> incoming(Block b) const { return blockPool[b].incoming; }
  ArrayRef<Edge> outgoing(Block b) const { return blockPool[b].outgoing; }
  Block source(Edge e) const { return edges[e].source; }
  Block target(Edge e) const { return edges[e].target; }
  /// Its position among the target's incoming edges, and so among the operands of the target's phis.
  unsigned incomingIndex(Edge e) const { return edges[e].incomingIndex; }
  unsigned outgoingIndex(Edge e) const { return edges[e].outgoingIndex; }
  Block successor(Block b, unsigned index) const { return target(outgoing(b)[index]); }
  /// The source of the only incoming edge, or none.
  Block onlyPredecessor(Block b) const { return incoming(b).size() == 1 ? source(incoming(b)[0]) : Block(); }
  Value incomingValue(Value phi, Edge e) const { return operand(phi, incomingIndex(e)); }
  void setIncomingValue(Value phi, Edge e, Value v) { setOperand(phi, incomingIndex(e), v); }
  /// The block in which a use happens: for a phi's operand, the source of its edge.
  Block blockOfUse(Use use) const {
    return is(use.user, Op::Phi) ? source(incoming(block(use.user))[use.index]) : block(use.user);
  }
  /// Relative to the other outgoing edges. It counts only if the source `hasWeights`.
  uint32_t weight(Edge e) const { return edges[e].weight; }
  bool hasWeights(Block b) const {
    return llvm::none_of(outgoing(b), [&](Edge e) { return weight(e) == NoWeight; });
  }
  void setWeight(Edge e, uint32_t weight);

  /// The reachable blocks in reverse post-order. The list stays as it is until it is asked for again after an
  /// edit, as `orderIndex`, `isReachable`, `isBackEdge` and `removeUnreachableBlocks` also do.
  ArrayRef<Block> blocks() const {
    ensureOrder();
    return blockOrder;
  }
  /// The position in `blocks()` plus 1; 0 for an unreachable block.
  uint32_t orderIndex(Block b) const {
    ensureOrder();
    return blockPool[b].orderIndex;
  }
  bool isReachable(Block b) const { return orderIndex(b) != 0; }
  /// Whether it runs against reverse post-order. Every cycle has such an edge.
  bool isBackEdge(Edge e) const { return orderIndex(target(e)) <= orderIndex(source(e)); }
  bool hasCycles() const {
    ensureOrder();
    return cyclic;
  }

  Block addBlock();
  /// Adds an outgoing edge. The target's phis get the operands that they have on `like`, or else unset ones.
  Edge addEdge(Block from, Block to, Edge like = {});
  /// Points an edge at another block, whose phis get operands as in `addEdge`. The old target's last incoming
  /// edge takes its place there.
  void redirect(Edge e, Block to, Edge like = {});
  /// Replaces the terminator, whose edges go. The caller adds new ones. An invoke's result must be unused.
  void setTerminator(Block b, const Operation &operation, ArrayRef<Value> operands = {});
  void setUnreachable(Block b) { setTerminator(b, Operation::of(Op::Unreachable)); }
  Edge setJump(Block b, Block to, Edge like = {});
  /// The targets' phis get unset operands.
  void setBranch(Block b, Value condition, Block ifTrue, Block ifFalse);
  /// Makes the terminator a jump along `kept`, and removes its other edges. An invoke stays, as a call.
  void foldToJump(Edge kept);
  /// Exchanges the two edges of a branch, with their weights.
  void swapEdges(Block b);
  Edge addCase(Block b, Value constant, Block to, Edge like = {});
  /// Removes a case of a switch. The last case takes its place.
  void removeCase(Edge e);
  /// Moves `inst` and all that follows it, with the outgoing edges, to a new block, and jumps there.
  Block splitBefore(Value inst);
  /// Turns a call into an invoke. Returns the new block in which the code goes on.
  Block convertToInvoke(Value call, Block landingPad, Edge like = {});
  /// False for the edges of indirectbr and callbr, and for those to a landing pad.
  bool canSplit(Edge e) const;
  /// Puts a new block on the edge. `e` then leads to it, and its jump takes the place of `e` at the target.
  Block splitEdge(Edge e);
  /// Appends a block to its only predecessor, which ends in a jump. Takes time for `b`'s instructions.
  void mergeIntoPredecessor(Block b);
  /// Erases `inst` and the rest of its block, which then ends in `unreachable`. Their uses become poison.
  void truncateAt(Value inst);
  /// Erases a block that nothing reachable leads to. Uses of its values become poison.
  void eraseBlock(Block b);
  /// Returns whether there were any.
  bool removeUnreachableBlocks();

  /// Set if the block's address is taken: it must then not be merged into another, bypassed or cloned.
  LabelId label(Block b) const { return blockPool[b].label; }
  void setLabel(Block b, LabelId label) { blockPool[b].label = label; }
  /// The hints of the loop that `b` heads.
  HintSet loopHints(Block b) const { return blockPool[b].loopHints; }
  void setLoopHints(Block b, HintSet hints) { blockPool[b].loopHints = hints; }
  void addLoopHint(Block b, AddedHint hint) { blockPool[b].loopHints.added |= hint, ++edits; }

  //===--- Metadata and names ---===//

  NotesId notesId(Value inst) const { return nodes[inst].notes; }
  const Notes &notes(Value inst) const { return owner->notes[notesId(inst)]; }
  void setNotes(Value inst, NotesId notes) { nodes[inst].notes = notes; }

  ScopesId scopesId(Value inst) const { return nodes[inst].scopes; }
  const Scopes &scopes(Value inst) const { return scopePool[scopesId(inst)]; }
  const Scopes &scopes(ScopesId id) const { return scopePool[id]; }
  void setScopes(Value inst, ScopesId scopes) { nodes[inst].scopes = scopes; }
  ScopesId addScopes(Scopes scopes) { return scopePool.add(std::move(scopes)); }
  ScopeDomain addScopeDomain() { return ScopeDomain(++domainCount); }
  Scope addScope(ScopeDomain domain) { return scopeDomains.add(domain); }
  ScopeDomain domain(Scope scope) const { return scopeDomains[scope]; }

  /// How likely the profile finds a condition to be true. One that replaces it inherits that.
  std::optional<float> chance(Value condition) const { return chances.get(condition); }
  void setChance(Value condition, float chance);

  NameId name(Value v) const { return valueNames.get(v); }
  NameId name(Block b) const { return blockPool[b].name; }
  void setName(Value v, NameId name);
  void setName(Block b, NameId name) { blockPool[b].name = name; }

  //===--- Debug information (debug_info.cpp) ---===//

  DebugLoc loc(Value inst) const { return nodes[inst].loc; }
  void setLoc(Value inst, DebugLoc loc) { nodes[inst].loc = loc; }
  InlineSite addInlineSite(DebugLoc call) { return inlineSites.add(call); }
  DebugLoc callLoc(InlineSite site) const { return inlineSites[site]; }

  bool hasRecords() const { return records.limit() > 1; }
  /// Adds a record just before an instruction of a block's body, after the records that are there. When the
  /// instruction goes or moves, its records stay behind.
  RecordId addRecord(DebugRecord record, Value before);
  RecordId firstRecord(Value inst) const { return recordLists.get(inst).first; }
  RecordId nextRecord(RecordId id) const { return recordLinks.get(id); }
  const DebugRecord &record(RecordId id) const { return records[id]; }
  /// The record with its operands brought up to date; one that is gone is none.
  DebugRecord resolvedRecord(RecordId id) const;
  /// Leaves the record in its list without a variable, so that nothing comes of it.
  void dropRecord(RecordId id) { records[id].variable = {}; }

  //===--- Housekeeping ---===//

  void reserve(size_t values, size_t operands, size_t blocks);
  /// Renumbers everything in reverse post-order and frees what is dead: all ids change. (compact.cpp)
  void compact();
  /// Does all that is done lazily. Until the next edit, any number of threads may then read the function.
  void freeze();
  /// Starts to load the function into the cache. Most are so small that they would else wait for each array.
  void prefetch() const;
  /// Whether anything was edited since `markUnchanged`.
  bool changed() const { return edits != unchangedAt; }
  void markUnchanged() { unchangedAt = edits; }
  void markChanged() { ++edits; }
  /// Set by a pass that has copied code which is likely to fold, and cleared by `tidy-copies`.
  bool hasUntidyCopies = false;
  /// Whether the costly passes have been put off: see transform/ipo/postpone.h.
  bool isPostponed = false;

private:
  friend class Compactor;

  struct Blank {};
  Function(const Module &module, GlobalId id, Blank) : owner(&module), self(id) {}

  struct Node {
    Operation operation;
    uint32_t firstSlot = 0;
    uint32_t operandCount : 31 = 0;
    uint32_t isSettled : 1 = false;
    uint32_t firstUse = 0, useCount = 0;
    Block block;
    Value previous, next;
    mutable uint32_t position = 0; ///< Rises along a block's body, if the block `isNumbered`.
    DebugLoc loc;
    NotesId notes;
    ScopesId scopes;
  };
  static_assert(sizeof(Node) == 64);

  /// Threads an operand slot into the use list of the value that it holds.
  struct Link {
    Value user;
    uint32_t previous = 0, next = 0;
  };
  template <typename T> struct List {
    T first, last;
  };
  struct BlockData {
    List<Value> phis, body;
    SmallVector<Edge, 2> incoming, outgoing;
    LabelId label;
    HintSet loopHints;
    NameId name;
    mutable uint32_t orderIndex = 0;
    mutable bool isNumbered = false;
  };
  struct EdgeData {
    Block source, target;
    uint32_t incomingIndex = 0, outgoingIndex = 0;
    uint32_t weight = NoWeight;
  };
  /// What debug records should say in place of a value that is gone: `value + addend`.
  struct Heir {
    Value value;
    int64_t addend = 0;
  };

  Value addNode(const Operation &operation, ArrayRef<Value> operands);
  void allocateSlots(Value v, ArrayRef<Value> operands);
  void linkSlot(uint32_t slot);
  void unlinkSlot(uint32_t slot);
  void dropOperands(Value v);
  void appendOperand(Value inst, Value operand);
  void removeOperand(Value inst, unsigned index);
  void attach(Value inst, Block b, Value before);
  void detach(Value inst);
  void discard(Value inst);

  Value intern(const Operation &operation, ArrayRef<Value> operands = {});
  Value internBits(Op op, Type type, const APInt &value);
  uint64_t constantHash(const Operation &operation, ArrayRef<Value> operands) const;
  void indexConstants();

  void noteCfgEdit() { ++edits, ++cfgEdits; }
  void attachToTarget(Edge e, Block to, Edge like);
  void detachFromTarget(Edge e);
  void takeOutgoing(Block to, Block from);
  void orderBlocks() const;
  void ensureOrder() const {
    if (orderedAt != cfgEdits)
      orderBlocks();
  }

  void passRecordsOn(Value from, Value to);
  void nameHeir(Value dying);

  const Module *owner;
  GlobalId self;
  unsigned arguments = 0;
  uint32_t edits = 0, cfgEdits = 0, unchangedAt = 0, compactedAt = 0;
  unsigned instructionTotal = 0;

  Pool<Value, Node> nodes;
  SmallVector<Value, 1> slots = {Value()}; ///< The operands of all nodes. Slot 0 ends every use list.
  SmallVector<Link, 1> links = {Link()};
  SmallVector<Value, 0> constantList;
  SmallVector<Value, 0> constantIndex; ///< An open hash table over `constantList`.
  SmallVector<APInt, 0> wideBits;      ///< Constants of more than 64 bits; the payload is an index.

  Pool<Block, BlockData> blockPool;
  Pool<Edge, EdgeData> edges;
  unsigned liveBlocks = 0;
  mutable SmallVector<Block, 4> blockOrder;
  mutable uint32_t orderedAt = 0;
  mutable bool cyclic = false;
  std::array<uint32_t, OpCount> opCounts = {};

  Pool<ScopesId, Scopes> scopePool;
  Pool<Scope, ScopeDomain> scopeDomains;
  uint32_t domainCount = 0;
  SideTable<Value, NameId> valueNames;
  SideTable<Value, std::optional<float>> chances;

  Pool<InlineSite, DebugLoc> inlineSites;
  Pool<RecordId, DebugRecord> records;
  SideTable<RecordId, RecordId> recordLinks;
  SideTable<Value, List<RecordId>> recordLists;
  mutable SideTable<Value, Heir> heirs;
};

} // namespace hone
