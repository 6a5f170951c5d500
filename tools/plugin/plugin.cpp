// The pass plugin for clang, lld, rustc and opt: it runs hone in place of LLVM's optimizer. See
// docs/plugin.md.
//
// hone runs at the extension point `OptimizerEarly`, which comes after the instrumentation for coverage and
// profiles and before that of the sanitizers. In full LTO it runs last, when type tests have been lowered.
#include "hone/arguments.h"
#include "host_passes.h"
#include "marks.h"

#include "api/coroutines.h"

#include "llvm-c/Core.h"
#include "llvm/IR/Module.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

#include <cstdio>
#include <cstdlib>

// LLVM 15 and older have none.
extern "C" [[gnu::weak]] decltype(LLVMGetVersion) LLVMGetVersion;

using namespace llvm;

namespace hone {
namespace {

/// What the host asks for, as far as the pipeline that it builds shows.
struct Host {
  bool isReplaced = false; ///< Whether hone is in its pipeline.
  bool vectorizesLoops = true, vectorizesBlocks = true;
  /// The outermost manager, from the start of a pipeline until hone is added to it. A link step has no start.
  ModulePassManager *pipelineSoFar = nullptr;
};

std::string pipelineFor(OptimizationLevel level) {
  char name = level.getSizeLevel() == 0 ? "0123"[level.getSpeedupLevel()] : "sz"[level.getSizeLevel() - 1];
  return std::string("default<O") + name + ">";
}

Expected<OptimizeOptions> optionsFromEnvironment() {
  BumpPtrAllocator memory;
  StringSaver strings(memory);
  SmallVector<const char *> words;
  if (const char *text = std::getenv("HONE_OPTIONS"))
    cl::TokenizeGNUCommandLine(text, strings, words);
  return parseOptimizerOptions(words);
}

struct HonePass : PassInfoMixin<HonePass> {
  std::shared_ptr<const Host> host;
  std::string pipeline; ///< Unless HONE_OPTIONS has one.
  ThinOrFullLTOPhase phase = ThinOrFullLTOPhase::None;
  std::optional<bool> onAmdGpu; ///< If set, it runs only on modules of which this is true.

  static StringRef name() { return "hone"; }
  static bool isRequired() { return true; }

  PreservedAnalyses run(llvm::Module &module, ModuleAnalysisManager &analyses) const {
    if (onAmdGpu && *onAmdGpu != module.getTargetTriple().isAMDGPU())
      return PreservedAnalyses::all();
    analyses.invalidate(module, PreservedAnalyses::none()); // They point into the bodies that hone replaces.
    if (Error error = optimizeModule(module))
      module.getContext().emitError("hone: " + toString(std::move(error)));
    else if (!isBeforeLinking())
      warnOfUnfollowedPragmas(module, analyses);
    return PreservedAnalyses::none();
  }

  bool isBeforeLinking() const {
    return phase == ThinOrFullLTOPhase::ThinLTOPreLink || phase == ThinOrFullLTOPhase::FullLTOPreLink;
  }

  /// The host's wishes, under those of the environment.
  Expected<OptimizeOptions> chooseOptions() const {
    Expected<OptimizeOptions> options = optionsFromEnvironment();
    if (!options)
      return options;
    if (options->pipeline.empty())
      options->pipeline = pipeline;
    options->flags.insert(options->flags.begin(), {{"vectorize-loops", host->vectorizesLoops},
                                                   {"vectorize-slp", host->vectorizesBlocks}});
    return options;
  }

  Error optimizeModule(llvm::Module &module) const {
    Expected<OptimizeOptions> options = chooseOptions();
    Expected<std::string> expanded = options ? expandPipeline(*options) : options.takeError();
    if (!expanded)
      return createStringError("HONE_OPTIONS: " + toString(expanded.takeError()));
    if (isBeforeLinking())
      options->flags.push_back({"prepare-for-lto"});
    else
      markAsFinished(module);
    if (Error error = optimize(module, *options))
      return error;
    if (phase == ThinOrFullLTOPhase::ThinLTOPreLink)
      markForThinLto(module, *expanded);
    return Error::success();
  }
};

/// LLVM splits coroutines inside its inliner pipeline, which is skipped, and cleans up before hone runs.
struct LowerCoroutinesPass : PassInfoMixin<LowerCoroutinesPass> {
  static StringRef name() { return "hone-coroutines"; }
  static bool isRequired() { return true; }

