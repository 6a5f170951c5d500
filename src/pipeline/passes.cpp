// Every pass that `-passes=` knows, under LLVM's name for it. An entry is one of
//
//   pass("name", "What it does", doThing),
//   pass("name", "What it does", doThing, ThingOptions{}, {{"switch", &ThingOptions::on, "global-flag"}}),
//
// perhaps followed by traits such as `.required()`: see pass.h.
#include "pipeline/pass.h"

#include "analysis/memory_ssa.h"
#include "analysis/predicates.h"
#include "analysis/scalar_evolution.h"
#include "analysis/uniformity.h"
#include "ir/printer.h"
#include "target/library.h"
#include "transform/cfg/jump_threading.h"
#include "transform/cfg/simplify_cfg.h"
#include "transform/gpu/infer_address_spaces.h"
#include "transform/gpu/reflect.h"
#include "transform/gvn/gvn.h"
#include "transform/gvn/walk.h"
#include "transform/ipo/call_constants.h"
#include "transform/ipo/constant_merge.h"
#include "transform/ipo/dead_allocations.h"
#include "transform/ipo/dead_arguments.h"
#include "transform/ipo/dead_globals.h"
#include "transform/ipo/dead_scopes.h"
#include "transform/ipo/function_attrs.h"
#include "transform/ipo/global_opt.h"
#include "transform/ipo/inliner.h"
#include "transform/ipo/postpone.h"
#include "transform/ipo/use_counts.h"
#include "transform/loop/canonical.h"
#include "transform/loop/checks.h"
#include "transform/loop/deletion.h"
#include "transform/loop/idiom.h"
#include "transform/loop/indvars.h"
#include "transform/loop/licm.h"
#include "transform/loop/reduce.h"
#include "transform/loop/rotate.h"
#include "transform/loop/unroll.h"
#include "transform/loop/unswitch.h"
#include "transform/scalar/dce.h"
#include "transform/scalar/dead_bits.h"
#include "transform/scalar/dead_records.h"
#include "transform/scalar/dse.h"
#include "transform/scalar/lower_constant_intrinsics.h"
#include "transform/scalar/lower_expect.h"
#include "transform/scalar/mem2reg.h"
#include "transform/scalar/memcpy_opt.h"
#include "transform/scalar/merge_fills.h"
#include "transform/scalar/reassociate.h"
#include "transform/scalar/sroa.h"
#include "transform/scalar/tail_calls.h"
#include "transform/vector/loop_vectorize.h"
#include "transform/vector/slp.h"

#include "llvm/Support/raw_ostream.h"

