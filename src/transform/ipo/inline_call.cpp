#include "transform/ipo/inline_call.h"

#include "ir/address.h"
#include "ir/effects.h"
#include "simplify/simplify.h"
#include "transform/ipo/inline_legality.h"
#include "transform/utils/copier.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace hone {

namespace {

/// Splitting a block takes time for the rest of it, so a long rest is cut into pieces of this length, once.
constexpr unsigned PieceLength = 128;
/// The alignment that is assumed, at most, of a byval parameter that states none.
constexpr uint64_t MaxNaturalAlignment = 64;

/// Erases `b` if no edge leads to it, and then what only it led to.
void eraseIfCutOff(Function &fn, Block b) {
  SmallVector<Block, 8> suspects = {b};
  while (!suspects.empty()) {
    b = suspects.pop_back_val();
    if (!fn.isLive(b) || !fn.incoming(b).empty())
      continue;
    for (Edge e : fn.outgoing(b))
      suspects.push_back(fn.target(e));
    fn.eraseBlock(b);
  }
}

/// Where an invoke that is being inlined went on an exception, and the callee's exceptions go now.
class OuterPad {
public:
  OuterPad(Function &fn, Edge unwind) : fn(fn), pad(fn.target(unwind)) {
    for (Value phi : fn.phis(pad))
      incoming.emplace_back(phi, fn.incomingValue(phi, unwind));
  }

  /// Makes a call that may unwind an invoke. Returns the block in which the code goes on.
  Block catchFrom(Value call) {
    Block rest = fn.convertToInvoke(call, pad);
    Edge unwind = fn.outgoing(fn.block(call))[1];
    for (auto [phi, value] : incoming)
      fn.setIncomingValue(phi, unwind, value);
    return rest;
  }

  /// An inner landing pad must also stop for whatever the outer one wants.
  void addClausesTo(Operation &operation, SmallVectorImpl<Value> &clauses) const {
    Value outer = fn.first(pad);
    operation.detail |= fn.operation(outer).detail;
    for (Value clause : fn.operands(outer))
      if (!llvm::is_contained(clauses, clause))
        clauses.push_back(clause);
  }

  /// Turns the resumes that end `blocks` into jumps to the code after the landing pad.
  void resumeFrom(ArrayRef<Block> blocks) {
    Value landingPad = fn.first(pad);
    Block handler = fn.splitBefore(fn.next(landingPad));
    SmallVector<Value, 4> exceptions;
    for (Block b : blocks) {
      exceptions.push_back(fn.operand(fn.terminator(b), 0));
      fn.setJump(b, handler);
    }
    // All phis get their operands before any value is replaced: in a cycle, one may be another's operand.
    SmallVector<std::pair<Value, Value>, 4> merges;
    auto merge = [&](Value ofPad, ArrayRef<Value> others) {
      Value phi = fn.addPhi(handler, fn.type(ofPad));
      for (auto [index, other] : llvm::enumerate(others))
        fn.setOperand(phi, index + 1, other);
      merges.emplace_back(ofPad, phi);
    };
    merge(landingPad, exceptions);
    for (auto [phi, value] : incoming)
      merge(phi, SmallVector<Value, 4>(blocks.size(), value));
    for (auto [ofPad, phi] : merges) {
      fn.replaceAllUses(ofPad, phi);
      fn.setOperand(phi, 0, ofPad);
    }
  }

private:
  Function &fn;
  Block pad;
  SmallVector<std::pair<Value, Value>, 4> incoming; ///< Each phi of the pad, with its value from the invoke.
};

class CallInliner {
public:
  CallInliner(Function &caller, Value call, const Function &callee, const InlineSummary &summary,
              SmallVectorImpl<InlinedCall> &newCalls)
      : to(caller), from(callee), summary(summary), newCalls(newCalls), call(call), head(caller.block(call)),
        current(head), copier(callee, caller, call), blockCopies(callee.blockLimit()),
        edgeCopies(callee.edgeLimit()) {}

