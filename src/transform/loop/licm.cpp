#include "transform/loop/licm.h"

#include "ir/effects.h"
#include "simplify/builder.h"
#include "transform/loop/licm_summary.h"
#include "transform/utils/motion.h"
#include "transform/utils/replace.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Twine.h"

namespace hone {

namespace {

/// Visits only the loop's own blocks: what could leave an inner loop is in that loop's preheader by now.
class Hoister {
public:
  Hoister(LoopSummary &summary, LicmOptions options)
      : summary(summary), fn(summary.fn), forest(summary.forest), options(options),
        place(summary.preheaderEnd()) {}

  void run() {
    forest.forEachOwnBlock(summary.loop, [&](Block b) {
      if (!options.allowSpeculation && summary.certainty().endsBefore(b))
        return;
      for (Value phi : fn.phis(b))
        visitPhi(phi);
      for (Value inst : fn.body(b)) {
        if (fn.is(inst, Op::Store))
          visitStore(inst);
        if (forest.hasInvariantOperands(summary.loop, inst))
          visit(inst);
        else if (options.allowSpeculation && isPure(fn.op(inst)))
          regroup(summary, inst);
      }
    });
  }

private:
  void visitPhi(Value phi) {
    if (Value only = simplifyPhi(fn, phi); only && summary.isInvariant(only))
      return fn.replaceAndErase(phi, only);
    if (!options.allowSpeculation || fn.operandCount(phi) != 2 ||
        !forest.hasInvariantOperands(summary.loop, phi))
      return;
    // An invariant branch that chooses between invariant values is a select.
    Block join = fn.block(phi);
    if (forest.isHeader(join) || !sawInvariantBranch)
      return;
    const Dominators &tree = summary.round.currentTree();
    Block fork = tree.parent(join);
    Value branch = fn.terminator(fork);
    if (!fn.is(branch, Op::Branch) || !summary.isInvariant(fn.operand(branch, 0)))
      return;
    Value arms[2];
    for (Edge arriving : fn.incoming(join))
      for (Edge side : fn.outgoing(fork))
        if (side == arriving || tree.dominates(side, fn.source(arriving)))
          arms[fn.outgoingIndex(side)] = fn.incomingValue(phi, arriving);
    if (!arms[0] || !arms[1])
      return;
    summary.report("licm.hoisted", "Hoisted", "hoisted", phi);
    fn.replaceAndErase(phi, Builder(fn, place).select(fn.operand(branch, 0), arms[0], arms[1]));
  }

  void visit(Value inst) {
    Op op = fn.op(inst);
    sawInvariantBranch |= op == Op::Branch;
    if (isTerminator(op) || fn.type(inst).isOpaque())
      return;
    Effects does = summary.effectsOnLoop(inst);
    if (isPure(op) && !does.mayTrap && options.allowSpeculation && fn.notes(inst).facts == ValueFacts{})
      return move(inst, Execution::Certain); // It has nothing to lose.
    if (!isMovableKind(inst, does))
      return;
    bool isCertain = summary.isCertain(inst);
    if (!isCertain && !(options.allowSpeculation && canRunEarly(inst))) {
      if (op == Op::Load)
        missed(inst, "LoadWithLoopInvariantAddressCondExecuted",
               "it may not run, and may not be safe to run");
      return;
    }
    if (does.reads && !does.writes && !summary.readsTheSame(inst)) {
      if (op == Op::Load)
        summary.promotionCandidates.insert(fn.operand(inst, 0));
      return missed(inst, "LoadWithLoopInvariantAddressInvalidated", "the loop may change what it reads");
    }
    if (does.writes && !writesUndisturbed(inst))
      return;
    if (!does.alwaysContinues()) {
      if (!summary.certainty().isLeadingBarrier(inst))
        return;
      summary.certainty().passBarrier();
    }
    move(inst, isCertain ? Execution::Certain : Execution::Speculative);
  }

  /// Notes the address of a store that promotion should look at, although the loop may not load from it.
  void visitStore(Value store) {
    Value address = fn.operand(store, 0);
    if (summary.isInvariant(address) && (summary.isSmall() || summary.isCertain(store)))
      summary.promotionCandidates.insert(address);
  }

  bool canRunEarly(Value inst) const {
    if (!fn.is(inst, Op::Load))
      return canSpeculate(fn, inst);
    return summary.canLoadEarly(fn.operand(inst, 0), fn.types().size(fn.type(inst)), fn.access(inst).align);
  }

