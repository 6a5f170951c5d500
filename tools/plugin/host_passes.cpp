#include "host_passes.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace hone {

bool isReplaced(StringRef pass) {
  static const StringSet<> replaced = {
      // Across functions. The wrapper holds the inliner, and most of the pipeline with it.
      "ArgumentPromotionPass", "CalledValuePropagationPass", "ConstantMergePass",
      "DeadArgumentEliminationPass", "EliminateAvailableExternallyPass", "GlobalDCEPass", "GlobalOptPass",
      "IPSCCPPass", "InferFunctionAttrsPass", "InlinerPass", "ModuleInlinerPass", "ModuleInlinerWrapperPass",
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
      // It judges by the marks that LLVM's loop passes leave.
      "WarnMissedTransformationsPass",
      // It turns #dbg_declare, which hone follows, into #dbg_assign, which only LLVM's passes keep true.
      "AssignmentTrackingPass"};
  return replaced.contains(pass);
}

void eraseLoopPipelines(FunctionPassManager &passes) {
  struct Opened : FunctionPassManager {
    using FunctionPassManager::Passes;
  };
  erase_if(passes.*&Opened::Passes, [](const auto &pass) {
    if (pass->name() != FunctionToLoopPassAdaptor::name())
      return false;
    std::string text = describe(*pass);
    return any_of(std::array{"LICMPass", "LoopRotatePass", "IndVarSimplifyPass"},
                  [&](StringRef own) { return StringRef(text).contains(own); });
  });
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
