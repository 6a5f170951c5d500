#include "host_passes.h"

#include "bridge/vocabulary.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/WarnMissedTransforms.h"

using namespace llvm;

namespace hone {
namespace {

template <typename Manager> auto &passesOf(Manager &manager) {
  struct Opened : Manager {
    using Manager::Passes;
  };
  return manager.*&Opened::Passes;
}

bool forcesInlining(const Module &module) {
  return any_of(module, [](const Function &fn) { return fn.hasFnAttribute(Attribute::AlwaysInline); });
}

bool hasAllocationTokens(const Module &module) {
  return any_of(module, [](const Function &fn) {
    return fn.getIntrinsicID() == Intrinsic::alloc_token_id ||
           fn.hasFnAttribute(Attribute::SanitizeAllocToken);
  });
}

/// Holds a pass that the host lets nobody skip.
struct GuardedPass : PassInfoMixin<GuardedPass> {
  std::unique_ptr<detail::PassConcept<Module, ModuleAnalysisManager>> pass;
  bool (*hasWork)(const Module &);

  static StringRef name() { return "hone-guard"; }
  static bool isRequired() { return true; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const {
    return hasWork(module) ? pass->run(module, analyses) : PreservedAnalyses::all();
  }
};

/// Whether a loop's metadata says more than that it makes progress, or that something is not to be done.
bool mayRequestTransformation(const BasicBlock &block) {
  const MDNode *loop = block.getTerminator()->getMetadata(LLVMContext::MD_loop);
  return loop && any_of(loop->operands(), [](const Metadata *operand) {
           StringRef name = hintName(operand);
           return name.ends_with(".enable") || name.ends_with(".count") || name.ends_with(".full");
         });
}

} // namespace

bool isReplaced(StringRef pass) {
  static const StringSet<> replaced = {
      // Across functions. The wrapper holds the inliner, and most of the pipeline with it.
      "ArgumentPromotionPass", "CalledValuePropagationPass", "ConstantMergePass",
      "DeadArgumentEliminationPass", "EliminateAvailableExternallyPass", "GlobalDCEPass", "GlobalOptPass",
      "IPSCCPPass", "InlinerPass", "ModuleInlinerPass", "ModuleInlinerWrapperPass",
      "NoRecurseLTOInferencePass", "OpenMPOptCGSCCPass", "OpenMPOptPass", "PostOrderFunctionAttrsPass",
      "RecomputeGlobalsAAPass", "RelLookupTableConverterPass", "ReversePostOrderFunctionAttrsPass",
      // Within functions.
      "ADCEPass", "AggressiveInstCombinePass", "AlignmentFromAssumptionsPass", "BDCEPass",
      "CallSiteSplittingPass", "ConstraintEliminationPass", "ControlHeightReductionPass",
      "CorrelatedValuePropagationPass", "DSEPass", "DivRemPairsPass", "DropUnnecessaryAssumesPass",
      "EarlyCSEPass", "Float2IntPass", "GVNPass", "InferAlignmentPass", "InstCombinePass", "InstSimplifyPass",
      "JumpThreadingPass", "LowerConstantIntrinsicsPass", "MemCpyOptPass", "MergedLoadStoreMotionPass",
      "MoveAutoInitPass", "PromotePass", "SCCPPass", "SROAPass", "SimplifyCFGPass", "TailCallElimPass",
      // Loops and vectors.
      "InjectTLIMappings", "LICMPass", "LoopDistributePass", "LoopLoadEliminationPass", "LoopRotatePass",
      "LoopSinkPass", "LoopUnrollPass", "LoopVectorizePass", "SLPVectorizerPass", "VectorCombinePass",
      // It takes away marks on allocations that only InstCombine would act on.
      "MemProfRemoveInfo",
      // In full LTO it comes before hone. `warnOfUnfollowedPragmas` runs it.
      "WarnMissedTransformationsPass",
      // It turns #dbg_declare, which hone follows, into #dbg_assign, which only LLVM's passes keep true.
      "AssignmentTrackingPass"};
  return replaced.contains(pass);
}

bool isIdle(StringRef pass, const Any &unit) {
  if (pass == "CGProfilePass")
    return !any_cast<const Module *>(unit)->getProfileSummary(/*IsCS=*/false);
  // hone knows the library without attributes, but the pass that adds tokens finds allocations by them.
  if (pass == "InferFunctionAttrsPass")
    return !hasAllocationTokens(*any_cast<const Module *>(unit));
  if (pass != "LowerExpectIntrinsicPass")
    return false;
  // hone lowers any others, but a profile must find those of the front ends lowered.
  const Module &module = *any_cast<const Function *>(unit)->getParent();
  return none_of(std::array{"llvm.expect.i1", "llvm.expect.i32", "llvm.expect.i64",
                            "llvm.expect.with.probability.i32", "llvm.expect.with.probability.i64"},
                 [&](StringRef name) { return module.getFunction(name); });
}

void guardRequiredPasses(ModulePassManager &passes) {
  for (auto &pass : passesOf(passes)) {
    auto *hasWork = pass->name() == "AlwaysInlinerPass" ? forcesInlining
                    : pass->name() == "AllocTokenPass"  ? hasAllocationTokens
                                                        : nullptr;
    if (!hasWork)
      continue;
    ModulePassManager wrapped;
    wrapped.addPass(GuardedPass{{}, std::move(pass), hasWork});
    pass = std::move(passesOf(wrapped).front());
  }
}

void eraseReplacedPasses(FunctionPassManager &passes) {
  erase_if(passesOf(passes), [](const auto &pass) {
    if (pass->name() != FunctionToLoopPassAdaptor::name())
      return isReplaced(pass->name());
    std::string text = describe(*pass);
    return any_of(std::array{"LICMPass", "LoopRotatePass", "IndVarSimplifyPass"},
                  [&](StringRef own) { return StringRef(text).contains(own); });
  });
}

void warnOfUnfollowedPragmas(Module &module, ModuleAnalysisManager &analyses) {
  auto &onFunctions = analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
  for (Function &fn : module)
    if (any_of(fn, mayRequestTransformation))
      WarnMissedTransformationsPass().run(fn, onFunctions);
}

void addInlinerExtensions(PassBuilder &builder, ModulePassManager &passes, OptimizationLevel level) {
  CGSCCPassManager onComponents;
  builder.invokeCGSCCOptimizerLateEPCallbacks(onComponents, level);
  if (!onComponents.isEmpty())
    passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(std::move(onComponents)));

  LoopPassManager onLoops;
  builder.invokeLateLoopOptimizationsEPCallbacks(onLoops, level);
  builder.invokeLoopOptimizerEndEPCallbacks(onLoops, level);
  FunctionPassManager onFunctions;
  if (!onLoops.isEmpty())
    onFunctions.addPass(createFunctionToLoopPassAdaptor(std::move(onLoops)));
  builder.invokeScalarOptimizerLateEPCallbacks(onFunctions, level);
  builder.invokePeepholeEPCallbacks(onFunctions, level);
  if (!onFunctions.isEmpty())
    passes.addPass(createModuleToFunctionPassAdaptor(std::move(onFunctions)));
}

} // namespace hone