  /// Whether running it again with the same operands and memory changes nothing.
  bool isMovableKind(Value inst, Effects does) const {
    switch (fn.op(inst)) {
    case Op::Load:
    case Op::Store:
    case Op::MemSet:
      return !does.ordered;
    case Op::Assume:
    case Op::Fence:
      return true;
    case Op::Call:
      if (does.convergent || does.pinned || factsOf(fn, inst).has(Fact::NoAlias))
        return false;
      return !does.writes ||
             (!does.reads && fn.directCallee(inst) &&
              isNoModRef(callMemory(fn, inst).getModRef(llvm::IRMemLocation::InaccessibleMem)));
    default:
      return isPure(fn.op(inst));
    }
  }

  /// Whether nothing else in the loop writes what `write` does, or reads it before the first `write`.
  bool writesUndisturbed(Value write) {
    if (fn.is(write, Op::Fence))
      return !summary.anyWriter([&](Value other) { return other != write; }) &&
             !summary.anyReader([](Value) { return true; });
    AliasAnalysis &aliases = summary.aliases();
    Repetition repetition = summary.repetition();
    SmallVector<Footprint, 2> written;
    bool isLocated = true;
    if (fn.is(write, Op::Call)) {
      isLocated = callMemory(fn, write).onlyAccessesArgPointees();
      for (Value argument : fn.callArguments(write))
        if (fn.type(argument).isPointerOrVector())
          written.push_back(aliases.footprint({argument, Location::WholeObject}));
    } else {
      written.push_back(forReordering(aliases.footprint(locationOf(fn, write))));
    }
    auto meets = [&](Value other, ModRefInfo how) {
      if (isLocated)
        return llvm::any_of(written, [&](const Footprint &location) {
          return isModOrRefSet(aliases.modRef(other, location, repetition) & how);
        });
      bool isPlain = (fn.is(other, Op::Load) || fn.is(other, Op::Store)) && fn.access(other).isSimple();
      return !isPlain || aliases.mayWrite(write, aliases.footprint(locationOf(fn, other)), repetition);
    };
    auto follows = [&](Value other) { return summary.round.currentTree().isAvailableAt(write, other); };
    return !summary.anyWriter([&](Value other) {
      return other != write && meets(other, follows(other) ? ModRefInfo::Mod : ModRefInfo::ModRef);
    }) && !summary.anyReader([&](Value other) { return !follows(other) && meets(other, ModRefInfo::Ref); });
  }

  void move(Value inst, Execution execution) {
    summary.report("licm.hoisted", "Hoisted", "hoisted", inst);
    if (isPure(fn.op(inst)) && mergeWithHoisted(inst))
      return;
    summary.dropInnerScopes(inst);
    hoist(fn, inst, place, execution);
  }

  /// Equal instructions from different arms meet in the preheader. Promotion needs one name for an address.
  bool mergeWithHoisted(Value inst) {
    if (Value folded = simplifyInstruction(fn, inst)) {
      fn.replaceAndErase(inst, folded);
      return true;
    }
    Operation operation = fn.operation(inst);
    Value &known = hoisted[operation.hash(fn.operands(inst)) >> 1];
    if (known && fn.operation(known).sameWork(operation) && fn.operands(known) == fn.operands(inst)) {
      replaceDuplicate(fn, inst, known);
      return true;
    }
    known = inst;
    return false;
  }

  void missed(Value inst, StringRef name, StringRef reason) const {
    summary.round.context.remark(Remark::Kind::Missed, "licm", name, fn, inst, [&] {
      return (spelling(fn.op(inst)) + " with invariant operands not hoisted: " + reason).str();
    });
  }

  LoopSummary &summary;
  Function &fn;
  const Loops &forest;

  LicmOptions options;
  Value place;
  bool sawInvariantBranch = false;
  llvm::SmallDenseMap<uint64_t, Value, 8>
      hoisted; ///< By hash, which is kept clear of the map's reserved keys.
};

} // namespace

void moveInvariants(LoopRound &round, LicmOptions options) {
  SmallVector<std::pair<Loop, bool>, 8> work;
  for (Loop loop : round.members())
    if (!round.hint(loop, "licm.disable"))
      work.emplace_back(loop, maySink(round, loop) && round.close(loop));
  LazyAliases aliases(round.fn, round.context);
  for (auto [loop, sinks] : work) {
    LoopSummary summary(round, loop, aliases);
    if (sinks)
      sinkIntoExits(summary);
    Hoister(summary, options).run();
    promoteLocations(summary, options.allowSpeculation);
  }
}

} // namespace hone