namespace hone {
namespace {

void printFunction(Function &fn, Context &context) {
  llvm::raw_string_ostream out(context.printed);
  print(fn, out);
}

void tidyCopies(Function &fn, Context &context) {
  if (!std::exchange(fn.hasUntidyCopies, false))
    return;
  walk(fn, context, {.predicates = false});
  splitStackSlots(fn, context, {});
}

void doNothing(Function &, Context &) {}

} // namespace

ArrayRef<Pass> allPasses() {
  static const Pass table[] = {
      // Across functions.
      pass("always-inline", "Inline the calls of alwaysinline functions", inlineCalls,
           InlinerOptions{.onlyMandatory = true})
          .required()
          .preparedBy(countUses)
          .erasingDeadFunctions(),
      pass("postpone", "Skip the following passes in a function that is about to be inlined",
           postponeIfInlined)
          .required(),
      pass("resume", "Run the following passes only in functions that 'postpone' skipped", resumePostponed)
          .required(),
      pass("inline", "Inline the calls that are worth it", inlineCalls, InlinerOptions{},
           {{"threshold", &InlinerOptions::threshold, "inline-threshold"},
            {"hot-loops", &InlinerOptions::hotLoops},
            {"only-mandatory", &InlinerOptions::onlyMandatory}})
          .requiredInPart()
          .preparedBy(countUses)
          .finishedBy(summarizeForCallers)
          .erasingDeadFunctions(),
      pass("function-attrs", "Infer what functions do with memory, arguments and control", inferAttributes)
          .ignoring({"skip-non-recursive-function-attrs"}),
      pass("inferattrs", "Give the declarations of library functions their attributes",
           [](Module &module, Context &context) {
             context.count("inferattrs.functions", describeLibraryFunctions(module));
           }),
      pass("ipsccp", "Pass on the constants on which all calls of a function, or all its returns, agree",
           propagateCallConstants)
          .ignoring({"func-spec", "no-func-spec"}),
      pass("globalopt", "Make unwritten variables constant, and drop the writes to unread ones",
           optimizeGlobals, GlobalOptions{}, {{"functions", &GlobalOptions::functions}}),
      pass("deadargelim", "Remove the arguments and results that are ignored", removeDeadArguments),
      pass("constmerge", "Keep one of each set of equal constants", mergeConstantGlobals),
      pass("dead-allocations", "Remove heap memory that is never read", removeDeadAllocations),
      pass("dead-scopes", "Remove the noalias scopes that keep no two accesses apart", removeDeadScopes),
      pass("globaldce", "Delete the globals that nothing can reach", eraseUnreachableGlobals),
      pass("elim-avail-extern", "Turn available_externally definitions into declarations",
           dropAvailableDefinitions),
      pass("strip-dead-prototypes", "Delete unused declarations", eraseUnusedDeclarations),

      // Scalars.
      pass("mem2reg", "Turn stack slots that hold one value into SSA values", promoteStackSlots),
      pass("sroa", "Split stack slots into scalars and promote those", splitStackSlots, SroaOptions{},
           {{"preserve-cfg", &SroaOptions::preserveCfg}})
          .ignoring({"modify-cfg"}),
      pass("bdce", "Remove the work on bits that nothing reads", removeDeadBits),
      pass("reassociate", "Regroup sums and products, so that constants meet and equal ones look alike",
           reassociate),
      pass("dead-records", "Drop the debug records that no debugger would see", dropDeadRecords),
      pass("dce", "Erase unused instructions", eraseUnusedCode),
      pass("adce", "Erase all instructions that no effect depends on", eraseDeadCode),
      pass("lower-constant-intrinsics", "Answer __builtin_constant_p and __builtin_object_size",
           lowerConstantIntrinsics)
          .required(),

      // Control flow.
      pass("simplifycfg", "Remove needless blocks and branches, and turn small ones into selects",
           simplifyCfg, CfgOptions{},
           {{"keep-loops", &CfgOptions::keepLoops},
            {"speculate-blocks", &CfgOptions::speculate},
            {"simplify-cond-branch", &CfgOptions::simplifyBranches},
            {"bonus-inst-threshold", &CfgOptions::bonusInstructions},
            {"switch-range-to-icmp", &CfgOptions::switchRanges},
            {"switch-to-arithmetic", &CfgOptions::switchArithmetic},
            {"switch-to-lookup", &CfgOptions::switchTables},
            {"hoist-common-insts", &CfgOptions::hoistCommonCode},
            {"sink-common-insts", &CfgOptions::sinkCommonCode}})
          .ignoring(
              {"forward-switch-cond", "hoist-loads-stores-with-cond-faulting", "speculate-unpredictables"}),
      pass("jump-threading", "Copy small blocks for the paths that decide their branch", threadJumps,
           ThreadingOptions{}, {{"threshold", &ThreadingOptions::threshold, "jump-threading-threshold"}}),
      pass("lower-expect", "Turn __builtin_expect into branch weights", lowerExpect),
      pass("tailcallelim", "Mark tail calls, and turn tail recursion into loops", optimizeTailCalls,
           TailCallOptions{}, {{"mark-calls", &TailCallOptions::markCalls}}),

      // Memory.
      pass("dse", "Remove the writes that nothing reads", eliminateDeadStores),
      pass("memcpyopt", "Remove copies through temporaries", optimizeCopies),
      pass("merge-fills", "Join neighbouring stores of one byte into a memset", mergeFills),

      // Redundancy.
      pass("walk", "Simplify, combine, number values, apply predicates and fold branches in one walk", walk,
           WalkOptions{},
           {{"combine", &WalkOptions::combine},
            {"number", &WalkOptions::number},
            {"predicates", &WalkOptions::predicates},
            {"branches", &WalkOptions::branches}}),
      pass("instcombine", "The walk, without changing control flow", walk, WalkOptions{.branches = false}, {})
          .ignoring({"verify-fixpoint", "max-iterations"}),
      pass("aggressive-instcombine", "The same as instcombine", walk, WalkOptions{.branches = false}, {}),
      pass("instsimplify", "Replace instructions by constants and values that exist", walk,
           WalkOptions{.combine = false, .number = false, .predicates = false, .branches = false}, {}),
      pass("early-cse", "Reuse the equal values, loads and stores that dominate", walk,
           WalkOptions{.combine = false, .branches = false}, {})
          .ignoring({"memssa"}),
      pass("correlated-propagation", "Apply what dominating branches and assumes say", walk,
           WalkOptions{.combine = false, .number = false}, {}),
      pass("gvn", "Number values optimistically, and remove fully and partially redundant ones",
           eliminateRedundancy, GvnOptions{},
           {{"pre", &GvnOptions::pre, "enable-pre"},
            {"load-pre", &GvnOptions::loadPre, "enable-load-pre"},
            {"load-in-loop-pre", &GvnOptions::loadInLoopPre, "enable-load-in-loop-pre"},
            {"split-backedge-load-pre", &GvnOptions::splitBackedgeLoadPre,
             "enable-split-backedge-in-load-pre"},
            {"memdep", &GvnOptions::memDep, "enable-gvn-memdep", "memoryssa"},
            {"memoryssa", &GvnOptions::memorySsa, "enable-gvn-memoryssa", "memdep"},
            {"single-trips", &GvnOptions::findsSingleTrips}}),
      pass("newgvn", "Number values optimistically, and remove the fully redundant ones", eliminateRedundancy,
           GvnOptions::fullRedundancy())
          .replacing("gvn", "enable-newgvn"),
      pass("sccp", "Propagate constants along the edges that can be taken", eliminateRedundancy,
           GvnOptions::constantPropagation()),

      // Loops.
      pass("loop-simplify", "Give each loop a preheader, one latch and dedicated exits", simplifyLoops),
      pass("lcssa", "Make the values of each loop leave it through phis", closeLoops),
      pass("loop-rotate", "Move the exit test of each loop to its end", rotateLoops, RotateOptions{},
           {{"header-duplication", &RotateOptions::duplicateHeader},
            {"max-header-size", &RotateOptions::maxHeaderSize, "rotation-max-header-size"}})
          .ignoring({"prepare-for-lto"}),
      pass("licm", "Move invariant code and memory accesses out of loops", moveInvariants, LicmOptions{},
           {{"allowspeculation", &LicmOptions::allowSpeculation}}),
      pass("simple-loop-unswitch", "Decide invariant conditions before the loop", unswitchLoops,
           UnswitchOptions{},
           {{"trivial", &UnswitchOptions::trivial},
            {"nontrivial", &UnswitchOptions::nontrivial, "enable-nontrivial-unswitch"},
            {"threshold", &UnswitchOptions::threshold, "unswitch-threshold"}}),
      pass("indvars", "Widen and merge counters, and compute exits in closed form", simplifyCounters,
           CounterOptions{}, {{"calling-loops", &CounterOptions::callingLoops}}),
      pass("constraint-elimination", "Remove bounds and overflow checks that cannot fail", removeChecks,
           CheckOptions{}, {{"only-loops", &CheckOptions::onlyLoops}}),
      pass("loop-reduce", "Give loops the counters that suit the target's addressing modes", reduceStrength),
      pass("loop-deletion", "Remove the loops that leave nothing behind", deleteLoops, DeletionOptions{},
           {{"back-edges", &DeletionOptions::backEdges}}),
      pass("loop-idiom", "Turn loops into memset, memcpy and memmove", recognizeIdioms),
      pass("loop-unroll-full", "Unroll the loops of few iterations fully, and peel", unrollLoops,
           UnrollOptions::early(), {{"O3", &UnrollOptions::o3}}),
      pass("loop-unroll", "Unroll loops fully or by a factor, and peel", unrollLoops, UnrollOptions{},
           {{"O3", &UnrollOptions::o3},
            {"partial", &UnrollOptions::partial, "unroll-allow-partial"},
            {"runtime", &UnrollOptions::runtime, "unroll-runtime"},
            {"upperbound", &UnrollOptions::upperBound},
            {"calling-loops", &UnrollOptions::callingLoops},
            {"peeling", &UnrollOptions::peeling, "unroll-allow-peeling"},
            {"profile-peeling", &UnrollOptions::profilePeeling},
            {"forced-only", &UnrollOptions::forcedOnly},
            {"full-unroll-max", &UnrollOptions::fullUnrollMax, "unroll-full-max-count"}})
          .ignoring({"O0", "O1", "O2"}),
      pass("tidy-copies", "Run the walk and SROA if a loop was unrolled or vectorized", tidyCopies),

      // Vectors.
      pass("loop-vectorize", "Run several iterations of a loop at once, in vectors", vectorizeLoops,
           VectorizeOptions{},
           {{"vectorize-forced-only", &VectorizeOptions::vectorizeForcedOnly},
            {"interleave-forced-only", &VectorizeOptions::interleaveForcedOnly},
            {"width", &VectorizeOptions::width, "force-vector-width"},
            {"interleave", &VectorizeOptions::interleave, "force-vector-interleave"}}),
      pass("slp-vectorizer", "Merge neighbouring stores, long sums and what they need into vectors",
           vectorizeBlocks, SlpOptions{}, {{"force", &SlpOptions::force}}),

      // GPUs.
      pass("nvvm-reflect", "Answer libdevice's questions about the card and the float mode", foldReflection),
      pass("infer-address-spaces", "Access a GPU's global, shared or private memory without generic pointers",
           inferAddressSpaces),

      // Printers and checks.
      pass("print<uniformity>", "Print which values all threads of a warp agree on", printUniformity)
          .required(),
      pass("print<loops>", "Print the forest of loops", printLoops).required(),
      pass("print<memoryssa>", "Print the memory states, and what each read sees", printMemorySsa).required(),
      pass("print-predicateinfo", "Print the facts of each edge and assume", printPredicates).required(),
      pass("print<scalar-evolution>", "Print recurrences, ranges and trip counts", printScalarEvolution)
          .required(),
      pass("print", "Print each function in hone's IR", printFunction).required(),
      pass("verify", "Check that each function is well formed", doNothing).required(), // See `Monitor`.
      pass("no-op-module", "Do nothing", [](Module &, Context &) {}),
      pass("no-op-cgscc", "Do nothing", [](Module &, ArrayRef<GlobalId>, Context &) {}),
      pass("no-op-function", "Do nothing", doNothing),
      pass("no-op-loop", "Do nothing", [](LoopRound &) {}),
  };
  return table;
}

} // namespace hone
