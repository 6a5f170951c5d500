// The -O levels, as pipeline text. `hone -O2 -print-pipeline-passes` shows the result.
#include "pipeline/pipeline.h"

namespace hone {

static std::string inliner(OptLevel level) {
  if (level == OptLevel::O3)
    return "inline<threshold=250;hot-loops>";
  if (level == OptLevel::Os)
    return "inline<threshold=50>";
  return level == OptLevel::Oz ? "inline<threshold=5>" : "inline";
}

/// Loops that ask for it are vectorized in any case.
static std::string vectorizer(bool takesAllLoops) {
  return takesAllLoops ? "loop-vectorize" : "loop-vectorize<vectorize-forced-only>";
}

/// -O1 has what buys the most run time for its cost: registers, inlining, the walk, and hoisted, vectorized
/// loops.
static std::string lightPipeline(const LevelOptions &options) {
  std::string simplify = "function(nvvm-reflect,lower-expect,sroa,simplifycfg),inferattrs,globaldce,"
                         "cgscc(devirt<4>(inline,sroa,infer-address-spaces,walk,simplifycfg),dead-scopes,"
                         "dead-records,function-attrs),";
  if (options.beforeLinking)
    return simplify + "globaldce";
  return simplify + "elim-avail-extern,globaldce,function(lower-constant-intrinsics,loop(loop-rotate,licm," +
         vectorizer(options.vectorizeLoops) +
         ",loop-unroll<forced-only>),adce,simplifycfg<no-keep-loops;switch-to-lookup>,tailcallelim)";
}

std::string levelPipeline(OptLevel level, const LevelOptions &options) {
  if (level == OptLevel::O0)
    return "always-inline";
  if (level == OptLevel::O1)
    return lightPipeline(options);

  // Each function is cleaned up on its own first, so that the module passes see values and not stack slots.
  std::string early = "nvvm-reflect,lower-expect,sroa,instsimplify,simplifycfg,";

  // What these learn about globals, and the functions that they delete, make the bottom-up phase cheaper.
  std::string module = "inferattrs,ipsccp,globalopt<no-functions>,globaldce,";

  // Callees are final before their callers start, so the inliner prices and copies optimized code. These
  // passes run again when they make a call direct, since it may then be inlined.
  std::string inlining =
      inliner(level) + ",sroa,infer-address-spaces,walk,jump-threading,simplifycfg<switch-range-to-icmp>,";

  // After rotation a loop's body is certain to run, so what LICM hoists keeps its metadata.
  std::string rotate = level == OptLevel::Oz ? "loop-rotate<no-header-duplication>," : "loop-rotate,";
  std::string loops = rotate + "licm,";
  loops += level == OptLevel::O3 ? "simple-loop-unswitch<nontrivial>," : "simple-loop-unswitch,";

  // An idiom may leave a loop with nothing to do but count, and closed forms let such a loop go. Unrolling
  // makes the indices into local arrays constant, for SROA.
  std::string unrollLevel = level == OptLevel::O3 ? "<O3>" : "";
  loops += "loop-idiom,indvars<no-calling-loops>,loop-deletion<no-back-edges>,loop-unroll-full" + unrollLevel;

  // Code that both arms of a branch share is merged only once numbering has used what each arm knows.
  std::string tidy =
      "simplifycfg<switch-range-to-icmp;switch-to-arithmetic;hoist-common-insts;sink-common-insts";

  // The costlier passes run once, on all that was inlined. They wait with functions that should soon be gone.
  // GVN leaves the walk after it only the rewrite rules to apply.
  std::string redundancy =
      "gvn<no-single-trips>,walk<no-predicates;no-number>,memcpyopt,dse,dead-allocations,dead-scopes,adce,";
  std::string costly = "loop(" + loops + "),tidy-copies," + redundancy + tidy + ">";
  std::string bottomUp =
      "tailcallelim<no-mark-calls>,dead-scopes,dead-records,postpone," + costly + ",function-attrs,";

  std::string simplify =
      "function(" + early + ")," + module + "cgscc(devirt<4>(" + inlining + ")," + bottomUp + "),";

  // The link step can still inline available_externally bodies, and has its own late passes.
  if (options.beforeLinking)
    return simplify + "globalopt,globaldce,function(resume," + costly + ")";

  // Inlining leaves functions unused: they go before more time is spent on them.
  std::string cleanup =
      "elim-avail-extern,globaldce,globalopt,deadargelim,globaldce,function(resume," + costly + "),";

  // What is to be small is not vectorized, and shares its equal constants.
  bool vectorizes = level == OptLevel::O2 || level == OptLevel::O3;
  cleanup += vectorizes ? "" : "constmerge,";
  std::string vectorize = vectorizer(vectorizes && options.vectorizeLoops) + ",";

  // What grows code, or would hide facts from the inliner's callers, comes last.
  std::string late =
      "lower-constant-intrinsics,constraint-elimination<only-loops>,infer-address-spaces,loop(" + rotate +
      "licm," + vectorize + "loop-unroll<no-calling-loops" + (level == OptLevel::O3 ? ";O3>" : ">") +
      "),tidy-copies," + tidy + ";no-keep-loops;switch-to-lookup>,merge-fills," +
      (vectorizes && options.vectorizeBlocks ? "slp-vectorizer," : "") + "tailcallelim,dead-records,";

  return simplify + cleanup + "function(" + late + ")";
}

} // namespace hone
