// hone-fuzz-run verifies a module and runs its `main` on this machine, whatever target it was optimized for.
// Unlike lli it generates code with no optimization at all, which takes a fifth of the time.
#include "strict.h"

#include "llvm/ExecutionEngine/ExecutionEngine.h"
#include "llvm/ExecutionEngine/MCJIT.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

#include <cstdio>
#include <sys/time.h>

using namespace llvm;

namespace {

cl::OptionCategory category("Options");
cl::opt<std::string> input(cl::Positional, cl::init("-"), cl::desc("<module>"));
cl::opt<unsigned> strict("strict", cl::cat(category), cl::value_desc("seed"),
                         cl::desc("Stop at undefined behaviour, and give undefined values noise"));
cl::opt<unsigned> milliseconds("milliseconds", cl::cat(category),
                               cl::desc("End the program with SIGVTALRM after so much CPU time"));
cl::opt<bool> native("native", cl::cat(category),
                     cl::desc("Generate optimized code for this processor, as a second opinion"));
cl::opt<bool> verifyOnly("verify-only", cl::cat(category), cl::desc("Do not run the module"));

void retarget(Module &module) {
  module.setTargetTriple(Triple(sys::getProcessTriple()));
  module.setDataLayout("");
  for (Function &fn : module)
    for (const char *name : {"target-cpu", "tune-cpu", "target-features"})
      fn.removeFnAttr(name);
}

int fail(const Twine &message) {
  errs() << "hone-fuzz-run: " << message << "\n";
  return 1;
}

} // namespace

int main(int argc, char **argv) {
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Runs a module of LLVM IR\n");
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();

  LLVMContext context;
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module = parseIRFile(input, diagnostic, context);
  if (!module) {
    diagnostic.print("hone-fuzz-run", errs());
    return fail("the module is invalid");
  }
  if (verifyModule(*module, &errs()))
    return fail("the module is invalid");
  if (verifyOnly)
    return 0;
  StripDebugInfo(*module);
  retarget(*module);

  // LLVM's fast instruction selector gives up on every global in the large code model, the JIT's default.
  Module &code = *module;
  std::string error;
  std::unique_ptr<ExecutionEngine> engine(
      EngineBuilder(std::move(module))
          .setErrorStr(&error)
          .setOptLevel(native ? CodeGenOptLevel::Less : CodeGenOptLevel::None)
          .setMCPU(native ? sys::getHostCPUName() : "")
          .setRelocationModel(Reloc::PIC_)
          .setCodeModel(CodeModel::Small)
          .create());
  if (!engine)
    return fail(error);
  engine->setVerifyModules(false);
  if (strict.getNumOccurrences())
    hone::fuzz::makeStrict(code, 0x9E3779B97F4A7C15 * (strict + 1));
  Function *entry = code.getFunction("main");
  if (!entry || entry->isDeclaration())
    return fail("the module has no main");
  engine->finalizeObject();
  if (engine->hasError())
    return fail(engine->getErrorMessage());

  itimerval limit = {.it_value = {.tv_sec = milliseconds / 1000, .tv_usec = milliseconds % 1000 * 1000}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  engine->runStaticConstructorsDestructors(false);
  int status = engine->runFunctionAsMain(entry, {"main"}, nullptr);
  std::fflush(stdout);
  std::_Exit(status); // freeing everything would take a tenth of the time
}
