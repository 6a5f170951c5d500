#include "transform/gvn/gvn.h"

#include "analysis/loops.h"
#include "transform/gvn/loads.h"
#include "transform/gvn/numbering.h"
#include "transform/gvn/report.h"
#include "transform/gvn/scalar_pre.h"
#include "transform/scalar/dce.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// Once dead code is gone, more dominates and less clobbers. That pays for a second round only if such code
/// was at least one part in so many of the function.
constexpr unsigned DeadShareForSecondRound = 8;

class RedundancyEliminator {
public:
  RedundancyEliminator(Function &fn, Context &context, const GvnOptions &options)
      : fn(fn), context(context), options(options) {}

  void run() {
    mergeBlocks();
    eraseUnusedCode(fn, context);
    if (runRound() * DeadShareForSecondRound >= fn.instructionCount() && options.findsDuplicates)
      runRound();
    if (options.findsDuplicates)
      eliminateAtJoins(fn, context, options.pre && !fn.module().isGpu());
    eraseUnusedCode(fn, context);
  }

private:
  /// Null if memory is to be left alone. No edit here adds a write, so it lasts until the graph changes.
  MemoryOracle *oracle() {
    if ((options.memorySsa || options.memDep) && (!memory || memoryGraph != fn.cfgVersion())) {
      aliases = &aliasAnalysis(fn, context);
      memory = &memoryOracle(options.memorySsa ? OracleKind::MemorySsa : OracleKind::MemDep, fn, context,
                             *aliases);
      memoryGraph = fn.cfgVersion();
    }
    return memory;
  }

  void removeLoads() {
    if (MemoryOracle *known = oracle())
      eliminateLoads(fn, context, *known, *aliases,
                     {options.loadPre, options.loadInLoopPre, options.splitBackedgeLoadPre});
  }

  /// Whether an indexed address in a loop turns out to be one from before the loop, so that what was stored
  /// through that can be carried round.
  bool movesAddressOutOfCycle(const Findings::Replacement &replacement) {
    Value inst = replacement.inst, leader = replacement.leader;
    if (!fn.is(inst, Op::PtrAdd) || !fn.is(leader, Op::PtrAdd) || fn.block(inst) == fn.block(leader) ||
        fn.block(fn.operand(inst, 1)) != fn.block(inst))
      return false;
    const Loops &forest = loops(fn, context);
    return forest.isInvariant(forest.loopOf(fn.block(inst)), leader);
  }

  /// Returns how many instructions went with the edges that are never taken.
  unsigned runRound() {
    removeLoads();
    uint32_t graph = fn.cfgVersion();
    const Findings &findings = context.scratch<Numbering>().run(
        fn, context, {options.findsDuplicates, oracle(), options.findsSingleTrips});
    bool exposesLoads = fn.hasCycles() && llvm::any_of(findings.replacements, [&](const auto &replacement) {
                          return movesAddressOutOfCycle(replacement);
                        });
    apply(findings);
    if (fn.cfgVersion() == graph) {
      if (exposesLoads) {
        memory = nullptr; // Alias analysis has cached the old addresses.
        removeLoads();
      }
      return 0;
    }
    unsigned before = fn.instructionCount();
    fn.removeUnreachableBlocks();
    mergeBlocks();
    return before - fn.instructionCount();
  }

  void report(const Findings::Replacement &replacement) {
    Value inst = replacement.inst;
    bool isLoad = fn.is(inst, Op::Load);
    context.count(isLoad ? "gvn.loads-numbered" : "gvn.values-replaced");
    reportEliminated(fn, context, inst);
  }

  void apply(const Findings &findings) {
    for (auto [use, equal] : findings.substitutions)
      fn.setOperand(use.user, use.index, equal);
    for (const Findings::Replacement &replacement : findings.replacements) {
      report(replacement);
      if (replacement.isDuplicate)
        weakenToMatch(fn, replacement.leader, replacement.inst);
      fn.replaceAndErase(replacement.inst, replacement.leader);
    }
    for (Value inst : findings.idle) {
      if (fn.is(inst, Op::Store)) {
        context.count("gvn.stores-removed");
        context.remark(Remark::Kind::Passed, "gvn", "StoreElim", fn, inst,
                       [] { return "store eliminated: the value is already there"; });
      }
      fn.erase(inst);
    }
    for (Value inst : findings.unreached)
      fn.truncateAt(inst);
    for (Block b : findings.decided)
      context.count("gvn.branches-folded", foldTerminator(fn, b));
  }

  void mergeBlocks() {
    for (Block b : fn.blocks())
      if (canMergeIntoPredecessor(fn, b))
        fn.mergeIntoPredecessor(b);
  }

  Function &fn;
  Context &context;
  const GvnOptions &options;
  AliasAnalysis *aliases = nullptr;
  MemoryOracle *memory = nullptr;
  uint32_t memoryGraph = 0; ///< The `cfgVersion` that `memory` is for.
};

} // namespace

void eliminateRedundancy(Function &fn, Context &context, const GvnOptions &options) {
  RedundancyEliminator(fn, context, options).run();
}

} // namespace hone