  void run() {
    Block oldPad;
    if (to.is(call, Op::Invoke)) {
      oldPad = to.successor(head, 1);
      if (!callAttrs(to, call).has(Attr::NoUnwind))
        outerPad.emplace(to, to.outgoing(head)[1]);
      to.foldToJump(to.outgoing(head)[0]);
    }
    // The copy goes after the call, so that the call's debug records stay in front of it.
    continuation = to.next(call);
    openFrame();
    scopes.emplace(to, call, summary.scopes, continuation);
    for (Block b : from.blocks())
      if (enter(b))
        copyBody(b);
    placeRecords(cursor());
    fillPhis();
    finish();
    if (oldPad)
      eraseIfCutOff(to, oldPad);
  }

private:
  /// A live edge of the callee. `copy` is none for a jump that is not made yet.
  struct EdgeCopy {
    Block source;
    Edge copy;
  };
  struct Exit {
    Block block;
    Value value;
    DebugLoc loc;
  };

  //===--- The frame ---===//

  void openFrame() {
    for (unsigned position = 0; position < from.argumentCount(); ++position) {
      Value actual = to.operand(call, position);
      ValueFacts facts = from.global().attributes.param(position);
      copier.map(from.argument(position), facts.has(Fact::ByVal) ? copyByValue(actual, facts) : actual);
    }
    if (from.count(Op::Alloca))
      for (Value inst : from.body(from.entry()))
        if (isStaticAlloca(from, inst))
          copyStaticAlloca(inst);
    if (summary.hasDynamicAllocas)
      savedStack = emit(Operation::of(Op::StackSave, Type::pointer(to.types().allocaAddressSpace)), {});
  }

  Value emit(const Operation &operation, ArrayRef<Value> operands) {
    return to.insert(operation, operands, continuation, to.loc(call));
  }

  /// Lets the code generator give the slot's memory to others while the callee does not run.
  void limitLifetime(Value slot) {
    if (to.has(Attr::OptNone) || allocaSize(to, slot) == 0)
      return;
    emit(Operation::of(Op::LifetimeStart), slot);
    limitedSlots.push_back(slot);
  }

  Value copyByValue(Value source, const ValueFacts &facts) {
    uint64_t size = to.types().size(facts.byValType);
    Align align = facts.align > 1 ? facts.align : Align(std::bit_ceil(std::min(size, MaxNaturalAlignment)));
    Value slot = to.insert(Operation::allocating(to.type(source), {facts.byValType, align}),
                           to.constInt(Type::integer(32), 1), to.first(to.entry()));
    limitLifetime(slot);
    emit(Operation::accessing(Op::MemCopy, {}, {.align = align, .sourceAlign = knownAlignment(to, source)}),
         {slot, source, to.constInt(to.types().indexType(to.type(source)), size)});
    return slot;
  }

  void copyStaticAlloca(Value alloca) {
    Value slot = to.insert(from.operation(alloca), copier[from.operand(alloca, 0)], to.first(to.entry()));
    to.setName(slot, from.name(alloca));
    copier.map(alloca, slot);
    for (Use use : from.uses(alloca))
      if (isLifetimeMarker(from.op(use.user)))
        return;
    limitLifetime(slot);
  }

  void closeFrame() {
    for (Value slot : limitedSlots)
      emit(Operation::of(Op::LifetimeEnd), slot);
    if (savedStack)
      emit(Operation::of(Op::StackRestore), savedStack);
  }

  //===--- Blocks ---===//

  /// The instruction before which copies go.
  Value cursor() const { return tail ? to.terminator(current) : continuation; }

  /// Moves what follows the call to `tail`, unless that is done, so that `head` can get a new terminator.
  void splitCaller() {
    if (tail)
      return;
    SmallVector<Value, 4> cuts;
    unsigned length = 0;
    for (Value inst : Function::InstructionIterator(to, continuation)) {
      if (isStaticAlloca(to, inst))
        to.moveBefore(inst, to.first(head)); // Outside the entry block it would be dynamic.
      else if (length++ % PieceLength == 0)
        cuts.push_back(inst);
    }
    for (Value cut : llvm::reverse(cuts))
      tail = to.splitBefore(cut);
    continuation = cuts.front();
    to.setUnreachable(head);
  }

  Block copyOf(Block b) {
    Block &copy = blockCopies[b.index];
    if (!copy) {
      copy = to.addBlock();
      to.setName(copy, from.name(b));
      to.setLoopHints(copy, from.loopHints(b));
    }
    return copy;
  }

