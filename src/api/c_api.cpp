// The C interface. Beyond calling `optimize`, it verifies the module and fills in its target.
#include "hone/hone.h"
#include "hone/hone.hpp"

#include "llvm-c/Core.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

struct HoneOpaqueOptions {
  hone::OptimizeOptions optimize;
  bool verifiesInput = true;
};

using namespace llvm;

namespace {

std::string takeMessage(char *message) {
  std::string text = message;
  LLVMDisposeMessage(message);
  return text;
}

/// Passes learn about the target from the module alone, so it is written there.
void fillInTarget(Module &module, LLVMTargetMachineRef target) {
  if (module.getTargetTriple().empty())
    module.setTargetTriple(Triple(takeMessage(LLVMGetTargetMachineTriple(target))));
  if (module.getDataLayoutStr().empty()) {
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(target);
    LLVMSetModuleDataLayout(wrap(&module), layout);
    LLVMDisposeTargetData(layout);
  }
  const std::pair<StringRef, std::string> settings[] = {
      {"target-cpu", takeMessage(LLVMGetTargetMachineCPU(target))},
      {"target-features", takeMessage(LLVMGetTargetMachineFeatureString(target))}};
  for (Function &fn : module)
    for (const auto &[name, value] : settings)
      if (!fn.isDeclaration() && !value.empty() && !fn.hasFnAttribute(name))
        fn.addFnAttr(name, value);
}

Error runPasses(Module *module, const char *passes, LLVMTargetMachineRef target, HoneOpaqueOptions options) {
  if (!module || !passes)
    return createStringError(Twine("HoneRunPasses got NULL for ") + (module ? "the passes" : "the module"));
  options.optimize.pipeline = passes;
  if (Error error = hone::checkOptions(options.optimize))
    return error;
  if (Error error = module->materializeAll())
    return error;
  std::string problems;
  if (raw_string_ostream out(problems); options.verifiesInput && verifyModule(*module, &out))
    return createStringError("the module is not valid: " + StringRef(problems).rtrim());
  if (target)
    fillInTarget(*module, target);
  return hone::optimize(*module, options.optimize);
}

} // namespace

LLVMErrorRef HoneRunPasses(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef target,
                           HoneOptionsRef options) {
  return wrap(runPasses(unwrap(module), passes, target, options ? *options : HoneOpaqueOptions()));
}

HoneOptionsRef HoneCreateOptions() { return new HoneOpaqueOptions; }

void HoneDisposeOptions(HoneOptionsRef options) { delete options; }

void HoneOptionsSetThreads(HoneOptionsRef options, unsigned threads) { options->optimize.threads = threads; }

void HoneOptionsSetFlag(HoneOptionsRef options, const char *name, unsigned value) {
  options->optimize.flags.push_back({name ? name : "", value});
}

void HoneOptionsSetVerifyInput(HoneOptionsRef options, LLVMBool verify) { options->verifiesInput = verify; }

void HoneOptionsSetVerifyEach(HoneOptionsRef options, LLVMBool verify) {
  options->optimize.verifyEach = verify;
}
