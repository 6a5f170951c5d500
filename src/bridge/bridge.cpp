#include "bridge/bridge.h"

#include "bridge/export.h"
#include "bridge/import.h"

namespace hone {

void emptyBody(llvm::Function &function) {
  for (llvm::BasicBlock &block : function) {
    for (llvm::Instruction &inst : block) {
      inst.dropAllReferences();
      if (inst.DebugMarker)
        inst.DebugMarker->eraseFromParent();
    }
  }
  for (llvm::BasicBlock &block : llvm::make_early_inc_range(function)) {
    if (block.hasAddressTaken() || block.isEntryBlock())
      block.erase(block.begin(), block.end());
    else
      block.eraseFromParent();
  }
}

Bridge::Bridge(llvm::Module &source, Context &context, BodySteps steps)
    : originals(std::make_unique<Originals>(source)) {
  Importer(imported, *originals).importModule(context, steps);
}

Bridge::~Bridge() = default;

llvm::GlobalValue *Bridge::original(GlobalId global) const { return originals->globals[global]; }

const llvm::DILocation *Bridge::original(SourceLoc loc) const { return originals->locations[loc]; }

void Bridge::exportChanges(bool rewriteAll) { Exporter(imported, *originals).exportModule(rewriteAll); }

} // namespace hone
