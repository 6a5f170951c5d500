#include "marks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <dlfcn.h>

using namespace llvm;

namespace hone {

constexpr const char *TripwireName = "hone_did_not_run";

static uint64_t hashOfPlugin() {
  Dl_info self;
  if (dladdr(TripwireName, &self) == 0)
    return 0;
  auto file = MemoryBuffer::getFile(self.dli_fname, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file ? xxh3_64bits((*file)->getBuffer()) : 0;
}

void markForThinLto(Module &module, StringRef pipeline) {
  if (module.getTargetTriple().isGPU() || module.getFunction(TripwireName))
    return;
  // Nothing calls it but itself, and generating the code for that call warns. The linker keeps one copy.
  LLVMContext &context = module.getContext();
  Function *tripwire = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                        Function::LinkOnceODRLinkage, TripwireName, module);
  tripwire->setVisibility(Function::HiddenVisibility);
  if (module.getTargetTriple().supportsCOMDAT())
    tripwire->setComdat(module.getOrInsertComdat(TripwireName));
  for (Attribute::AttrKind kind : {Attribute::NoInline, Attribute::OptimizeNone, Attribute::NoUnwind,
                                   Attribute::NoSanitizeCoverage, Attribute::DisableSanitizerInstrumentation})
    tripwire->addFnAttr(kind);
  tripwire->addFnAttr("dontcall-warn", "this link runs LLVM's optimizer, not hone: add $(hone --link-flag)");
  static const uint64_t plugin = hashOfPlugin();
  tripwire->addFnAttr("hone-key", utohexstr(plugin) + "-" + utohexstr(xxh3_64bits(pipeline)));
  BasicBlock *body = BasicBlock::Create(context, "", tripwire);
  CallInst::Create(tripwire, "", body);
  // A cached object needs no code generation. But lld warns of a relative address in a section that is not
  // loaded, and quotes the section's name.
  if (module.getTargetTriple().isOSBinFormatELF()) {
    std::string text = R"(.pushsection "optimized by LLVM, not hone; if cached, empty the ThinLTO cache", "")"
                       "\n.long " +
                       std::string(TripwireName) + " - .\n.popsection";
    CallInst::Create(InlineAsm::get(tripwire->getFunctionType(), text, "", /*hasSideEffects=*/true), "",
                     body);
  }
  ReturnInst::Create(context, body);
  appendToCompilerUsed(module, tripwire);
}

void markAsFinished(Module &module) {
  if (Function *tripwire = module.getFunction(TripwireName)) {
    removeFromUsedLists(module, [&](Constant *used) { return used == tripwire; });
    tripwire->deleteBody();
    tripwire->setComdat(nullptr);
    tripwire->removeDeadConstantUsers();
    if (tripwire->use_empty())
      tripwire->eraseFromParent();
  }
  LLVMContext &context = module.getContext();
  MDNode *name = MDNode::get(context, MDString::get(context, "hone " HONE_VERSION));
  NamedMDNode *producers = module.getOrInsertNamedMetadata("llvm.ident");
  if (!is_contained(producers->operands(), name))
    producers->addOperand(name);
}

} // namespace hone