  void makeJump(Edge e) {
    splitCaller();
    EdgeCopy &edge = edgeCopies[e.index];
    edge.copy = to.setJump(edge.source, copyOf(from.target(e)));
    to.setLoc(to.terminator(edge.source), copier.translate(from.loc(from.terminator(from.source(e)))));
  }

  void moveTo(Block b) {
    if (b != current)
      placeRecords(cursor());
    current = b;
  }

  /// Finds the block in which the copy of `b` goes, and deals with its phis. Returns false if `b` is dead.
  bool enter(Block b) {
    if (b == from.entry())
      return true;
    SmallVector<Edge, 4> live;
    bool headsCycle = false;
    for (Edge e : from.incoming(b)) {
      headsCycle |= from.isBackEdge(e);
      if (edgeCopies[e.index].source)
        live.push_back(e);
    }
    if (live.empty())
      return false;
    if (live.size() == 1 && !headsCycle && !edgeCopies[live[0].index].copy) {
      moveTo(edgeCopies[live[0].index].source);
    } else {
      for (Edge e : live)
        if (!edgeCopies[e.index].copy)
          makeJump(e);
      moveTo(copyOf(b));
    }
    for (Value phi : from.phis(b)) {
      auto valueOn = [&](Edge e) { return copier[from.incomingValue(phi, e)]; };
      if (!headsCycle && llvm::all_equal(llvm::map_range(live, valueOn))) {
        copier.map(phi, valueOn(live[0]));
      } else {
        copier.copyPhi(phi, current);
        openPhis.push_back(phi);
      }
    }
    return true;
  }

  void fillPhis() {
    for (Value phi : openPhis)
      for (Edge e : from.incoming(from.block(phi)))
        if (Edge copy = edgeCopies[e.index].copy)
          to.setIncomingValue(copier[phi], copy, copier[from.incomingValue(phi, e)]);
  }

  //===--- Instructions ---===//

  /// The records of instructions that left no copy wait for the next one that does.
  void deferRecords(Value inst) {
    if (from.firstRecord(inst))
      deferredRecords.push_back(inst);
  }

  void placeRecords(Value before) {
    for (Value inst : deferredRecords)
      copier.copyRecords(inst, before);
    deferredRecords.clear();
  }

  void copyBody(Block b) {
    Value terminator = from.terminator(b);
    for (Value inst = from.first(b); inst != terminator; inst = from.next(inst)) {
      deferRecords(inst);
      if (!from.is(inst, Op::Alloca) || !isStaticAlloca(from, inst))
        copyInstruction(inst);
    }
    copyTerminator(terminator);
  }

  Value fold(const Operation &operation) {
    if (isPure(operation.op))
      return simplify(to, operation, operands);
    bool mayLoadConstant =
        operation.op == Op::Load && to.isConstant(operands[0]) && operation.access().isSimple();
    return mayLoadConstant ? foldConstantLoad(to, operation.type, operands[0]) : Value();
  }

  bool hasSettledOperands() const {
    return llvm::all_of(operands, [&](Value v) { return to.isConstant(v) || to.isSettled(v); });
  }

  void copyInstruction(Value inst) {
    Operation operation = from.operation(inst);
    operands.clear();
    bool isSettled = from.isSettled(inst);
    for (Value operand : from.operands(inst)) {
      Value copy = operands.emplace_back(copier[operand]);
      isSettled &= to.op(copy) == from.op(operand) && (copy.index >= firstCopy || to.isConstant(copy));
    }
    if (Value folded = isSettled && isPure(operation.op) && hasSettledOperands() ? Value() : fold(operation))
      return copier.map(inst, folded);
    // The callee's arguments may point into the caller's frame, unless the call itself said otherwise.
    if (operation.op == Op::Call && operation.tailKind() == TailKind::Tail &&
        to.operation(call).tailKind() != TailKind::Tail)
      operation.detail = static_cast<uint8_t>(TailKind::None);
    if (operation.op == Op::LandingPad && outerPad)
      outerPad->addClausesTo(operation, operands);
    Value copy = to.insert(operation, operands, cursor());
    to.setSettled(copy, isSettled);
    copier.copyAttachments(inst, copy);
    copier.map(inst, copy);
    placeRecords(copy);
    scopes->addTo(copy, inst);
    if (operation.op != Op::Call)
      return;
    reportCall(inst, copy);
    if (outerPad && !callAttrs(to, copy).has(Attr::NoUnwind)) {
      splitCaller();
      current = outerPad->catchFrom(copy);
    }
  }

