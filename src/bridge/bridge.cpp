#include "bridge/bridge.h"

#include "bridge/export.h"
#include "bridge/import.h"

namespace hone {

Bridge::Bridge(llvm::Module &source, Context &context) : originals(std::make_unique<Originals>(source)) {
  Importer(imported, *originals).importModule(context);
}

Bridge::~Bridge() = default;

llvm::GlobalValue *Bridge::original(GlobalId global) const { return originals->globals[global]; }

const llvm::DILocation *Bridge::original(SourceLoc loc) const { return originals->locations[loc]; }

void Bridge::exportChanges(bool rewriteAll) { Exporter(imported, *originals).exportModule(rewriteAll); }

} // namespace hone
