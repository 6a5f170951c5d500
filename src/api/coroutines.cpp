#include "api/coroutines.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Coroutines/CoroCleanup.h"
#include "llvm/Transforms/Coroutines/CoroEarly.h"
#include "llvm/Transforms/Coroutines/CoroSplit.h"

using namespace llvm;

template <typename... Analyses, typename Manager> static void registerAnalyses(Manager &manager) {
  (manager.registerPass([] { return Analyses(); }), ...);
}

bool hone::hasCoroutines(const Module &module) {
  return any_of(module, [&](const Function &fn) {
    return fn.isIntrinsic() && fn.getName().starts_with("llvm.coro.") &&
           (!module.isMaterialized() || !fn.use_empty());
  });
}

void hone::lowerCoroutines(Module &module) {
  // PassBuilder would register these, but it links all of LLVM's passes, whose options slow every start.
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager sccs;
  ModuleAnalysisManager modules;
  registerAnalyses<PassInstrumentationAnalysis, AssumptionAnalysis, BlockFrequencyAnalysis,
                   BranchProbabilityAnalysis, DominatorTreeAnalysis, LoopAnalysis,
                   OptimizationRemarkEmitterAnalysis, PostDominatorTreeAnalysis, TargetIRAnalysis,
                   TargetLibraryAnalysis>(functions);
  registerAnalyses<PassInstrumentationAnalysis, FunctionAnalysisManagerCGSCCProxy>(sccs);
  registerAnalyses<PassInstrumentationAnalysis, LazyCallGraphAnalysis>(modules);
  functions.registerPass([&] { return CGSCCAnalysisManagerFunctionProxy(sccs); });
  functions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(modules); });
  sccs.registerPass([&] { return ModuleAnalysisManagerCGSCCProxy(modules); });
  modules.registerPass([&] { return FunctionAnalysisManagerModuleProxy(functions); });
  modules.registerPass([&] { return CGSCCAnalysisManagerModuleProxy(sccs); });

  ModulePassManager passes;
  passes.addPass(CoroEarlyPass());
  passes.addPass(createModuleToPostOrderCGSCCPassAdaptor(CoroSplitPass()));
  passes.addPass(CoroCleanupPass());
  passes.run(module, modules);
}