  void reportCall(Value original, Value copy) {
    if (!to.module().globals[to.directCallee(copy)].body)
      return;
    bool gained = false;
    for (auto [before, after] : llvm::zip(from.callArguments(original), to.callArguments(copy)))
      if (!from.isConstant(before) && !from.is(before, Op::Alloca))
        gained |= to.isConstant(after) || to.is(after, Op::Alloca);
    newCalls.push_back({copy, from.block(original), !from.directCallee(original), gained});
  }

  /// The only edge that the copy of `terminator` can take, or none.
  Edge onlyWayOut(Value terminator) {
    Op op = from.op(terminator);
    if (op == Op::Jump)
      return from.outgoing(from.block(terminator))[0];
    // In an irreducible graph, a block that seems dead may yet be entered by a back edge.
    if ((op != Op::Branch && op != Op::Switch) || !summary.isReducible)
      return {};
    return edgeTakenInCallee(from, terminator, to, copier[from.operand(terminator, 0)]);
  }

  void copyTerminator(Value terminator) {
    if (from.is(terminator, Op::Return)) {
      deferRecords(terminator);
      Value result = from.operandCount(terminator) ? copier[from.operand(terminator, 0)] : Value();
      return exits.push_back({current, result, copier.translate(from.loc(terminator))});
    }
    if (Edge e = onlyWayOut(terminator)) {
      deferRecords(terminator);
      edgeCopies[e.index].source = current;
      if (from.isBackEdge(e))
        makeJump(e);
      return;
    }
    splitCaller();
    placeRecords(cursor());
    Value copy = copier.copyTerminator(terminator, current);
    for (Edge e : from.outgoing(from.block(terminator))) {
      edgeCopies[e.index] = {current, to.addEdge(current, copyOf(from.target(e)))};
      to.setWeight(edgeCopies[e.index].copy, from.weight(e));
    }
    scopes->addTo(copy, terminator);
    if (to.is(copy, Op::Invoke))
      reportCall(terminator, copy);
    if (to.is(copy, Op::Resume) && outerPad)
      resumes.push_back(current);
  }

  //===--- The way back ---===//

  /// Leads all exits to `tail`, and returns the result there.
  Value joinExits() {
    for (const Exit &exit : exits) {
      to.setJump(exit.block, tail);
      to.setLoc(to.terminator(exit.block), exit.loc);
    }
    auto results = llvm::map_to_vector<4>(exits, [](const Exit &exit) { return exit.value; });
    return llvm::all_equal(results) ? results[0] : to.addPhi(tail, to.type(call), results);
  }

  void finish() {
    Value result;
    if (!exits.empty()) {
      result = tail ? joinExits() : exits[0].value;
      closeFrame();
    }
    if (!to.type(call).isVoid())
      to.replaceAllUses(call, result ? result : to.poison(to.type(call)));
    // This comes late because it replaces the pad's values, which in a cycle may be among the arguments.
    if (!resumes.empty())
      outerPad->resumeFrom(resumes);
    to.erase(call);
    if (exits.empty())
      eraseIfCutOff(to, tail);
    else if (tail && exits.size() == 1)
      to.mergeIntoPredecessor(tail);
  }

  Function &to;
  const Function &from;
  const InlineSummary &summary;
  SmallVectorImpl<InlinedCall> &newCalls;
  Value call, continuation, savedStack;
  Block head, tail, current;
  uint32_t firstCopy = to.valueLimit();
  Copier copier;
  std::optional<OuterPad> outerPad;
  std::optional<InlinedScopes> scopes;
  SmallVector<Block, 16> blockCopies;
  SmallVector<EdgeCopy, 16> edgeCopies;
  SmallVector<Exit, 2> exits;
  SmallVector<Block, 2> resumes;
  SmallVector<Value, 8> operands, openPhis, deferredRecords, limitedSlots;
};

} // namespace

void inlineCall(Global &caller, Value call, const InlineSummary &summary,
                SmallVectorImpl<InlinedCall> &newCalls) {
  Function &fn = *caller.body;
  const Global &callee = fn.module().globals[fn.directCallee(call)];
  callee.body->prefetch();
  mergeAttributes(caller, callee);
  CallInliner(fn, call, *callee.body, summary, newCalls).run();
}

} // namespace hone