  static PreservedAnalyses run(llvm::Module &module, ModuleAnalysisManager &analyses) {
    if (!hasCoroutines(module))
      return PreservedAnalyses::all();
    analyses.invalidate(module, PreservedAnalyses::none());
    lowerCoroutines(module);
    return PreservedAnalyses::none();
  }
};

void replaceOptimizer(PassBuilder &builder, PassInstrumentationCallbacks &callbacks) {
  using Phase = ThinOrFullLTOPhase;
  auto host = std::make_shared<Host>();
  callbacks.registerShouldRunOptionalPassCallback([host](StringRef pass, const Any &unit) {
    return !host->isReplaced || !(isReplaced(pass) || isIdle(pass, unit));
  });
  // At -O0 it adds nothing, and returns false.
  auto addHone = [host](ModulePassManager &passes, OptimizationLevel level, Phase phase,
                        std::optional<bool> onAmdGpu = {}) {
    if (level == OptimizationLevel::O0)
      return false;
    passes.addPass(HonePass{{}, host, pipelineFor(level), phase, onAmdGpu});
    return host->isReplaced = true;
  };

  builder.registerPipelineStartEPCallback(
      [host](ModulePassManager &passes, OptimizationLevel) { host->pipelineSoFar = &passes; });
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, Phase) {
        if (level != OptimizationLevel::O0)
          passes.addPass(LowerCoroutinesPass());
      });
  builder.registerOptimizerEarlyEPCallback(
      [host, addHone, &builder](ModulePassManager &passes, OptimizationLevel level, Phase phase) {
        ModulePassManager *earlier = std::exchange(host->pipelineSoFar, nullptr);
        if (!addHone(passes, level, phase))
          return;
        addInlinerExtensions(builder, passes, level);
        if (earlier)
          guardRequiredPasses(*earlier);
      });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, OptimizationLevel level, Phase) {
    if (level != OptimizationLevel::O0)
      guardRequiredPasses(passes);
  });
  // AMDGPU lowers its shared memory at the last extension point, and nothing may be inlined after that.
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [addHone](ModulePassManager &passes, OptimizationLevel level) {
        addHone(passes, level, Phase::FullLTOPostLink, true);
      });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [addHone](ModulePassManager &passes, OptimizationLevel level) {
        addHone(passes, level, Phase::FullLTOPostLink, false);
      });
  // Flags such as -fno-vectorize reach a plugin only through the passes that they configure.
  builder.registerVectorizerEndEPCallback([host](FunctionPassManager &passes, OptimizationLevel level) {
    if (level == OptimizationLevel::O0)
      return;
    std::string text = describe(passes);
    host->vectorizesLoops = StringRef(text).contains("no-vectorize-forced-only");
    host->vectorizesBlocks = StringRef(text).contains("SLPVectorizerPass");
    eraseReplacedPasses(passes);
  });
}

/// For opt's `-passes=`: `hone` is `hone<O2>`.
bool parseHonePass(StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement> inner) {
  if (!inner.empty() || !is_contained({"", "<O0>", "<O1>", "<O2>", "<O3>", "<Os>", "<Oz>"}, name.substr(4)) ||
      !name.consume_front("hone"))
    return false;
  passes.addPass(HonePass{{}, std::make_shared<Host>(), "default" + (name.empty() ? "<O2>" : name.str())});
  return true;
}

[[noreturn]] void refuseHost(const std::string &reason) {
  std::fprintf(stderr, "hone: error: %s\n", reason.c_str());
  std::_Exit(EXIT_FAILURE);
}

void registerCallbacks(PassBuilder &builder) {
  PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
  if (!callbacks)
    refuseHost("this host has no pass instrumentation, so the plugin cannot switch off LLVM's optimizer");
  replaceOptimizer(builder, *callbacks);
  builder.registerPipelineParsingCallback(parseHonePass);
}

/// It must call nothing else in LLVM, and must not return to another version, which expects another result.
void checkHostVersion() {
  unsigned major = 0;
  if (LLVMGetVersion)
    LLVMGetVersion(&major, nullptr, nullptr);
  if (major != LLVM_VERSION_MAJOR)
    refuseHost("this plugin needs LLVM " + std::to_string(LLVM_VERSION_MAJOR) + ", but its host has " +
               (major == 0 ? "LLVM 15 or older" : "LLVM " + std::to_string(major)));
}

} // namespace
} // namespace hone

PassPluginLibraryInfo llvmGetPassPluginInfo() {
  hone::checkHostVersion();
  return {LLVM_PLUGIN_API_VERSION, "hone", HONE_VERSION, hone::registerCallbacks};
}
