#include "transform/gvn/gvn.h"

#include "ir/effects.h"
#include "ir/printer.h"
#include "transform/gvn/loads.h"
#include "transform/gvn/numbering.h"
#include "transform/gvn/scalar_pre.h"
#include "transform/utils/edges.h"
#include "transform/utils/replace.h"

namespace hone {

namespace {

/// A function is numbered again only after edits that the numbering could not foresee.
constexpr unsigned MaxNumberings = 3;

class RedundancyEliminator {
public:
  RedundancyEliminator(Function &fn, Context &context, const GvnOptions &options)
      : fn(fn), context(context), options(options) {}

  void run() {
    mergeBlocks();
    for (unsigned count = 0; count < MaxNumberings; ++count)
      if (!numberAndEliminate())
        break;
    eraseDeadInstructions();
    if (fn.count(Op::Load) != 0 && oracle())
      eliminateLoads(fn, context, *oracle(), context.scratch<AliasAnalysis>(),
                     {options.loadPre, options.loadInLoopPre, options.splitBackedgeLoadPre});
    if (options.findsDuplicates) {
      uint32_t before = fn.version();
      eliminateAtJoins(fn, context, options.pre && !fn.module().isGpu());
      if (fn.version() != before)
        eraseDeadInstructions();
    }
  }

private:
  MemoryOracle *oracle() {
    if (!options.memorySsa && !options.memDep)
      return nullptr;
    if (!memory || memoryGraph != fn.cfgVersion()) {
      OracleKind kind = options.memorySsa ? OracleKind::MemorySsa : OracleKind::MemDep;
      memory = &memoryOracle(kind, fn, context, aliasAnalysis(fn, context));
      memoryGraph = fn.cfgVersion();
    }
    return memory;
  }

  /// Returns whether another numbering may find more.
  bool numberAndEliminate() {
    uint32_t graph = fn.cfgVersion();
    apply(context.scratch<Numbering>().run(fn, context,
                                           {options.findsDuplicates, options.doubtsCounters, oracle()}));
    if (fn.cfgVersion() == graph)
      return false;
    fn.removeUnreachableBlocks();
    mergeBlocks();
    return options.findsDuplicates;
  }

  void report(const Findings::Replacement &replacement) {
    Value inst = replacement.inst;
    bool isLoad = fn.is(inst, Op::Load);
    context.count(isLoad ? "gvn.loads-numbered" : "gvn.values-replaced");
    context.remark(Remark::Kind::Passed, "gvn", isLoad ? "LoadElim" : "ValueElim", fn, inst, [&] {
      return spelling(fn.op(inst)).str() + " of type " + toString(fn.types(), fn.type(inst)) + " eliminated";
    });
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
      if (Block before = fn.onlyPredecessor(b);
          before && fn.is(fn.terminator(before), Op::Jump) && !fn.label(b))
        fn.mergeIntoPredecessor(b);
  }

  void eraseDeadInstructions() {
    SmallVector<Value, 32> unused;
    for (Value v : IdRange<Value>{fn.valueLimit()})
      if (!fn.isUsed(v) && fn.isInstruction(v) && !fn.type(v).isVoid())
        unused.push_back(v);
    for (Value v : unused)
      eraseIfDead(fn, v);
  }

  Function &fn;
  Context &context;
  const GvnOptions &options;
  MemoryOracle *memory = nullptr;
  uint32_t memoryGraph = 0; ///< The `cfgVersion` that `memory` is for.
};

} // namespace

void eliminateRedundancy(Function &fn, Context &context, const GvnOptions &options) {
  RedundancyEliminator(fn, context, options).run();
}

} // namespace hone
